package dev.slipway.aws.site;

import dev.slipway.aws.roll.Census;
import dev.slipway.aws.roll.Member;
import dev.slipway.aws.roll.Vigil;
import dev.slipway.aws.roll.Wholeness;
import dev.slipway.aws.roll.Wholeness.Depth;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Severity;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Diagnoser.Cause;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Step;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.gather.Collector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Judges a cluster by the cloud's view of it, and has the doctor explain what is wrong inside. */
record Validator(Grounds grounds, Lookout lookout) {
  Validation look(int unreadyWorkers) throws InterruptedException {
    Census census = lookout.look(true);
    Wholeness wanted = wanted(census, unreadyWorkers);
    List<Finding> findings =
        new ArrayList<>(wanted.gaps(census).stream().map(Cause::finding).toList());
    Notices.pendingRestore(grounds).ifPresent(findings::add);
    if (census.answers()) {
      Set<Ref> patients = wanted.patients(census);
      Set<String> namespaces = new TreeSet<>(Set.of("kube-system"));
      patients.stream()
          .map(Ref::namespace)
          .filter(name -> !name.isEmpty())
          .forEach(namespaces::add);
      // What harms only other pods is worth a word, and does not make the cluster less whole.
      Doctor.general()
          .diagnose(new Collector(lookout.api()).glance(namespaces, List.of()))
          .verdicts()
          .stream()
          .filter(verdict -> verdict.finding().isError())
          .map(
              it ->
                  Collections.disjoint(it.involved(), patients)
                      ? it.finding().withSeverity(Severity.WARNING)
                      : it.finding())
          .forEach(findings::add);
      if (!census.hasNetwork()) {
        findings.add(Notices.noNetwork(grounds.name()));
      }
    }
    return new Validation(rows(census), findings);
  }

  /** Returns when it is whole, cannot become so, or the time is up. A look tells which. */
  void await(Wholeness wanted, String what, Duration patience, int looks)
      throws InterruptedException {
    Step wait =
        Step.of(
            "wait/whole",
            grounds.name(),
            "Wait for " + what,
            step -> new Vigil(lookout, wanted, Set.of()).await(step, what, patience, looks));
    var _ = Plan.of(List.of(wait)).run(grounds.audience().progress(), Diagnoser.NONE);
  }

  Wholeness wanted(Census census, int unreadyWorkers) {
    Set<String> excused =
        census
            .membersIn(GroupRole.NODE)
            .filter(it -> !it.isReady())
            .limit(unreadyWorkers)
            .map(Member::id)
            .collect(Collectors.toSet());
    return new Wholeness(
        Depth.SERVING,
        Wholeness.of(grounds.cluster(), Depth.SERVING, GroupRole.values()).groups(),
        excused);
  }

  static List<InstanceRow> rows(Census census) {
    return census.groups().stream()
        .flatMap(group -> group.members().stream().map(member -> row(group, member)))
        .toList();
  }

  private static InstanceRow row(Census.Group group, Member it) {
    return new InstanceRow(
        it.id(),
        group.name(),
        group.role().word(),
        it.zone(),
        it.type(),
        it.address(),
        it.detached() ? "Detached" : it.state(),
        it.node() == null ? "" : it.id(),
        it.isReady(),
        it.stale());
  }
}
