"""The objects of one kind on one member, with the changes that watches follow. Stored trees never change."""
import time
from collections import deque
from collections.abc import Generator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from itertools import takewhile
from queue import Empty, SimpleQueue

from .discovery import Resource
from .selection import Test
from .status import Json, Refusal, encoded

REMEMBERED_CHANGES = 5000
# Above 1, which clients use as a version that no object has.
FIRST_VERSION = 100


@dataclass(frozen=True)
class Stored:
    tree: Json
    text: bytes


@dataclass(frozen=True)
class Change:
    version: int
    before: Json | None
    after: Stored
    deleted: bool = False

    def event(self, selects: Test) -> bytes:
        """An object that enters or leaves the selection is added or deleted."""
        was = self.before is not None and selects(self.before)
        now = not self.deleted and selects(self.after.tree)
        kind = b"MODIFIED" if was and now else b"ADDED" if now else b"DELETED"
        return b'{"type":"%b","object":%b}\n' % (kind, self.after.text) if was or now else b""


class Store:
    """Callers hold the lock, but for `watch`."""

    def __init__(self, resource: Resource, lock: AbstractContextManager[object]) -> None:
        self.resource, self.lock, self.version = resource, lock, FIRST_VERSION
        self.objects: dict[str, Stored] = {}
        self.history: deque[Change] = deque(maxlen=REMEMBERED_CHANGES)
        self.watches: dict[SimpleQueue[bytes], Test] = {}

    def put(self, key: str, tree: Json, deleted: bool = False) -> Stored:
        self.version += 1
        tree = {**tree, "metadata": {**tree["metadata"], "resourceVersion": str(self.version)}}
        before, after = self.objects.pop(key, None), Stored(tree, encoded(tree))
        if not deleted:
            self.objects[key] = after
        change = Change(self.version, before.tree if before else None, after, deleted)
        self.history.append(change)
        for queue, selects in self.watches.items():
            if event := change.event(selects):
                queue.put(event)
        return after

    def page(self, selects: Test, limit: int, token: str) -> bytes:
        """Later pages may be newer than the version they name. A watch from it makes up for that."""
        version, _, last = token.partition(":") if token else (str(self.version), "", "")
        keys = sorted(key for key, it in self.objects.items() if key > last and selects(it.tree))
        metadata = {"resourceVersion": version}
        if 0 < limit < len(keys):
            del keys[limit:]
            metadata["continue"] = f"{version}:{keys[-1]}"
        head = encoded({"apiVersion": self.resource.api_version, "kind": f"{self.resource.kind}List", "metadata": metadata})
        return b'%b,"items":[%b]}' % (head[:-1], b",".join(self.objects[key].text for key in keys))

    def since(self, version: int) -> list[Change]:
        if not version:
            return [Change(self.version, None, it) for it in self.objects.values()]
        if version < self.version - len(self.history):
            raise Refusal(410, "Expired", f"too old resource version: {version}")
        return list(takewhile(lambda it: it.version > version, reversed(self.history)))[::-1]

    def watch(self, selects: Test, version: int, lifetime_s: int) -> Generator[bytes, None, None]:
        end, queue = time.monotonic() + lifetime_s, SimpleQueue[bytes]()
        try:
            with self.lock:
                missed = b"".join(change.event(selects) for change in self.since(version))
                self.watches[queue] = selects
        except Refusal as refusal:
            yield encoded({"type": "ERROR", "object": refusal.status}) + b"\n"
            return
        try:
            if missed:
                yield missed
            with suppress(Empty):
                while (left := end - time.monotonic()) > 0:
                    first = queue.get(timeout=left)
                    yield first + b"".join(queue.get() for _ in range(queue.qsize()))
        finally:
            with self.lock:
                del self.watches[queue]
