package dev.slipway.hosting.host;

import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Step;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.gather.Collector;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Diagnosis;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Asks the doctor why a part of the hub is not ready. A step's id begins with its part's label. */
final class HostDoctor implements Diagnoser {
  /** A healthy start needs no explaining, nor the load of it. */
  private static final Duration PAUSE = Duration.ofSeconds(8);

  /** A cause ends a wait only on so many looks in a row: the step may be replacing its victim. */
  private static final int PROOF = 3;

  private final Host host;
  private final Map<String, Integer> sightings = new HashMap<>();
  private String step = "";
  private long looked;
  private List<Cause> causes = List.of();

  HostDoctor(Host host) {
    this.host = host;
  }

  @Override
  public synchronized List<Cause> diagnose(Step waiting) throws InterruptedException {
    if (!waiting.id().equals(step)) {
      step = waiting.id();
      looked = System.nanoTime();
      sightings.clear();
      causes = List.of();
    }
    if (System.nanoTime() - looked >= PAUSE.toNanos()) {
      causes = look();
      looked = System.nanoTime();
    }
    return causes;
  }

  private List<Cause> look() throws InterruptedException {
    String name = "hub-" + step.split("/", 2)[0];
    List<Diagnosis.Verdict> verdicts =
        Doctor.general()
            .diagnose(
                new Collector(host.client())
                    .glance(Set.of(host.namespace(), "kube-system"), List.of()))
            // The Service of a part that is yet to start has no pods, and rightly so.
            .about(
                ref ->
                    ref.namespace().equals(host.namespace())
                        && ref.is(Resource.SERVICES) == step.endsWith("/address")
                        && (ref.name().equals(name) || ref.name().startsWith(name + "-")))
            .verdicts()
            .stream()
            // An API server refuses its probe until it has made its own roles.
            .filter(verdict -> !verdict.finding().code().equals("probe-unauthorized"))
            .toList();
    Set<String> present =
        verdicts.stream()
            .filter(Diagnosis.Verdict::lasting)
            .map(HostDoctor::identity)
            .collect(Collectors.toSet());
    sightings.keySet().retainAll(present);
    present.forEach(identity -> sightings.merge(identity, 1, Integer::sum));
    return verdicts.stream()
        .map(
            it ->
                sightings.getOrDefault(identity(it), 0) >= PROOF
                        && !step.endsWith("/address")
                        && !step.endsWith("/stop")
                    ? it.inWait()
                    : Cause.passing(it.finding()))
        .toList();
  }

  private static String identity(Diagnosis.Verdict verdict) {
    return verdict.finding().code() + " " + verdict.finding().subject();
  }
}
