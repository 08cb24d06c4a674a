"""One member's API: routes each request, and counts it as a real server does."""
import json
import re
import sys
import threading
import time
import traceback
from collections import Counter
from dataclasses import dataclass
from urllib.parse import unquote

from . import writes
from .discovery import Discovery
from .selection import selecting
from .server import Request, Response
from .status import Json, Refusal, encoded, not_found, unsupported
from .store import Store, Stored

NODES, PODS_A_NODE = 10, 3
APPLY, MERGE = "application/apply-patch+yaml", "application/merge-patch+json"
PARAMETERS = {"allowWatchBookmarks", "continue", "fieldManager", "fieldSelector", "fieldValidation", "force",
              "labelSelector", "limit", "resourceVersion", "resourceVersionMatch", "timeout", "timeoutSeconds", "watch"}
OBJECTS = re.compile(r"/(?:api/(?=v1/)|apis/(?P<group>[^/]+/))(?P<version>[^/]+)"
                     r"(?:/namespaces/(?P<namespace>[^/]+)(?!/status$))?"
                     r"/(?P<plural>[^/]+)(?:/(?P<name>[^/]+)(?:/(?P<below>.+))?)?")
# Not Kubernetes': a PUT of {"seconds": S} makes writes take that long each, one after another.
PACE = "/stand-in/pace"


@dataclass(frozen=True)
class Address:
    """Parts are "" where absent."""

    store: Store
    namespace: str = ""
    name: str = ""
    below: str = ""

    @property
    def key(self) -> str:
        return f"{self.namespace}/{self.name}"

    def stored(self) -> Stored:
        if self.key not in self.store.objects:
            raise not_found(f'{self.store.resource.plural} "{self.name}"')
        return self.store.objects[self.key]


