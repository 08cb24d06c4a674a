"""Time edits on three stand-in members, while a fourth is well, slow or frozen, and has a backlog."""
import argparse
import itertools
import signal
import time
from collections.abc import Callable

from harness import options as flags
from harness.api import Json
from harness.fleet import Fleet, local_fleet, wait
from harness.manifests import edit, names
from harness.report import Report, Target, percentile, say, side_by_side
from harness.stand_ins import StandIns
from standin.member import PACE

SLOW, PROBE, OTHERS = "slow", "probe", names("member", 3)
SECONDS_A_WRITE, EDIT_GAP_S = 1.0, 0.5
# Far more than the hub needs to record the slow member's trickle, and far fewer than it makes in a burst.
TRICKLE_A_SECOND = 40
TOLERANCE = 1.5


def options(parser: argparse.ArgumentParser) -> None:
    flags.count(parser, "--backlog", 300, "workloads that change just before the edits")
    flags.count(parser, "--edits", 30, "timed edits in each state")


def run(args: argparse.Namespace) -> Report:
    with local_fleet(args.logs) as fleet:
        well, slow = StandIns(fleet, "stand-ins", OTHERS), StandIns(fleet, "stand-in-slow", [SLOW])
        well.join()
        slow.join()
        trial, process = Trial(fleet, names("app", args.backlog), args.edits), fleet.processes["stand-in-slow"]

        def pace(seconds: float) -> Callable[[], object]:
            return lambda: slow.members[SLOW].call("PUT", PACE, {"seconds": seconds})

        # Well both before and after, since the hub's code is still being compiled as it runs.
        states = {"well": trial.measure("well", pace(0), pace(0)),
                  "slow": trial.measure("slow", pace(SECONDS_A_WRITE), pace(0)),
                  "frozen": trial.measure("frozen", lambda: process.signal(signal.SIGSTOP), lambda: process.signal(signal.SIGCONT)),
                  "well again": trial.measure("well again", pace(0), pace(0))}
        well.require_all_understood()
        slow.require_all_understood()
    if not states["slow"]["backlog_after_edits"]:
        raise RuntimeError("the slow member had caught up before the last edit; give it a larger --backlog")
    usual = (states["well"]["p50_ms"] + states["well again"]["p50_ms"]) / 2
    targets = [Target(f"median edit while one is {state}, x usual", states[state]["p50_ms"] / usual, TOLERANCE)
               for state in ("slow", "frozen")]
    title = f"Edits on {len(OTHERS)} stand-in members, beside one that has {args.backlog} changes to take"
    return Report(title, {"backlog": args.backlog, "states": states}, [side_by_side("the fourth is", states)], targets)


class Trial:
    """Every workload is on all four members."""

    def __init__(self, fleet: Fleet, backlog: list[str], edits: int) -> None:
        self.fleet, self.backlog, self.edits = fleet, backlog, edits
        self.copies, self.editions = fleet.watch(), itertools.count(1)
        fleet.fill(self.copies, [PROBE, *backlog])

    def measure(self, state: str, harm: Callable[[], object], mend: Callable[[], object]) -> Json:
        say(f"the fourth member is {state}")
        harm()
        edition, began = next(self.editions), time.monotonic()
        self.fleet.hub.send_all("PATCH", (edit(name, edition) for name in self.backlog))
        burst_s = self.copies.until_edition(self.backlog, edition, OTHERS) - began
        wait("the hub to record the burst", self.only_trickles, 0)
        samples = [self.time_an_edit() for _ in range(self.edits)]
        with self.copies.changed:
            behind = sum(not self.copies.holds(name, edition, [SLOW]) for name in self.backlog)
        mended = time.monotonic()
        mend()
        caught_up_s = self.copies.until_edition(self.backlog, edition) - mended
        self.fleet.settle()
        return {"p50_ms": percentile(samples, 50), "p90_ms": percentile(samples, 90), "max_ms": max(samples),
                "burst_on_others_s": burst_s, "backlog_after_edits": behind, "caught_up_s": caught_up_s}

    def only_trickles(self) -> bool:
        before = self.fleet.hub.writes()
        time.sleep(2)
        return (self.fleet.hub.writes() - before).total() < 2 * TRICKLE_A_SECOND

    def time_an_edit(self) -> float:
        time.sleep(EDIT_GAP_S)
        edition, began = next(self.editions), time.monotonic()
        self.fleet.edit(PROBE, edition)
        return (self.copies.until_edition([PROBE], edition, OTHERS) - began) * 1000
