"""What each kind of write makes of an object. Pure."""
import json
import time
import uuid
from typing import Any

from .status import Json, Refusal

SET_BY_SERVER = ("name", "namespace", "uid", "creationTimestamp", "generation", "resourceVersion")


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def require(preconditions: Json, stored: Json) -> None:
    for key in ("uid", "resourceVersion"):
        if preconditions.get(key) not in (None, "", stored["metadata"][key]):
            raise Refusal(409, "Conflict", f"the object has been modified: its {key} is not {preconditions[key]}")


def created(sent: Json) -> Json:
    return {**sent, "metadata": {**sent["metadata"], "uid": str(uuid.uuid4()), "creationTimestamp": now(), "generation": 1}}


def replaced(stored: Json, sent: Json) -> Json:
    """Keeps what is the server's, and the status."""
    metadata = {**sent["metadata"], **{key: value for key, value in stored["metadata"].items() if key in SET_BY_SERVER}}
    metadata["generation"] += sent.get("spec") != stored.get("spec")
    status = {"status": stored["status"]} if "status" in stored else {}
    return {**{key: value for key, value in sent.items() if key != "status"}, "metadata": metadata, **status}


def merged(stored: Any, patch: Any) -> Any:
    if not isinstance(patch, dict):
        return patch
    result = dict(stored) if isinstance(stored, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), value)
    return result


def owned_by(manager: str, sent: Json) -> Json:
    """An object has one writer here. That is recorded, since the hub must read such a record with each copy."""
    marks = {key: sent["metadata"][key] for key in ("annotations", "labels") if key in sent["metadata"]}
    content = {key: value for key, value in sent.items() if key not in ("apiVersion", "kind", "status")}
    owner = {"manager": manager, "operation": "Apply", "apiVersion": sent["apiVersion"], "fieldsType": "FieldsV1",
             "fieldsV1": fields_of({**content, "metadata": marks})}
    return {**sent, "metadata": {**sent["metadata"], "managedFields": [owner]}}


def fields_of(tree: Any) -> Json:
    if isinstance(tree, dict):
        return {f"f:{key}": fields_of(value) for key, value in tree.items()}
    if isinstance(tree, list) and all(isinstance(it, dict) and "name" in it for it in tree):
        return {f'k:{{"name":{json.dumps(it["name"])}}}': {".": {}, **fields_of(it)} for it in tree}
    return {}


def rolled_out(deployment: Json) -> Json:
    """As its controller would leave it, had all its pods started at once."""
    counts = dict.fromkeys(("replicas", "updatedReplicas", "readyReplicas", "availableReplicas"),
                           deployment["spec"].get("replicas", 1))
    times = dict.fromkeys(("lastTransitionTime", "lastUpdateTime"), deployment["metadata"]["creationTimestamp"])
    conditions = [{"type": kind, "status": "True", "reason": reason, **times}
                  for kind, reason in (("Available", "MinimumReplicasAvailable"), ("Progressing", "NewReplicaSetAvailable"))]
    status = {"observedGeneration": deployment["metadata"]["generation"], **counts, "conditions": conditions}
    return {**deployment, "status": status}
