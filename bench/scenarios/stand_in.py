"""Make the same requests of a stand-in and of a real API server, and compare their answers."""
import argparse
import json
from collections.abc import Iterator
from urllib.parse import quote

from harness.api import Api, Json
from harness.fleet import local_fleet
from harness.manifests import NAMESPACE, NAMESPACES
from harness.report import Report, Target, table
from harness.stand_ins import StandIns

SETS = f"/apis/apps/v1/namespaces/{NAMESPACE}/replicasets"
OURS = "labelSelector=" + quote("managed=true")
APPLY = {"Content-Type": "application/apply-patch+yaml"}


def options(_: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> Report:
    with local_fleet(args.logs, members=1) as fleet:
        real = dict(answers(fleet.members["member1"]))
        light = dict(answers(StandIns(fleet, "stand-ins", ["light"]).members["light"]))
    rows = [[request, real[request], light[request]] for request in real]
    differing = Target("answers that differ", sum(real[request] != light[request] for request in real), 0)
    return Report("A stand-in beside a real API server", {"real": real, "stand_in": light},
                  [table(["request", "real", "stand-in"], rows)], [differing])


def replica_set(name: str, replicas: int = 1, **metadata: object) -> Json:
    """Like a Deployment, but no stand-in plays its controller."""
    template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [{"name": "app", "image": "app"}]}}
    return {"apiVersion": "apps/v1", "kind": "ReplicaSet", "metadata": {"name": name, "labels": {"managed": "true"}, **metadata},
            "spec": {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template}}


def answers(api: Api) -> Iterator[tuple[str, str]]:
    def send(method: str, path: str, body: Json | None = None, **headers: str) -> str:
        code, data = api.exchange(method, path, body, **headers)
        answer = json.loads(data)
        return f"{code} {answer['reason']}" if code >= 300 else str(code)

    def apply(name: str, replicas: int = 1, **metadata: object) -> str:
        return send("PATCH", f"{SETS}/{name}?fieldManager=bench&force=true", replica_set(name, replicas, **metadata), **APPLY)

    def stored(field: str) -> str:
        return str(api.get(f"{SETS}/a")["metadata"][field])

    yield "create without its namespace", apply("a")
    yield "create a namespace", send("POST", NAMESPACES, {"metadata": {"name": NAMESPACE}})
    start = api.get(SETS)["metadata"]["resourceVersion"]
    yield "apply only if absent", apply("a", resourceVersion="1")
    yield "the same again", apply("a", resourceVersion="1")
    version = stored("resourceVersion")
    yield "apply no change", f"{apply('a')}, same version: {stored('resourceVersion') == version}"
    yield "apply with its UID", f"{apply('a', 2, uid=stored('uid'))}, generation {stored('generation')}"
    yield "apply with a UID, absent", apply("b", uid=stored("uid"))
    yield "create", send("POST", SETS, replica_set("b"))
    yield "create again", send("POST", SETS, replica_set("b"))
    yield "replace an old version", send("PUT", f"{SETS}/a", replica_set("a", 3, resourceVersion=version))
    yield "patch the status", f"{send('PATCH', f'{SETS}/a/status', {'status': {'replicas': 2}})}, generation {stored('generation')}"
    page = api.get(f"{SETS}?limit=1&{OURS}")
    rest = api.get(f"{SETS}?limit=1&{OURS}&continue={quote(page['metadata']['continue'])}")
    yield "list by pages", " ".join(it["metadata"]["name"] for it in page["items"] + rest["items"])
    yield "take the label off", send("PATCH", f"{SETS}/b", {"metadata": {"labels": {"managed": None}}})
    yield "list by label", str(len(api.get(f"{SETS}?{OURS}")["items"]))
    yield "list by field", str(len(api.get(f"{SETS}?fieldSelector={quote('metadata.name!=a')}")["items"]))
    yield "delete an old version", send("DELETE", f"{SETS}/a", {"preconditions": {"resourceVersion": version}})
    yield "delete another UID", send("DELETE", f"{SETS}/a", {"preconditions": {"uid": "another"}})
    yield "delete", send("DELETE", f"{SETS}/a", {"preconditions": {"uid": stored("uid")}})
    yield "get what has gone", send("GET", f"{SETS}/a")
    lines = api.call("GET", f"{SETS}?watch=1&timeoutSeconds=3&resourceVersion={start}&{OURS}").splitlines()
    yield "watch by label", " ".join(f"{it['type'][0]}:{it['object']['metadata']['name']}" for it in map(json.loads, lines))
