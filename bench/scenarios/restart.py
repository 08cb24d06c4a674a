"""Fill a fleet, kill its controllers, start them, and change one workload at once."""
import argparse
import time
from collections import Counter

from harness import options as flags
from harness.api import DRY_RUN, METADATA_ONLY, Json
from harness.copies import Copies
from harness.fleet import CONTROLLERS, Fleet, local_fleet, wait
from harness.manifests import BINDINGS, DEPLOYMENTS, NAMESPACES, POLICIES, WORKS, names
from harness.report import Report, Target, say, side_by_side

CALM_SHARE_OF_A_CORE, CALM_S = 0.15, 2.0


def options(parser: argparse.ArgumentParser) -> None:
    flags.count(parser, "--workloads", 5000, "Deployments, each on every member")
    flags.members(parser)
    flags.count(parser, "--rounds", 2, "restarts, each with a change to another workload")


def run(args: argparse.Namespace) -> Report:
    flags.require_members(args)
    workloads = names("app", args.workloads)
    with local_fleet(args.logs, args.members, args.pull) as fleet:
        copies = fleet.watch()
        fill = {**fleet.fill(copies, workloads), "rss_mib": fleet.processes[CONTROLLERS].rss_mib()}
        usual = writes_of_one_edit(fleet, copies, workloads[0])
        # From the last name down, since a hub that goes through its lists in order comes to that one last.
        rounds = {f"restart {number + 1}":
                  restart(fleet, copies, workloads[-1 - number * len(workloads) // args.rounds], number + 2, usual)
                  for number in range(args.rounds)}
    tables = [side_by_side("", {"fill": fill, **rounds}),
              side_by_side("write requests", {"an edit alone": usual, **{name: it["writes"] for name, it in rounds.items()}}),
              side_by_side("cpu_s", {name: it["cpu_s"] for name, it in rounds.items()})]
    targets = [Target(name, max(it[key] for it in rounds.values()), limit) for name, key, limit in (
        ("seconds from the process's start to delivery", "delivered_s", 10),
        ("other objects changed, on the hub and members", "others_changed", 0),
        ("write requests beyond those of the edit", "extra_writes", 0))]
    title = f"{args.workloads} Deployments on {args.members} push and {args.pull} pull members"
    figures = {"workloads": args.workloads, "fill": fill, "writes_of_an_edit": usual, "rounds": list(rounds.values())}
    return Report(title, figures, tables, targets)


def writes_of_one_edit(fleet: Fleet, copies: Copies, name: str) -> Counter[str]:
    before = all_writes(fleet)
    fleet.edit(name, 1)
    copies.until_edition([name], 1)
    fleet.settle()
    return all_writes(fleet) - before


def restart(fleet: Fleet, copies: Copies, name: str, edition: int, usual: Counter[str]) -> Json:
    say(f"restarting, and changing {name}")
    versions = versions_but_for(fleet, name)
    fleet.kill(CONTROLLERS)
    writes, cpu, began = all_writes(fleet), fleet.cpu_s(), time.monotonic()
    fleet.start_controllers()
    fleet.edit(name, edition)
    delivered = copies.until_edition([name], edition)
    calm = until_calm(fleet)
    fleet.settle()
    cpu, writes = fleet.cpu_s(cpu), all_writes(fleet) - writes
    extra = {key: count for key, count in (writes - usual).items() if not is_of_any_start(key)}
    changed = sorted({key for key, _ in versions.items() ^ versions_but_for(fleet, name).items()})
    if changed:
        say(f"changed, among others: {', '.join(changed[:5])}")
    return {"delivered_s": delivered - began, "calm_s": calm - began, "rss_mib": fleet.processes[CONTROLLERS].rss_mib(),
            "others_changed": len(changed), "extra_writes": sum(extra.values()), "writes": dict(writes), "cpu_s": cpu}


def is_of_any_start(write: str) -> bool:
    """A replica registers its gateway, and tries whether the hub refuses what it should. These are shown all the same."""
    # The server does not label a refused deletion as the dry run that it is.
    return write.startswith("hub apiservices") or write.endswith(DRY_RUN) or write == "hub namespaces (refused)"


def until_calm(fleet: Fleet) -> float:
    """Controllers that have yet to go through the other workloads write nothing either, so their CPU must tell."""
    controllers = fleet.processes[CONTROLLERS]

    def calm() -> bool:
        before = controllers.cpu_s()
        time.sleep(CALM_S)
        return controllers.cpu_s() - before < CALM_SHARE_OF_A_CORE * CALM_S

    wait("the controllers to calm down", calm, 0)
    return time.monotonic() - CALM_S


def all_writes(fleet: Fleet) -> Counter[str]:
    writes: Counter[str] = Counter()
    for side, api in [("hub", fleet.hub), *(("members'", it) for it in fleet.members.values())]:
        writes.update({f"{side} {resource}": count for resource, count in api.writes().items()})
    return writes


def versions_but_for(fleet: Fleet, name: str) -> dict[str, str]:
    """Of every object but the workload's own, whose binding and Works have names that begin with its name."""
    lists = [("hub", fleet.hub, path) for path in (NAMESPACES, DEPLOYMENTS, POLICIES, BINDINGS, WORKS)]
    lists += [(member, api, path) for member, api in fleet.members.items() for path in (NAMESPACES, DEPLOYMENTS)]
    return {f"{side} {path.rpartition('/')[2]} {it.get('namespace', '')}/{it['name']}": it["resourceVersion"]
            for side, api, path in lists for it in (item["metadata"] for item in api.items(path, METADATA_ONLY))
            if not it["name"].startswith(name)}
