"""Starts stand-in members, and joins them to a hub."""
import base64
import json
import secrets
import ssl
import subprocess
import sys

from .api import Api, Json
from .fleet import BENCH, Fleet, wait
from .manifests import CLUSTERS

SECRETS_NAMESPACE = "karmada-cluster"
AGGREGATED = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"
HUB_GROUPS = (".karmada.io", ".slipway.dev", ".x-k8s.io")


class StandIns:
    """One process that serves these members, each on a port of its own."""

    def __init__(self, fleet: Fleet, process: str, names: list[str]) -> None:
        self.fleet, self.token = fleet, secrets.token_hex(16)
        certificate, key = fleet.home / f"{process}.crt", fleet.home / f"{process}.key"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                        "-subj", "/CN=stand-in", "-addext", "subjectAltName=IP:127.0.0.1", "-days", "2",
                        "-out", certificate, "-keyout", key], check=True, capture_output=True)
        self.authority = certificate.read_text()
        settings = {"members": names, "token": self.token, "certificate": str(certificate), "key": str(key),
                    "version": fleet.hub.get("/version"), "groups": built_in_groups(fleet.hub)}
        command = ["env", f"PYTHONPATH={BENCH}", sys.executable, "-B", "-m", "standin"]
        child = fleet.start(process, command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert child.stdin and child.stdout
        child.stdin.write(json.dumps(settings).encode() + b"\n")
        child.stdin.flush()
        if not (answer := child.stdout.readline()):
            raise RuntimeError("the stand-ins did not start")
        tls = ssl.create_default_context(cadata=self.authority)
        self.members = {name: Api(url, tls, self.token) for name, url in json.loads(answer).items()}

    def join(self) -> None:
        """As a user who writes the Secrets and Clusters. Returns once workloads may be placed on all."""
        hub = self.fleet.hub
        data = {key: base64.b64encode(text.encode()).decode()
                for key, text in (("token", self.token), ("caBundle", self.authority))}
        hub.send_all("POST", ((f"/api/v1/namespaces/{SECRETS_NAMESPACE}/secrets", {"metadata": {"name": name}, "data": data})
                              for name in self.members))
        hub.send_all("POST", ((CLUSTERS, cluster(name, api.url)) for name, api in self.members.items()))
        self.fleet.members.update(self.members)
        wait("the stand-ins to be Ready", lambda: all(map(takes_workloads, hub.items(CLUSTERS))), 1)

    def require_all_understood(self) -> None:
        """Figures mean nothing if the hub has asked for what a stand-in cannot do."""
        for name, api in self.members.items():
            if any(labels["code"] in ("500", "501") for labels, _ in api.requests()):
                raise RuntimeError(f"{name} could not answer a request of the hub; teach bench/standin what its log names")


def built_in_groups(hub: Api) -> list[Json]:
    """What a real server of this release says it serves, so that a Cluster's status has its real size."""
    groups = [group for root in ("/api", "/apis") for group in hub.get(root, Accept=AGGREGATED)["items"]]
    return [group for group in groups if not group["metadata"].get("name", "").endswith(HUB_GROUPS)]


def cluster(name: str, url: str) -> Json:
    spec = {"syncMode": "Push", "apiEndpoint": url, "secretRef": {"namespace": SECRETS_NAMESPACE, "name": name}}
    return {"apiVersion": "cluster.karmada.io/v1alpha1", "kind": "Cluster", "metadata": {"name": name}, "spec": spec}


def takes_workloads(member: Json) -> bool:
    conditions = member.get("status", {}).get("conditions", [])
    return any((it["type"], it["status"]) == ("Ready", "True") for it in conditions) and not member["spec"].get("taints")
