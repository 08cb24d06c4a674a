"""Run two replicas of the controllers; kill the leader, then freeze the next, and wake it."""
import argparse
import signal
import time

from harness import options as flags
from harness.api import Json
from harness.copies import Copies
from harness.fleet import CONTROLLERS, Fleet, local_fleet, wait
from harness.manifests import CLUSTERS, edit, names
from harness.report import Report, Target, say, side_by_side

LEASE = "/apis/coordination.k8s.io/v1/namespaces/karmada-system/leases/slipway-hub"
GATEWAY = "/apis/apiregistration.k8s.io/v1/apiservices/v1alpha1.cluster.karmada.io"
PROBE, IN_FLIGHT = "probe", 100


def options(parser: argparse.ArgumentParser) -> None:
    flags.count(parser, "--workloads", 1000, "Deployments, each on every member")
    flags.members(parser)


def run(args: argparse.Namespace) -> Report:
    flags.require_members(args)
    workloads = names("app", args.workloads)
    with local_fleet(args.logs, args.members, args.pull) as fleet:
        copies = fleet.watch()
        fleet.fill(copies, [PROBE, *workloads])
        cases = {"killed": kill(fleet, copies), "frozen": freeze(fleet, copies, workloads[:IN_FLIGHT])}
    targets = [Target(f"leader {case}: seconds until a change is delivered", it["delivered_s"], 20) for case, it in cases.items()]
    targets += [Target("copies set back to an older edition", copies.setbacks, 0), Target("copies deleted", copies.deletions, 0)]
    title = f"Two replicas as local processes, with {args.workloads} Deployments on {len(copies.members)} members"
    return Report(title, {"workloads": args.workloads, **cases}, [side_by_side("the leader is", cases)], targets)


def kill(fleet: Fleet, copies: Copies) -> Json:
    stand_by(fleet, "replica-2")
    say("killing the leader")
    began = time.monotonic()
    fleet.kill(CONTROLLERS)
    result = await_successor(fleet, copies, "replica-2", 1, began)
    fleet.settle()
    return result


def freeze(fleet: Fleet, copies: Copies, busy: list[str]) -> Json:
    """The leader is stopped amid a burst, and wakes with deliveries in hand that have since been overtaken."""
    stand_by(fleet, "replica-3")
    say("freezing the leader amid a burst")
    leader = fleet.processes["replica-2"]
    fleet.hub.send_all("PATCH", (edit(name, 1) for name in busy))
    began = time.monotonic()
    leader.signal(signal.SIGSTOP)
    result = await_successor(fleet, copies, "replica-3", 2, began)
    fleet.hub.send_all("PATCH", (edit(name, 2) for name in busy))
    copies.until_edition(busy, 2)
    fleet.settle()
    say("waking it")
    before = member_writes(fleet)
    leader.signal(signal.SIGCONT)
    fleet.settle()
    copies.until_edition(busy, 2)
    return {**result, "member_writes_on_waking": member_writes(fleet) - before}


def stand_by(fleet: Fleet, replica: str) -> None:
    """A replica registers its gateway last of all. With no Service before them, the newest gateway serves alone."""
    def port() -> int:
        return int(fleet.hub.get(GATEWAY)["spec"]["service"]["port"])

    def serves() -> bool:
        fleet.check()
        return port() != before and fleet.hub.exchange("GET", CLUSTERS)[0] == 200

    say(f"starting {replica}")
    before = port()
    fleet.start_controllers(replica, replica=replica, port="0")
    wait(f"{replica} to stand by", serves, 0.5)
    fleet.settle()
    if holder(fleet) == replica:
        raise RuntimeError(f"{replica} took the lead from a leader that was well")


def await_successor(fleet: Fleet, copies: Copies, successor: str, edition: int, began: float) -> Json:
    fleet.edit(PROBE, edition)
    wait(f"{successor} to lead", lambda: holder(fleet) == successor, 0.1)
    leads_s = time.monotonic() - began
    return {"leads_s": leads_s, "delivered_s": copies.until_edition([PROBE], edition) - began}


def holder(fleet: Fleet) -> str:
    return str(fleet.hub.get(LEASE)["spec"].get("holderIdentity", ""))


def member_writes(fleet: Fleet) -> int:
    return sum(api.writes().total() for api in fleet.members.values())
