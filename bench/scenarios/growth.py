"""Ten times the workloads, the policies and the members, each on a new hub with stand-in members."""
import argparse
import time
from dataclasses import asdict, dataclass, replace

from harness import options as flags
from harness.api import Json
from harness.copies import Copies
from harness.fleet import CONTROLLERS, Fleet, local_fleet
from harness.manifests import DEPLOYMENTS, DIVIDED, DUPLICATED, deployment, names, policy
from harness.report import Report, Target, say, side_by_side
from harness.stand_ins import StandIns

AXES = ("workloads", "policies", "members")
FACTOR, LIMIT = 10, 12
JUDGED = ("delivered_s", "quiet_s", "controllers_cpu_s", "controllers_rss_mib")


@dataclass(frozen=True)
class Size:
    workloads: int
    policies: int
    members: int

    def __str__(self) -> str:
        return f"{self.workloads}w {self.policies}p {self.members}m"


def options(parser: argparse.ArgumentParser) -> None:
    for axis, default in zip(AXES, (1000, 1000, 100)):
        flags.count(parser, f"--{axis}", default, f"the larger number of {axis}", least=FACTOR)
    flags.count(parser, "--replicas", 3, "of each workload, which are divided among all members")
    flags.count(parser, "--duplicated", 10, "more workloads, copied to every member as members grow")
    parser.add_argument("--only", choices=AXES, action="append", help="grow only this; may be repeated")
    parser.add_argument("--large", action="store_true", help="run only the larger size of each, with no ratios")


def run(args: argparse.Namespace) -> Report:
    base = Size(args.workloads, args.policies // FACTOR, args.members // FACTOR)
    pairs = {"workloads": (replace(base, workloads=base.workloads // FACTOR), base),
             "policies": (base, replace(base, policies=args.policies)),
             "members": (base, replace(base, members=args.members))}
    pairs = {axis: pair for axis, pair in pairs.items() if axis in (args.only or AXES)}
    sizes = dict.fromkeys(size for pair in pairs.values() for size in pair[args.large:])
    results = {size: measure(size, args, with_copies=size in pairs.get("members", ())) for size in sizes}
    ratios = {} if args.large else {axis: ratios_of(results[small], results[large], axis)
                                    for axis, (small, large) in pairs.items()}
    tables = [side_by_side("", {str(size): it for size, it in results.items()}),
              side_by_side("cpu_s until quiet", {str(size): it["cpu_s"] for size, it in results.items()})]
    targets = [Target(f"{FACTOR} x {axis}: {key}", ratio, LIMIT) for axis, own in ratios.items() for key, ratio in own.items()]
    title = f"Workloads (w) of {args.replicas} replicas, under policies (p), divided among stand-in members (m)"
    return Report(title, {"runs": [asdict(size) | it for size, it in results.items()], "ratios": ratios}, tables, targets)


def ratios_of(small: Json, large: Json, axis: str) -> dict[str, float]:
    own = {"policies": ["policies_s"], "members": ["join_s", "duplicated_delivered_s", "duplicated_quiet_s"]}
    return {key: large[key] / small[key] for key in (*JUDGED, *own.get(axis, ()))}


def measure(size: Size, args: argparse.Namespace, with_copies: bool) -> Json:
    with local_fleet(args.logs) as fleet:
        say(f"{size}: joining")
        stand_ins = StandIns(fleet, "stand-ins", names("member", size.members))
        began = time.monotonic()
        stand_ins.join()
        result: Json = {"join_s": time.monotonic() - began}
        copies, teams = fleet.watch(), names("team", size.policies)
        warm_up(fleet, copies)
        began = time.monotonic()
        fleet.hub.send_all("POST", (policy(team, DIVIDED) for team in teams))
        result["policies_s"] = fleet.settle()[1] - began
        say(f"{size}: dividing")
        divided = [deployment(name, teams[number % len(teams)], args.replicas)
                   for number, name in enumerate(names("app", size.workloads))]
        result |= create(fleet, copies, divided, size.workloads * args.replicas)
        result["members_used"] = len({member for name, member in copies.replicas_of if name.startswith("app")})
        if with_copies:
            say(f"{size}: duplicating")
            duplicated = [deployment(name, "everywhere") for name in names("copy", args.duplicated)]
            more = create(fleet, copies, duplicated, args.duplicated * size.members)
            result |= {f"duplicated_{key}": more[key] for key in ("delivered_s", "quiet_s")}
        stand_ins.require_all_understood()
        return result


def warm_up(fleet: Fleet, copies: Copies) -> None:
    """Makes the hub load its classes, and open its connections and watches on every member."""
    fleet.hub.call("POST", *policy("everywhere", DUPLICATED))
    create(fleet, copies, [deployment("warm-up", "everywhere")], len(fleet.members))


def create(fleet: Fleet, copies: Copies, deployments: list[tuple[str, Json]], replicas: int) -> Json:
    total, held = copies.replicas + replicas, len(copies)
    writes, cpu, began = fleet.hub.writes(), fleet.cpu_s(), time.monotonic()
    fleet.hub.send_all("POST", deployments)
    delivered = copies.until_replicas(total)

    def complete() -> bool:
        ready = [it["status"].get("readyReplicas", 0) for it in fleet.hub.items(DEPLOYMENTS)]
        return sum(ready) == total and fleet.has_recorded(len(ready), copies)

    after, quiet = fleet.settle(complete)
    cpu = fleet.cpu_s(cpu)
    return {"copies": len(copies) - held, "delivered_s": delivered - began, "quiet_s": quiet - began,
            "hub_writes_each": (after - writes).total() / len(deployments), "controllers_cpu_s": cpu[CONTROLLERS],
            "controllers_rss_mib": fleet.processes[CONTROLLERS].rss_mib(),
            "apiserver_rss_mib": fleet.processes["hub-apiserver"].rss_mib(),
            "etcd_rss_mib": fleet.processes["hub-etcd"].rss_mib(), "cpu_s": cpu, "writes": dict(after - writes)}
