"""A local fleet in a temporary SLIPWAY_HOME."""
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from .api import Api, Json
from .copies import PATIENCE_S, Copies
from .manifests import BINDINGS, DUPLICATED, NAMESPACE, NAMESPACES, WORKS, deployment, edit, policy
from .process import Process
from .report import say

BENCH = Path(__file__).resolve().parents[1]
SLIPWAY = shlex.split(os.environ.get("SLIPWAY", "")) or [str(BENCH.parent / "slipway")]
CONTROLLERS = "hub-controllers"
QUIET_S, BETWEEN_LOOKS_S = 3.0, 1.0


def wait(what: str, done: Callable[[], bool], every_s: float) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not done():
        if time.monotonic() > deadline:
            raise RuntimeError(f"gave up waiting for {what} after {PATIENCE_S} s")
        time.sleep(every_s)


class Fleet:
    """Its processes by name, among them those that a scenario starts beside the fleet's own."""

    hub: Api

    def __init__(self, home: Path) -> None:
        self.home, self.environment = home, {**os.environ, "SLIPWAY_HOME": str(home)}
        self.processes: dict[str, Process] = {}
        self.children: list[subprocess.Popen[bytes]] = []
        self.kubeconfigs: dict[str, str] = {}
        self.members: dict[str, Api] = {}
        self.controllers_command: list[str] = []

    def slipway(self, *arguments: str) -> str:
        done = subprocess.run([*SLIPWAY, *arguments], env=self.environment, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"slipway {' '.join(arguments)} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def up(self, members: int, pull: int) -> None:
        say(f"up --bare --members {members} --pull {pull}")
        status = json.loads(self.slipway("up", "--bare", "--members", str(members), "--pull", str(pull), "-o", "json"))
        self.processes = {it["name"]: Process(it["pid"]) for it in status["processes"]}
        self.controllers_command = self.processes[CONTROLLERS].command()
        if not shutil.which("kubectl"):
            os.environ["PATH"] += os.pathsep + self.slipway("binaries").strip()
        self.kubeconfigs = {it["name"]: it["kubeconfig"] for it in status["controlPlanes"]}
        self.members = {name: Api.of(path) for name, path in self.kubeconfigs.items()}
        self.hub = self.members.pop("hub")

    def start(self, name: str, command: list[str], **pipes: Any) -> subprocess.Popen[bytes]:
        with (self.home / f"{name}.{len(self.children)}.log").open("wb") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, **pipes}
            child = subprocess.Popen(command, env=self.environment, cwd=self.home, start_new_session=True, **streams)
        self.children.append(child)
        self.processes[name] = Process(child.pid)
        return child

    def start_controllers(self, name: str = CONTROLLERS, **flags: str) -> None:
        """By the command that `up` gave them, so that no launcher's time is counted."""
        kept = [word for word in self.controllers_command if word.removeprefix("--").partition("=")[0] not in flags]
        self.start(name, kept + [f"--{flag}={value}" for flag, value in flags.items()])

    def kill(self, name: str) -> None:
        process = self.processes.pop(name)
        process.signal(signal.SIGKILL)
        wait(f"{name} to end", lambda: not process.alive(), 0.01)

    def check(self) -> None:
        for name, process in self.processes.items():
            if not process.alive():
                raise RuntimeError(f"{name} has ended")

    def cpu_s(self, since: dict[str, float] | None = None) -> dict[str, float]:
        """By process; with an earlier answer, what each has used since."""
        self.check()
        used = {**{name: process.cpu_s() for name, process in self.processes.items()}, "bench": time.process_time()}
        return {name: seconds - (since or {}).get(name, 0) for name, seconds in used.items()}

    def watch(self) -> Copies:
        """Makes the scenarios' namespace, and follows it on every member."""
        self.hub.call("POST", NAMESPACES, {"metadata": {"name": NAMESPACE}})
        return Copies(self.members, self.check)

    def edit(self, name: str, edition: int) -> None:
        self.hub.call("PATCH", *edit(name, edition))

    def fill(self, copies: Copies, names: list[str]) -> Json:
        """Puts these Deployments on every member, and returns once the hub has recorded that."""
        say(f"filling {len(self.members)} members with {len(names)} Deployments")
        self.hub.call("POST", *policy("everywhere", DUPLICATED))
        began = time.monotonic()
        self.hub.send_all("POST", (deployment(name, "everywhere") for name in names))
        delivered = copies.until_edition(names, 0)
        say("delivered; waiting for Works")
        quiet = self.settle(lambda: self.has_recorded(len(names), copies))[1]
        return {"delivered_s": delivered - began, "quiet_s": max(quiet, delivered) - began}

    def has_recorded(self, workloads: int, copies: Copies) -> bool:
        """Whether every workload has its binding, and every copy its Work, as has the namespace on each member."""
        return self.hub.count(BINDINGS) >= workloads and self.hub.count(WORKS) >= len(copies) + len(self.members)

    def settle(self, complete: Callable[[], bool] = lambda: True) -> tuple[Counter[str], float]:
        """Waits until the hub writes no more and all is complete. Returns its writes, and when they were first seen."""
        writes, since = self.hub.writes(), time.monotonic()
        while True:
            time.sleep(BETWEEN_LOOKS_S)
            self.check()
            now, latest = time.monotonic(), self.hub.writes()
            if latest != writes:
                writes, since = latest, now
            elif now - since >= QUIET_S and complete():
                return writes, since
            elif now - since > PATIENCE_S:
                raise RuntimeError(f"the hub has written nothing for {PATIENCE_S} s, and has not finished")

    def down(self) -> None:
        """Nothing is kept, so nothing needs an orderly end. `down` is for what an unfinished `up` left."""
        for name in list(self.processes):
            self.kill(name)
        for child in self.children:
            child.wait()
        if not self.kubeconfigs:
            self.slipway("down", "--purge")

    def show_last_words(self) -> None:
        for log in sorted(self.home.rglob("*.log")):
            if log.name.startswith((CONTROLLERS, "replica", "stand-in")):
                lines = log.read_text(errors="replace").splitlines()[-12:]
                print(f"--- {log.name}", *(line[:300] for line in lines), sep="\n", file=sys.stderr)

    def keep_logs(self, folder: Path) -> None:
        for log in self.home.rglob("*.log"):
            copy = folder / self.home.name / log.relative_to(self.home)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(log, copy)


@contextmanager
def local_fleet(logs: Path | None, members: int = 0, pull: int = 0) -> Iterator[Fleet]:
    with tempfile.TemporaryDirectory(prefix="slipway-bench-") as home:
        fleet = Fleet(Path(home))
        try:
            fleet.up(members, pull)
            yield fleet
        except BaseException:
            with suppress(OSError):
                fleet.show_last_words()
            raise
        finally:
            with undisturbed():
                fleet.down()
                if logs:
                    fleet.keep_logs(logs)


@contextmanager
def undisturbed() -> Iterator[None]:
    """A second Ctrl-C must not leave servers behind."""
    numbers = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)
    handlers = [signal.signal(number, signal.SIG_IGN) for number in numbers]
    remaining = signal.alarm(0)
    try:
        yield
    finally:
        signal.alarm(remaining)
        for number, handler in zip(numbers, handlers):
            signal.signal(number, handler)
