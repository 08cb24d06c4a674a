"""The cloud controller's work on Nodes: it completes new ones, and deletes those of dead instances."""

import contextlib
import json
import ssl
import tempfile
import urllib.request
from typing import Any

from account import REGION, Account, Instance
from network import on

from hosts import Hosts

UNINITIALIZED = "node.cloudprovider.kubernetes.io/uninitialized"
ADMIN = """config=/etc/kubernetes/super-admin.conf; [[ -f $config ]] || config=/etc/kubernetes/admin.conf
sed -n -E 's/^ *(certificate-authority|client-certificate|client-key)-data: //p' $config | base64 -d"""


class Api:
    def __init__(self, host: int, address: str) -> None:
        self._base = f"https://{address}:6443/api/v1/nodes"
        pem = on(host, "set -o pipefail; " + ADMIN)
        authority, end, login = pem.partition("-----END CERTIFICATE-----\n")
        tls = ssl.create_default_context(cadata=authority + end)
        tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
        with tempfile.NamedTemporaryFile("w") as file:
            file.write(login)
            file.flush()
            tls.load_cert_chain(file.name)
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=tls)
        )

    def call(self, method: str, path: str = "", patch: object = None) -> Any:
        body = None if patch is None else json.dumps(patch).encode()
        headers = {"Content-Type": "application/merge-patch+json"} if body else {}
        with self._opener.open(
            urllib.request.Request(self._base + path, body, headers, method=method), timeout=5
        ) as answer:
            return json.load(answer)


class Controller:
    def __init__(self, account: Account, hosts: Hosts) -> None:
        self._account = account
        self._hosts = hosts
        self._apis: dict[str, Api] = {}

    def follow(self) -> None:
        for name, instance in self._account.instances().items():
            host = self._hosts.by_instance.get(name)
            if instance.is_control_plane and host and host.is_on:
                # A control plane that does not serve yet, or no longer, is no error.
                with contextlib.suppress(OSError, RuntimeError):
                    if name not in self._apis:
                        self._apis[name] = Api(host.number, instance.address)
                    self._follow_nodes(self._apis[name])
                    return

    def _follow_nodes(self, api: Api) -> None:
        nodes = api.call("GET")["items"]
        alive = {
            f"aws:///{it.zone}/{it.id}": it
            for it in self._account.instances().values()
            if it.state != "terminated"
        }
        for node in nodes:
            instance = alive.get(node["spec"].get("providerID"))
            if instance is None:
                api.call("DELETE", "/" + node["metadata"]["name"])
            elif any(taint["key"] == UNINITIALIZED for taint in node["spec"].get("taints", [])):
                initialize(api, node["metadata"]["name"], instance)


def initialize(api: Api, name: str, instance: Instance) -> None:
    addresses = [
        {"type": "InternalIP", "address": instance.address},
        {"type": "Hostname", "address": instance.id},
    ]
    node = api.call("PATCH", f"/{name}/status", {"status": {"addresses": addresses}})
    labels = {
        "topology.kubernetes.io/region": REGION,
        "topology.kubernetes.io/zone": instance.zone,
        "node.kubernetes.io/instance-type": instance.type,
    }
    metadata = {"labels": labels, "resourceVersion": node["metadata"]["resourceVersion"]}
    taints = [taint for taint in node["spec"].get("taints", []) if taint["key"] != UNINITIALIZED]
    api.call("PATCH", f"/{name}", {"metadata": metadata, "spec": {"taints": taints}})
