"""What the members hold, by a watch on each."""
import json
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import closing

from .api import FAILURES, Api, Json
from .manifests import DEPLOYMENTS, edition_of

PATIENCE_S = 120


class Copies:
    """The edition of each Deployment on each member. `check` raises once waiting has become pointless."""

    def __init__(self, members: Mapping[str, Api], check: Callable[[], None]) -> None:
        self.members, self.check = list(members), check
        self.editions: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self.replicas_of: dict[tuple[str, str], int] = {}
        self.replicas = self.setbacks = self.deletions = 0
        self.changed, self.heard, self.error = threading.Condition(), time.monotonic(), ""
        for member, api in members.items():
            version = api.get(DEPLOYMENTS)["metadata"]["resourceVersion"]
            threading.Thread(target=self.follow, args=(member, api, version), daemon=True).start()

    def __len__(self) -> int:
        return len(self.replicas_of)

    def follow(self, member: str, api: Api, version: str) -> None:
        try:
            while True:
                with closing(api.connect(None)) as connection:
                    connection.request("GET", f"{DEPLOYMENTS}?watch=1&resourceVersion={version}", headers=api.headers)
                    for event in map(json.loads, connection.getresponse()):
                        if event.get("type") not in ("ADDED", "MODIFIED", "DELETED"):
                            raise RuntimeError(str(event))
                        version = event["object"]["metadata"]["resourceVersion"]
                        self.note(member, event["object"], gone=event["type"] == "DELETED")
                time.sleep(0.05)  # never spin on a server that hangs up at once
        except (*FAILURES, ValueError) as error:
            self.error = f"the watch on {member} failed: {error}"

    def note(self, member: str, copy: Json, gone: bool) -> None:
        name = copy["metadata"]["name"]
        with self.changed:
            before = self.editions[name].pop(member, -1)
            self.replicas -= self.replicas_of.pop((name, member), 0)
            if gone:
                self.deletions += 1
            else:
                self.editions[name][member] = edition_of(copy)
                self.replicas_of[name, member] = copy["spec"]["replicas"]
                self.replicas += copy["spec"]["replicas"]
                self.setbacks += edition_of(copy) < before
            self.heard = time.monotonic()
            self.changed.notify()

    def holds(self, name: str, edition: int, members: Collection[str]) -> bool:
        return all(self.editions[name].get(member) == edition for member in members)

    def until(self, what: str, done: Callable[[], bool]) -> float:
        """Returns the moment at which it held. It gives up once no member has changed for long."""
        began = time.monotonic()
        with self.changed:
            while not self.changed.wait_for(done, 1):
                self.check()
                if self.error or time.monotonic() - max(began, self.heard) > PATIENCE_S:
                    raise RuntimeError(self.error or f"gave up waiting for {what}: members hold {len(self)} copies, "
                                                     f"and none has changed for {PATIENCE_S} s")
        return time.monotonic()

    def until_replicas(self, total: int) -> float:
        return self.until(f"{total} replicas", lambda: self.replicas == total)

    def until_edition(self, names: Collection[str], edition: int, members: Collection[str] = ()) -> float:
        pending = list(names)

        def done() -> bool:
            while pending and self.holds(pending[-1], edition, members or self.members):
                pending.pop()
            return not pending

        return self.until(f"edition {edition}", done)
