package dev.slipway.console.rows;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterSpec;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Quantity;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A member's health and capacity. It leaves out how the member is reached, which may hold a login.
 *
 * @param message what its condition Ready says
 * @param since when that last turned; "" if it has no status yet
 * @param capacity by cpu, memory and pods, for those that its nodes offer
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record ClusterRow(
    boolean ready,
    boolean leaving,
    String message,
    String since,
    String mode,
    String version,
    List<String> place,
    List<String> labels,
    List<String> taints,
    ClusterStatus.@Nullable NodeSummary nodes,
    Map<String, Share> capacity) {

  /** In cores, bytes or pods: what pods on nodes request, what those without one do, and all. */
  public record Share(double requested, double waiting, double total) {}

  public static ClusterRow of(Cluster cluster) {
    ClusterSpec spec = cluster.spec();
    Optional<Condition> ready = Condition.find(cluster.status().conditions(), "Ready");
    return new ClusterRow(
        cluster.ready(),
        cluster.object().terminating(),
        ready.map(Condition::message).orElse("The hub has not heard from it yet."),
        ready.map(Condition::lastTransitionTime).orElse(""),
        cluster.pulls() ? "Pull" : "Push",
        cluster.status().kubernetesVersion(),
        Stream.of("provider", "region", "zone")
            .flatMap(field -> cluster.field(field).stream())
            .toList(),
        cluster.object().labels().entrySet().stream()
            .map(label -> label.getKey() + "=" + label.getValue())
            .sorted()
            .toList(),
        spec.taints().stream().map(Taint::spelled).toList(),
        cluster.status().nodeSummary(),
        capacity(cluster.status().resourceSummary()));
  }

  private static Map<String, Share> capacity(ClusterStatus.@Nullable ResourceSummary summary) {
    Map<String, Share> shares = new TreeMap<>();
    for (String resource : List.of("cpu", "memory", "pods")) {
      if (summary != null && amount(summary.allocatable(), resource) > 0) {
        shares.put(
            resource,
            new Share(
                amount(summary.allocated(), resource),
                amount(summary.allocating(), resource),
                amount(summary.allocatable(), resource)));
      }
    }
    return shares;
  }

  private static double amount(Map<String, String> quantities, String resource) {
    return Quantity.parse(quantities.getOrDefault(resource, ""))
        .map(BigDecimal::doubleValue)
        .orElse(0.0);
  }
}
