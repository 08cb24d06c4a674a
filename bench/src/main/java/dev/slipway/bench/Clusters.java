package dev.slipway.bench;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.fleet.api.cluster.NodePools;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Clusters as the hub reports them: some twenty API groups, and ten nodes that are partly full. */
final class Clusters {
  static final List<String> PROVIDERS = List.of("aws", "azure", "own");

  private static final int REGIONS = 5;
  private static final int NODES = 10;
  private static final int API_GROUPS = 20;

  private Clusters() {}

  /** In no order of their names, as a cache gives them. */
  static List<Cluster> of(int count) {
    Random random = new Random(1);
    List<Cluster> clusters =
        new ArrayList<>(IntStream.range(0, count).mapToObj(i -> cluster(i, random)).toList());
    Collections.shuffle(clusters, random);
    return List.copyOf(clusters);
  }

  private static Cluster cluster(int number, Random random) {
    String provider = PROVIDERS.get(number % PROVIDERS.size());
    ObjectNode cluster = FleetResources.MEMBERS.blank(Key.of("member-" + number));
    cluster.withObject("/metadata/labels").put("provider", provider).put("env", "prod");
    cluster.putObject("spec").put("provider", provider).put("region", "region-" + number % REGIONS);
    cluster.set(
        "status",
        Json.tree(
            new ClusterStatus(
                "v1.34.3",
                apis(),
                List.of(Condition.of("Ready", true, "ClusterReady", "")),
                new ClusterStatus.NodeSummary(NODES, NODES),
                room(random),
                List.of())));
    return Cluster.of(new KubeObject(cluster));
  }

  private static List<ClusterStatus.ApiEnablement> apis() {
    return IntStream.range(0, API_GROUPS)
        .mapToObj(
            i ->
                new ClusterStatus.ApiEnablement(
                    i == 3 ? "apps/v1" : "group%d.k8s.io/v1".formatted(i),
                    Stream.of("ControllerRevision", "DaemonSet", "Deployment")
                        .map(kind -> new ClusterStatus.ApiResource(kind, kind))
                        .toList()))
        .toList();
  }

  private static ClusterStatus.ResourceSummary room(Random random) {
    int[] used = random.ints(NODES, 10, 90).toArray();
    List<NodePools.Nodes> nodes =
        IntStream.range(0, NODES)
            .mapToObj(i -> new NodePools.Nodes("node" + i, "", 1, percentOfANode(100 - used[i])))
            .toList();
    NodePools.Pool pool =
        new NodePools.Pool(
            Map.of("kubernetes.io/os", "linux"), List.of(), percentOfANode(100), nodes);
    return new ClusterStatus.ResourceSummary(
            percentOfANode(100 * NODES),
            Map.of(),
            percentOfANode(IntStream.of(used).sum()),
            List.of())
        .with(new NodePools(false, List.of(), List.of(pool)));
  }

  private static Map<String, String> percentOfANode(int percent) {
    return Map.of(
        "cpu",
        320 * percent + "m",
        "memory",
        1280 * percent + "Mi",
        "pods",
        Integer.toString(percent));
  }
}
