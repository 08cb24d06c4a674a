package dev.slipway.fleet.maintenance;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.doctor.Examination;
import dev.slipway.fleet.doctor.HubDoctor;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.client.KubeClient;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One wait for workloads. It asks the doctor about those that hold it up, and waits no more for one
 * whose cause time cannot mend.
 */
final class Inquest {
  /**
   * A copy that has just been made or restarted looks broken in ways that pass, so a cause counts
   * the second time.
   */
  private static final Duration BETWEEN_DIAGNOSES = Duration.ofSeconds(20);

  private final Way way;
  private final Map<Errands.Errand, List<Finding>> hopeless = new ConcurrentHashMap<>();
  private Set<Errands.Errand> suspected = Set.of();
  private long diagnosed = System.nanoTime();

  Inquest(Way way) {
    this.way = way;
  }

  /** Returns what was not done: by the deadline, or for a lasting cause. */
  List<String> await(Vigil vigil, String what, Function<Holdings, List<Errands.Errand>> errands)
      throws InterruptedException {
    List<String> open = vigil.until(what, hub -> look(hub, errands));
    return Stream.concat(
            hopeless.keySet().stream().map(Errands.Errand::line).sorted(), open.stream())
        .toList();
  }

  /** The doctor's findings, as grave as the one that they explain. */
  List<Finding> causesOf(Finding outcome) {
    return hopeless.values().stream()
        .flatMap(List::stream)
        .distinct()
        .map(cause -> cause.withSeverity(outcome.severity()))
        .toList();
  }

  private List<String> look(KubeClient hub, Function<Holdings, List<Errands.Errand>> errands)
      throws InterruptedException {
    Set<Ref> givenUp =
        hopeless.keySet().stream().map(Errands.Errand::workload).collect(Collectors.toSet());
    List<Errands.Errand> open = errands.apply(Holdings.read(hub).without(givenUp));
    List<Errands.Errand> unhealthy =
        open.stream().filter(errand -> !errand.unhealthyOn().isEmpty()).toList();
    if (!unhealthy.isEmpty() && System.nanoTime() - diagnosed > BETWEEN_DIAGNOSES.toNanos()) {
      diagnose(hub, unhealthy);
      diagnosed = System.nanoTime();
    }
    return open.stream().map(Errands.Errand::line).toList();
  }

  private void diagnose(KubeClient hub, List<Errands.Errand> unhealthy)
      throws InterruptedException {
    Set<String> namespaces =
        unhealthy.stream()
            .map(errand -> errand.workload().namespace())
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toSet());
    var diagnosis =
        new HubDoctor(Doctor.general())
            .diagnose(new Examination(way, namespaces).of(hub.endpoint()));
    Set<Errands.Errand> before = suspected;
    suspected = new HashSet<>();
    for (Errands.Errand errand : unhealthy) {
      Ref workload = errand.workload();
      List<Finding> lasting =
          diagnosis
              .about(
                  copy ->
                      copy.kind().split("\\.", 2)[0].equals(workload.kind())
                          && copy.namespace().equals(workload.namespace())
                          && copy.name().equals(workload.name() + " on " + errand.unhealthyOn()))
              .verdicts()
              .stream()
              .map(verdict -> verdict.inWait())
              .filter(Diagnoser.Cause::lasting)
              .map(Diagnoser.Cause::finding)
              .toList();
      if (!lasting.isEmpty() && suspected.add(errand) && before.contains(errand)) {
        hopeless.put(errand, lasting);
      }
    }
  }
}
