package dev.slipway.fleet.bind;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.fleet.api.failure.FleetSettings;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.failover.Absences;
import dev.slipway.fleet.failover.Outlook;
import dev.slipway.fleet.failover.Shares;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Remembers since when things have been wrong. That is in memory alone: a hub that starts anew
 * counts from then, which can only delay a move.
 */
final class Vigil {
  /** It begins anew when the copy is asked for something else. */
  private record Trouble(String cluster, boolean unschedulable, long generation, int share) {}

  private final Map<Ref, Map<Trouble, Instant>> troubles = new ConcurrentHashMap<>();
  private Instant calmSince = Instant.now();
  private Set<String> doubted = Set.of();
  private Map<String, List<Condition>> judged = Map.of();

  /** One thread at a time looks at a template. */
  Outlook look(
      KubeObject template,
      Optional<Board.Entry> posted,
      Collection<Cluster> clusters,
      FleetSettings settings) {
    Instant now = Instant.now();
    Ref ref = Ref.of(template);
    Map<Trouble, Instant> before = troubles.getOrDefault(ref, Map.of());
    Map<Trouble, Instant> still = new HashMap<>();
    Map<String, Instant> unhealthy = new TreeMap<>();
    Map<String, Outlook.Stuck> stuck = new TreeMap<>();
    BindingSpec spec = posted.map(entry -> entry.workload().binding().spec()).orElse(null);
    for (Cluster cluster : clusters) {
      if (spec == null
          || !cluster.ready()
          || spec.clusters().stream().noneMatch(target -> target.name().equals(cluster.name()))) {
        continue;
      }
      int share = Shares.of(spec.clusters(), cluster.name());
      Trouble sick = new Trouble(cluster.name(), false, template.generation(), share);
      Trouble full = new Trouble(cluster.name(), true, template.generation(), share);
      Delivery delivery = posted.orElseThrow().deliveryTo(cluster.name()).orElse(null);
      if (delivery == null) {
        // A new posting has no reports yet, which says nothing either way.
        Stream.of(sick, full)
            .filter(before::containsKey)
            .forEach(trouble -> still.put(trouble, before.get(trouble)));
      } else if (isFailing(posted.orElseThrow(), cluster.name())) {
        unhealthy.put(
            cluster.name(), still.computeIfAbsent(sick, _ -> before.getOrDefault(sick, now)));
        int waiting = Math.min(unschedulable(cluster, ref), share - ready(delivery));
        if (waiting > 0) {
          stuck.put(
              cluster.name(),
              new Outlook.Stuck(
                  waiting, still.computeIfAbsent(full, _ -> before.getOrDefault(full, now))));
        }
      }
    }
    troubles.compute(ref, (_, _) -> still.isEmpty() ? null : still);
    synchronized (this) {
      judge(clusters, now);
      return new Outlook(settings, doubted, calmSince, unhealthy, stuck, now);
    }
  }

  void forget(Ref ref) {
    troubles.remove(ref);
  }

  private void judge(Collection<Cluster> clusters, Instant now) {
    Map<String, List<Condition>> conditions =
        clusters.stream()
            .filter(cluster -> !cluster.object().terminating())
            .collect(Collectors.toMap(Cluster::name, cluster -> cluster.status().conditions()));
    if (!conditions.equals(judged)) {
      Set<String> next = Absences.doubted(clusters);
      if (!next.containsAll(doubted)) {
        calmSince = now;
      }
      doubted = next;
      judged = conditions;
    }
  }

  private static boolean isFailing(Board.Entry entry, String cluster) {

    Vitals vitals = new Vitals(entry);
    return vitals.applied(List.of(cluster)) && vitals.broken(List.of(cluster));
  }

  private static int unschedulable(Cluster cluster, Ref ref) {
    return !ref.is(Resource.DEPLOYMENTS.kind())
        ? 0
        : cluster.unschedulable().stream()
            .filter(
                each ->
                    each.namespace().equals(ref.namespace())
                        && each.deployment().equals(ref.name()))
            .mapToInt(ClusterStatus.Unschedulable::pods)
            .sum();
  }

  /** Pods that an update adds beside running ones are no missing replicas. */
  private static int ready(Delivery delivery) {
    ObjectNode status = delivery.status();
    return status == null ? 0 : (int) Json.number(status.path("readyReplicas"));
  }
}