class Member:
    def __init__(self, discovery: Discovery, token: str) -> None:
        self.discovery, self.authorization = discovery, f"Bearer {token}"
        self.lock, self.turn, self.seconds_a_write = threading.Lock(), threading.Lock(), 0.0
        self.stores = {key: Store(resource, self.lock) for key, resource in discovery.resources.items()}
        self.namespaces = self.stores["v1", "namespaces"]
        self.answered: Counter[tuple[str, str, str, int]] = Counter()
        self.furnish()

    def furnish(self) -> None:
        for name in ("default", "kube-system"):
            self.create(Address(self.namespaces, name=name), {"metadata": {}})
        room = {"cpu": "32", "memory": "128Gi", "pods": "110"}
        status = {"allocatable": room, "capacity": room, "conditions": [{"type": "Ready", "status": "True"}]}
        container = {"name": "daemon", "resources": {"requests": {"cpu": "100m", "memory": "64Mi"}}}
        for node in (f"node{number}" for number in range(NODES)):
            self.create(Address(self.stores["v1", "nodes"], name=node),
                        {"metadata": {"labels": {"kubernetes.io/hostname": node}}, "spec": {}, "status": status})
            pod = {"metadata": {}, "spec": {"nodeName": node, "containers": [container]}, "status": {"phase": "Running"}}
            for number in range(PODS_A_NODE):
                self.create(Address(self.stores["v1", "pods"], "kube-system", f"daemon{number}-{node}"), pod)

    def answer(self, request: Request) -> Response:
        parts = OBJECTS.fullmatch(request.path)
        path = parts.groupdict("") if parts else {}
        try:
            response = self.route(request, path)
        except Refusal as refusal:
            response = Response(refusal.code, encoded(refusal.status))
            if refusal.code == 501:
                print(f"{request.method} {request.path}: {refusal}", file=sys.stderr)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            traceback.print_exc()
            response = Response(500, encoded(Refusal(500, "InternalError", repr(error)).status))
        with self.lock:
            self.answered[request.method, path.get("plural", ""), path.get("below", ""), response.code] += 1
        return response

    def route(self, request: Request, path: dict[str, str]) -> Response:
        if request.headers.get("authorization") != self.authorization:
            raise Refusal(401, "Unauthorized", "Unauthorized")
        if not path:
            return self.beside_objects(request)
        store = self.stores.get((path["group"] + path["version"], path["plural"]))
        if store is None:
            raise not_found(request.path)
        if unknown := sorted({*request.query, path["below"]} - PARAMETERS - {"", "status"}):
            raise unsupported(", ".join(unknown))
        address = Address(store, path["namespace"], unquote(path["name"]), path["below"])
        if request.method == "GET":
            return self.read(address, request.query)
        if self.seconds_a_write:
            with self.turn:
                time.sleep(self.seconds_a_write)
        with self.lock:
            return self.write(address, request)

    def beside_objects(self, request: Request) -> Response:
        if request.path == PACE:
            self.seconds_a_write = float(json.loads(request.body)["seconds"])
            return Response(200, b"{}")
        if request.path == "/metrics":
            with self.lock:
                lines = [f'apiserver_request_total{{code="{code}",resource="{plural}",subresource="{below}",verb="{verb}"}} {count}\n'
                         for (verb, plural, below, code), count in self.answered.items()]
            return Response(200, "".join(["# TYPE apiserver_request_total counter\n", *lines]).encode(), "text/plain")
        if request.path not in self.discovery.documents:
            raise not_found(request.path)
        return self.discovery.documents[request.path]

    def read(self, address: Address, query: dict[str, str]) -> Response:
        selects = selecting(address.namespace, query)
        if query.get("watch") in ("1", "true"):
            version, lifetime = int(query.get("resourceVersion", 0)), int(query.get("timeoutSeconds", 1800))
            return Response(200, address.store.watch(selects, version, lifetime))
        with self.lock:
            if address.name:
                return Response(200, address.stored().text)
            return Response(200, address.store.page(selects, int(query.get("limit", 0)), query.get("continue", "")))

    def write(self, address: Address, request: Request) -> Response:
        sent: Json = json.loads(request.body or b"{}")
        verb = request.headers.get("content-type", "") if request.method == "PATCH" else request.method
        if verb not in ("POST", "PUT", "DELETE", APPLY, MERGE) or bool(address.name) == (verb == "POST"):
            raise unsupported(f"{verb} of this path")
        if verb == "POST":
            return Response(201, self.create(Address(address.store, address.namespace, sent["metadata"]["name"]), sent).text)
        if verb == "DELETE":
            writes.require(sent.get("preconditions", {}), address.stored().tree)
            return Response(200, self.delete(address).text)
        if verb == APPLY:
            sent = writes.owned_by(request.query["fieldManager"], sent)
            if address.key not in address.store.objects and not address.below:
                if "uid" in sent["metadata"]:
                    raise Refusal(409, "Conflict", "uid mismatch: no existing object was found")
                return Response(201, self.create(address, sent).text)
        stored = address.stored()
        writes.require(sent.get("metadata", {}), stored.tree)
        sent = writes.merged(stored.tree, sent) if verb == MERGE else sent
        tree = {**stored.tree, "status": sent.get("status", {})} if address.below else writes.replaced(stored.tree, sent)
        return Response(200, (stored if tree == stored.tree else self.put(address, tree)).text)

    def create(self, address: Address, sent: Json) -> Stored:
        resource, identity = address.store.resource, {"name": address.name}
        if resource.namespaced:
            Address(self.namespaces, name=address.namespace).stored()
            identity["namespace"] = address.namespace
        if address.key in address.store.objects:
            raise Refusal(409, "AlreadyExists", f'{resource.plural} "{address.name}" already exists')
        whole = {**sent, "apiVersion": resource.api_version, "kind": resource.kind, "metadata": sent["metadata"] | identity}
        return self.put(address, writes.created(whole))

    def put(self, address: Address, tree: Json) -> Stored:
        """A Deployment's status follows as a change of its own, as it does on a real member."""
        stored = address.store.put(address.key, tree)
        observed = tree.get("status", {}).get("observedGeneration")
        if tree["kind"] == "Deployment" and not address.below and observed != tree["metadata"]["generation"]:
            address.store.put(address.key, writes.rolled_out(tree))
        return stored

    def delete(self, address: Address) -> Stored:
        if address.store is self.namespaces:
            for store in self.stores.values():
                for key in [key for key in store.objects if key.startswith(f"{address.name}/")]:
                    store.put(key, store.objects[key].tree, deleted=True)
        return address.store.put(address.key, address.stored().tree, deleted=True)
