"""What a member says it serves, made from a real server's aggregated discovery."""
from dataclasses import dataclass

from .server import Response
from .status import Json, encoded

AGGREGATED = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"


@dataclass(frozen=True)
class Resource:
    api_version: str
    kind: str
    plural: str
    namespaced: bool


class Discovery:
    def __init__(self, version: Json, groups: list[Json]) -> None:
        self.resources: dict[tuple[str, str], Resource] = {}
        self.documents = {"/version": Response(200, encoded(version))}
        self.documents |= {path: Response(200, b"ok", "text/plain") for path in ("/healthz", "/livez", "/readyz")}
        for root in ("/api", "/apis"):
            own = [group for group in groups if bool(group["metadata"].get("name")) == (root == "/apis")]
            listing = {"apiVersion": "apidiscovery.k8s.io/v2", "kind": "APIGroupDiscoveryList", "items": own}
            self.documents[root] = Response(200, encoded(listing), AGGREGATED)
            for group in own:
                for served in group["versions"]:
                    api_version = f"{group['metadata'].get('name', '')}/{served['version']}".lstrip("/")
                    self.add(root, api_version, served.get("resources", []))

    def add(self, root: str, api_version: str, entries: list[Json]) -> None:
        resources = [Resource(api_version, it["responseKind"]["kind"], it["resource"], it["scope"] == "Namespaced")
                     for it in entries]
        self.resources |= {(api_version, it.plural): it for it in resources}
        listed = [{"name": it.plural, "kind": it.kind, "namespaced": it.namespaced} for it in resources]
        listing = {"apiVersion": "v1", "kind": "APIResourceList", "groupVersion": api_version, "resources": listed}
        self.documents[f"{root}/{api_version}"] = Response(200, encoded(listing))
