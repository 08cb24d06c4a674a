package dev.slipway.aws.roll;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser.Cause;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.gather.Collector;
import dev.slipway.doctor.graph.Diagnosis;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.hosts.build.Standstill;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A wait for a cluster to be whole. A failed boot or launch ends it at once, and so does a pod that
 * the doctor twice finds at a standstill.
 */
public final class Vigil {
  /** A healthy start is over in about this time, and the doctor's look is a costly one. */
  private static final Duration DOCTORS_PAUSE = Duration.ofSeconds(10);

  private final Levers levers;
  private final Wholeness wanted;
  private final Set<String> gone;
  private volatile List<Finding> lastGaps = List.of();
  private volatile List<Finding> explained = List.of();
  private Set<String> suspected = Set.of();
  private long examined = System.nanoTime();
  private int passed;

  /** The instances that are gone do not count, even while AWS still lists them. */
  public Vigil(Levers levers, Wholeness wanted, Set<String> gone) {
    this.levers = levers;
    this.wanted = wanted;
    this.gone = gone;
  }

  /**
   * Returns once so many looks in a row have found nothing missing.
   *
   * @param what completes "Waiting for ..."
   */
  public void await(StepContext step, String what, Duration deadline, int looks)
      throws InterruptedException {
    try {
      step.await(new Wait(what, deadline, () -> look(looks)));
    } catch (Failure failure) {
      throw new Failure(
          Stream.of(explained, lastGaps, failure.findings())
              .flatMap(List::stream)
              .distinct()
              .toList());
    }
  }

  private Wait.Sighting look(int looks) throws InterruptedException {
    Census census = levers.look(wanted.asksTheCluster()).without(gone);
    List<Cause> gaps = wanted.gaps(census);
    List<Finding> hopeless = gaps.stream().filter(Cause::lasting).map(Cause::finding).toList();
    if (!hopeless.isEmpty()) {
      lastGaps = hopeless;
      throw new Failure(hopeless);
    }
    lastGaps = gaps.stream().map(Cause::finding).toList();
    if (gaps.isEmpty()) {
      return ++passed >= looks ? Wait.Sighting.READY : Wait.Sighting.notYet("looking once more");
    }
    passed = 0;
    Set<Ref> patients = wanted.patients(census);
    if (patients.isEmpty()) {
      explained = List.of();
    } else if (System.nanoTime() - examined > DOCTORS_PAUSE.toNanos()) {
      consult(patients);
    }
    String first =
        (explained.isEmpty() ? lastGaps : explained).getFirst().message().replaceFirst("\\.$", "");
    return Wait.Sighting.notYet(
        gaps.size() == 1 ? first : "%s (and %s more)".formatted(first, gaps.size() - 1));
  }

  private void consult(Set<Ref> patients) throws InterruptedException {
    Set<String> namespaces = new TreeSet<>(Set.of("kube-system"));
    patients.stream().map(Ref::namespace).filter(name -> !name.isEmpty()).forEach(namespaces::add);
    Evidence evidence = new Collector(levers.api()).glance(namespaces, List.of());
    examined = System.nanoTime();
    List<Diagnosis.Verdict> verdicts =
        Doctor.general().diagnose(evidence).about(patients::contains).verdicts().stream()
            .filter(verdict -> verdict.finding().isError())
            .toList();
    explained = verdicts.stream().map(Diagnosis.Verdict::finding).toList();
    // While an instance is still to come, so may be the room that a pod lacks.
    boolean settled =
        lastGaps.stream()
            .noneMatch(
                gap ->
                    gap.code().matches("group-.*|launch-.*|boot-.*|node-(missing|uninitialized)"));
    Cluster cluster = new Cluster(evidence);
    List<Finding> stuck =
        verdicts.stream()
            .filter(
                verdict ->
                    settled && verdict.lasting() && Standstill.holds(cluster, verdict.involved()))
            .map(Diagnosis.Verdict::finding)
            .toList();
    List<Finding> confirmed =
        stuck.stream().filter(it -> suspected.contains(it.subject())).toList();
    if (!confirmed.isEmpty()) {
      throw new Failure(confirmed);
    }
    suspected = stuck.stream().map(Finding::subject).collect(Collectors.toSet());
  }
}
