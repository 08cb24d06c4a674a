"""Create, edit and delete Deployments with fleet-bench, and then leave the hub idle."""
import argparse
import json
import subprocess
import sys
import time

from harness import options as flags
from harness.api import Json
from harness.fleet import BENCH, CONTROLLERS, Fleet, local_fleet
from harness.manifests import NAMESPACES, names
from harness.report import Report, Target, say, side_by_side

IDLE_WORKLOADS = 100


def options(parser: argparse.ArgumentParser) -> None:
    flags.count(parser, "--deployments", 1000, "Deployments")
    flags.members(parser)
    flags.count(parser, "--idle", 30, "seconds for which idle writes are counted")


def run(args: argparse.Namespace) -> Report:
    flags.require_members(args)
    with local_fleet(args.logs, args.members, args.pull) as fleet:
        before = fleet.cpu_s()
        driven = drive(fleet, args.deployments, args.timeout)
        processes = {"cpu_s": fleet.cpu_s(before), "rss_mib": {name: it.rss_mib() for name, it in fleet.processes.items()}}
        idle = stay_idle(fleet, min(args.deployments, IDLE_WORKLOADS), args.idle)
    floor, hub = driven["floor"], driven["hub"]
    phases = {**{f"floor {name}": it for name, it in floor.items()}, **hub}
    tables = [side_by_side("fleet-bench", phases),
              side_by_side("hub writes each", {name: it["writes_by_resource"] for name, it in hub.items()}),
              side_by_side("process", {"cpu_s, with the floor": processes["cpu_s"], "rss_mib": processes["rss_mib"],
                                       "cpu_s while idle": idle["cpu_s"]}),
              side_by_side("writes while idle", {"hub": idle["writes"]})]
    targets = [
        Target("create, until on every member, x floor", hub["create"]["seconds"] / floor["create"]["seconds"], 3),
        Target("create, until Works and status too, x floor", hub["create"]["quiet_after_s"] / floor["create"]["seconds"], 10),
        Target("delete, x floor", hub["delete"]["seconds"] / floor["delete"]["seconds"], 3),
        Target("one edit, median, x floor", hub["edit"]["p50_ms"] / floor["edit"]["p50_ms"], 4),
        Target("hub writes per created Deployment", hub["create"]["writes_each"], 12),
        Target(f"hub writes in {args.idle} s idle", sum(idle["writes"].values()), 0),
        Target("controllers' resident MiB, most after any phase", max(it["rss_mib"] for it in hub.values()), 300)]
    title = f"{args.deployments} Deployments to {args.members} push and {args.pull} pull members"
    return Report(title, {**driven, "processes": processes, "idle": idle}, tables, targets)


def drive(fleet: Fleet, deployments: int, timeout: int) -> Json:
    say("fleet-bench: the floor, then the hub")
    command = [sys.executable, str(BENCH / "fleet-bench"), fleet.kubeconfigs["hub"],
               *(f"{name}={fleet.kubeconfigs[name]}" for name in fleet.members), "--json", "--timeout", str(timeout),
               "--deployments", str(deployments), "--pids", str(fleet.processes[CONTROLLERS].pid)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as driver:
        try:
            while True:
                try:
                    output = driver.communicate(timeout=1)[0]
                    break
                except subprocess.TimeoutExpired:
                    fleet.check()
        finally:
            driver.kill()
    if driver.returncode:
        raise RuntimeError("fleet-bench failed")
    report: Json = json.loads(output)
    return report


def stay_idle(fleet: Fleet, workloads: int, seconds: int) -> Json:
    """With workloads, since an empty hub has nothing to write about, and once the driver's namespace has gone."""
    fleet.fill(fleet.watch(), names("idle", workloads))
    writes = fleet.settle(lambda: not any("deletionTimestamp" in it["metadata"] for it in fleet.hub.items(NAMESPACES)))[0]
    say(f"idle for {seconds} s")
    before = fleet.cpu_s()
    time.sleep(seconds)
    return {"seconds": seconds, "workloads": workloads, "cpu_s": fleet.cpu_s(before), "writes": dict(fleet.hub.writes() - writes)}
