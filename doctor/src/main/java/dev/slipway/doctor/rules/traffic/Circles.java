package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds workloads that cannot become ready because each waits for the next one's Service. */
final class Circles implements Rule {
  private static final int LONGEST = 8;

  @Override
  public void examine(Cluster cluster, Notes notes) {
    Directory directory = Directory.of(cluster);
    Map<Ref, Map<Ref, FailedCall>> waits = new TreeMap<>();
    Map<Ref, List<Ref>> waiters = new HashMap<>();
    for (FailedCall call : FailedCalls.in(cluster)) {
      if (!call.pod().ready()
          && !call.pod().finished()
          && (call.named() || call.container().init())) {
        waiters.computeIfAbsent(call.client(), _ -> new ArrayList<>()).add(call.pod().ref());
        call.service()
            .filter(
                service ->
                    !Directory.isHeadless(service)
                        && !Json.isTrue(service.spec().path("publishNotReadyAddresses")))
            .filter(service -> Backends.areMissing(cluster, service))
            .flatMap(service -> directory.behind(service).stream().findFirst())
            .map(pod -> cluster.topOwner(pod.object()))
            .filter(server -> call.container().init() || !server.equals(call.client()))
            .ifPresent(
                server ->
                    waits
                        .computeIfAbsent(call.client(), _ -> new TreeMap<>())
                        .putIfAbsent(server, call));
      }
    }
    Set<Ref> told = new HashSet<>();
    for (Ref start : waits.keySet()) {
      List<FailedCall> circle =
          told.contains(start) ? List.of() : wayBack(waits, start, start, new HashSet<>(), 0);
      if (!circle.isEmpty()) {
        circle.forEach(call -> told.add(call.client()));
        notes.cause(
            cause(circle)
                .explains(
                    circle.stream()
                        .flatMap(call -> waiters.getOrDefault(call.client(), List.of()).stream())
                        .toList()));
      }
    }
  }

  private static List<FailedCall> wayBack(
      Map<Ref, Map<Ref, FailedCall>> waits, Ref start, Ref here, Set<Ref> seen, int depth) {
    if (depth == LONGEST || !seen.add(here)) {
      return List.of();
    }
    for (Map.Entry<Ref, FailedCall> step : waits.getOrDefault(here, Map.of()).entrySet()) {
      boolean home = step.getKey().equals(start);
      List<FailedCall> rest =
          home ? List.of() : wayBack(waits, start, step.getKey(), seen, depth + 1);
      if (home || !rest.isEmpty()) {
        return Stream.concat(Stream.of(step.getValue()), rest.stream()).toList();
      }
    }
    return List.of();
  }

  private static Cause cause(List<FailedCall> circle) {
    List<String> steps =
        circle.stream()
            .map(
                call ->
                    "%s waits in its %s for %s"
                        .formatted(
                            call.client(), call.container(), Ref.of(call.service().orElseThrow())))
            .toList();
    Ref first = circle.getFirst().client();
    Cause cause =
        Cause.of(
            "circular-wait",
            first,
            "%s. A Service has no endpoints until its pods are ready, so %s: a circular dependency, or deadlock."
                .formatted(
                    Prose.list(steps),
                    circle.size() == 1 ? "it waits for itself" : "they wait for each other"),
            "Let one of them start without the wait, for instance with `kubectl edit %s`."
                .formatted(first.arguments()));
    // Programs may only mention each other while they start; init containers truly block.
    return circle.stream().allMatch(call -> call.container().init()) ? cause : cause.passing();
  }
}
