package dev.slipway.bench;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.Placement;
import dev.slipway.fleet.place.Decision;
import dev.slipway.fleet.place.Request;
import dev.slipway.fleet.place.Scheduler;
import dev.slipway.kube.object.Quantity;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One decision for a new Deployment, which has five replicas for each cluster of the fleet. */
@State(Scope.Benchmark)
public class Placing {
  private static final String DYNAMIC =
      """
      "replicaScheduling": {"weightPreference": {"dynamicWeight": "AvailableReplicas"}}""";

  @Param({"10", "100", "1000"})
  public int size;

  @Param({"duplicated", "named", "static", "static-each", "dynamic", "aggregated", "spread"})
  public String shape = "";

  private List<Cluster> clusters = List.of();
  private Request request = requestOf("", 0);

  @Setup
  public void prepare() {
    clusters = Clusters.of(size);
    request = requestOf(placement(), 5 * size);
    if (place() instanceof Decision.Unplaced unplaced) {
      throw new IllegalStateException("this would time a refusal: " + unplaced.message());
    }
  }

  @Benchmark
  public Decision place() {
    return Scheduler.place(request, clusters);
  }

  private String placement() {
    List<String> names = clusters.stream().map(Cluster::name).toList();
    return switch (shape) {
      case "duplicated" -> "";
      case "named" -> "\"clusterAffinity\": " + Json.tree(Map.of("clusterNames", names));
      case "static" ->
          weights(
              Clusters.PROVIDERS.stream()
                  .map(
                      each ->
                          Map.of("labelSelector", Map.of("matchLabels", Map.of("provider", each))))
                  .toList());
      case "static-each" ->
          weights(names.stream().map(each -> Map.of("clusterNames", List.of(each))).toList());
      case "dynamic" -> DYNAMIC;
      case "aggregated" -> "\"replicaScheduling\": {\"replicaDivisionPreference\": \"Aggregated\"}";
      case "spread" ->
          DYNAMIC
              + """
          , "spreadConstraints": [{"spreadByField": "region", "minGroups": 2, "maxGroups": 3},
                                  {"spreadByField": "cluster", "minGroups": 4, "maxGroups": %d}]
          """
                  .formatted(size / 2);
      default -> throw new IllegalArgumentException("there is no shape " + shape);
    };
  }

  private static String weights(List<?> targets) {
    var list =
        IntStream.range(0, targets.size())
            .mapToObj(i -> Map.of("targetCluster", targets.get(i), "weight", 1 + i % 7))
            .toList();
    return "\"replicaScheduling\": {\"weightPreference\": {\"staticWeightList\": %s}}"
        .formatted(Json.tree(list));
  }

  private static Request requestOf(String placement, int replicas) {
    return new Request(
        "uid",
        Resource.DEPLOYMENTS.kind(),
        OptionalInt.of(replicas),
        Quantity.amounts(Map.of("cpu", "250m", "memory", "512Mi")),
        Json.read(Json.parse("{" + placement + "}"), Placement.class),
        List.of(),
        "",
        Set.of(),
        false);
  }
}
