"""The objects that scenarios make, and their paths. A Deployment's edition is the tag of its image."""
from .api import Json

NAMESPACE = "bench"
NAMESPACES = "/api/v1/namespaces"
DEPLOYMENTS = f"/apis/apps/v1/namespaces/{NAMESPACE}/deployments"
POLICIES = f"/apis/policy.karmada.io/v1alpha1/namespaces/{NAMESPACE}/propagationpolicies"
BINDINGS = f"/apis/work.karmada.io/v1alpha2/namespaces/{NAMESPACE}/resourcebindings"
WORKS = "/apis/work.karmada.io/v1alpha1/works"
CLUSTERS = "/apis/cluster.karmada.io/v1alpha1/clusters"

DUPLICATED: Json = {"replicaSchedulingType": "Duplicated"}
DIVIDED: Json = {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Weighted",
                 "weightPreference": {"dynamicWeight": "AvailableReplicas"}}


def names(prefix: str, count: int) -> list[str]:
    return [f"{prefix}-{number:05}" for number in range(count)]


def pod_template(edition: int) -> Json:
    container = {"name": "app", "image": f"registry.invalid/app:{edition}", "resources": {"requests": {"cpu": "10m"}}}
    return {"metadata": {"labels": {"app": "bench"}}, "spec": {"containers": [container]}}


def edition_of(deployment: Json) -> int:
    return int(deployment["spec"]["template"]["spec"]["containers"][0]["image"].rpartition(":")[2])


def deployment(name: str, team: str, replicas: int = 1) -> tuple[str, Json]:
    spec = {"replicas": replicas, "selector": {"matchLabels": {"app": "bench"}}, "template": pod_template(0)}
    metadata = {"name": name, "labels": {"team": team}}
    return DEPLOYMENTS, {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec}


def edit(name: str, edition: int) -> tuple[str, Json]:
    return f"{DEPLOYMENTS}/{name}", {"spec": {"template": pod_template(edition)}}


def policy(team: str, scheduling: Json) -> tuple[str, Json]:
    """Offers every cluster to the Deployments that have the team's label."""
    selector = {"apiVersion": "apps/v1", "kind": "Deployment", "labelSelector": {"matchLabels": {"team": team}}}
    spec = {"resourceSelectors": [selector], "placement": {"replicaScheduling": scheduling}}
    return POLICIES, {"apiVersion": "policy.karmada.io/v1alpha1", "kind": "PropagationPolicy",
                      "metadata": {"name": team}, "spec": spec}
