"""JSON, and how a request is refused."""
import json
from typing import Any

Json = dict[str, Any]
encoder = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def encoded(tree: Json) -> bytes:
    return encoder.encode(tree).encode()


class Refusal(Exception):
    def __init__(self, code: int, reason: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.status = {"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": code, "reason": reason,
                       "message": message}


def not_found(what: str) -> Refusal:
    return Refusal(404, "NotFound", f"{what} not found")


def unsupported(what: str) -> Refusal:
    """For what a real server would do. A run in which the hub asks for such a thing fails."""
    return Refusal(501, "NotImplemented", f"a stand-in has no {what}")
