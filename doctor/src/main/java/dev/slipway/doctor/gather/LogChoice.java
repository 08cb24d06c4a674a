package dev.slipway.doctor.gather;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the logs that tell most, since a large cluster has far more than can be read. */
final class LogChoice {
  private static final int AILING_PER_WORKLOAD = 2;

  /** Up to so many workloads, the healthy ones of a whole cluster are read. */
  private static final int SMALL_CLUSTER = 100;

  /** One log of one container. */
  record Wanted(Container container, boolean previous) {
    Evidence.Log holding(String text) {
      Pod pod = container.pod();
      return new Evidence.Log(
          pod.namespace(), pod.object().name(), container.name(), previous, text);
    }
  }

  /** In the order in which they are read. */
  private enum Rank {
    AILING,
    SECOND_AILING,
    AILING_ELSEWHERE,
    HEALTHY,
    FURTHER_AILING,
    UNWANTED
  }

  private record Candidate(Pod pod, Rank rank) {}

  private final Cluster cluster;
  private final Set<String> interest;
  private final Set<Ref> ailing;

  private LogChoice(Cluster cluster, Set<String> interest) {
    this.cluster = cluster;
    this.interest = interest;
    ailing = cluster.pods().ailing().stream().map(Pod::ref).collect(Collectors.toSet());
  }

  /**
   * @param interest namespaces; none for all
   */
  static List<Wanted> of(Cluster cluster, Set<String> interest, Limits limits) {
    return new LogChoice(cluster, interest)
        .candidates(limits.thorough()).stream()
            .filter(candidate -> candidate.rank() != Rank.UNWANTED)
            .sorted(Comparator.comparing(Candidate::rank))
            .flatMap(candidate -> logs(candidate.pod()))
            .limit(limits.logs())
            .toList();
  }

  private List<Candidate> candidates(boolean healthyToo) {
    Map<Ref, List<Pod>> workloads = new LinkedHashMap<>();
    for (Pod pod : cluster.pods().all()) {
      if (canAnswer(pod)) {
        workloads.computeIfAbsent(cluster.topOwner(pod.object()), _ -> new ArrayList<>()).add(pod);
      }
    }
    boolean healthyWanted =
        healthyToo && (!interest.isEmpty() || workloads.size() <= SMALL_CLUSTER);
    List<Candidate> candidates = new ArrayList<>();
    workloads.forEach(
        (workload, pods) -> {
          boolean ours = interest.isEmpty() || interest.contains(workload.namespace());
          // The newest have today's template.
          pods.sort(Comparator.comparing((Pod pod) -> Times.created(pod.object())).reversed());
          List<Pod> sick = pods.stream().filter(pod -> ailing.contains(pod.ref())).toList();
          for (int place = 0; place < sick.size(); place++) {
            candidates.add(new Candidate(sick.get(place), rank(place, ours)));
          }
          pods.stream()
              .filter(pod -> ours && healthyWanted && !ailing.contains(pod.ref()))
              .findFirst()
              .ifPresent(pod -> candidates.add(new Candidate(pod, Rank.HEALTHY)));
        });
    return candidates;
  }

  private static Rank rank(int place, boolean ours) {
    if (place >= AILING_PER_WORKLOAD) {
      return ours ? Rank.FURTHER_AILING : Rank.UNWANTED;
    }
    if (!ours) {
      return Rank.AILING_ELSEWHERE;
    }
    return place == 0 ? Rank.AILING : Rank.SECOND_AILING;
  }

  /** A call to the kubelet of a node that is not ready would only hang. */
  private boolean canAnswer(Pod pod) {
    return pod.containers().stream().anyMatch(LogChoice::hasRun)
        && cluster
            .get(Ref.of(Kinds.NODE, pod.node()))
            .map(LogChoice::isReady)
            .orElseGet(() -> !cluster.knows(Kinds.NODE, ""));
  }

  private static boolean isReady(KubeObject node) {
    return Json.items(node.status().path("conditions"))
        .filter(condition -> Json.text(condition.path("type")).equals("Ready"))
        .anyMatch(condition -> Json.text(condition.path("status")).equals("True"));
  }

  private static boolean hasRun(Container container) {
    return container.running()
        || container.status().path("state").has("terminated")
        || ranBefore(container);
  }

  private static boolean ranBefore(Container container) {
    return container.status().path("lastState").has("terminated");
  }

  private static Stream<Wanted> logs(Pod pod) {
    return pod.containers().stream()
        .filter(LogChoice::hasRun)
        .flatMap(
            container ->
                // While a container waits to be restarted, its current log is its previous one.
                ranBefore(container) && container.waitingReason().isEmpty()
                    ? Stream.of(new Wanted(container, false), new Wanted(container, true))
                    : Stream.of(new Wanted(container, false)));
  }
}
