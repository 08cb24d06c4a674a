package dev.slipway.aws.addons;

import dev.slipway.aws.boot.Boot;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Names;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.cluster.config.Taints;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import dev.slipway.hosts.fixtures.PlannedPods;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The nodes that a cluster has at its smallest. */
public final class PlannedNodes {
  /** No add-on tells more nodes of one group from this many. */
  private static final int MOST_A_GROUP = 20;

  private PlannedNodes() {}

  /** The cluster's settings, with a host for each of those nodes. The hosts have no address. */
  public static ClusterSpec in(AwsCluster cluster, ClusterSpec settings) {
    return new ClusterSpec(
        settings.name(),
        hosts(cluster),
        Boot.endpoint(cluster),
        settings.kubernetes(),
        settings.etcd(),
        settings.network(),
        settings.registry(),
        settings.dns(),
        settings.setup(),
        settings.origins());
  }

  public static List<KubeObject> of(AwsCluster cluster) {
    return PlannedPods.nodes(in(cluster, cluster.settings()));
  }

  static List<Host> hosts(AwsCluster cluster) {
    return cluster.groups().stream()
        .filter(group -> group.role() != GroupRole.BASTION)
        .flatMap(
            group ->
                IntStream.range(0, Math.min(group.scaling().min(), MOST_A_GROUP))
                    .mapToObj(index -> host(cluster, group, index)))
        .toList();
  }

  private static Host host(AwsCluster cluster, InstanceGroup group, int index) {
    Map<String, String> labels = new TreeMap<>(group.node().labels());
    List<Subnet> subnets = cluster.subnetsOf(group);
    if (!subnets.isEmpty()) {
      labels.put("topology.kubernetes.io/zone", subnets.get(index % subnets.size()).zone());
    }
    labels.put("topology.kubernetes.io/region", cluster.region());
    labels.put("node.kubernetes.io/instance-type", group.machine().type());
    labels.put(Names.GROUP_TAG, group.name());
    boolean worker = group.role() == GroupRole.NODE;
    if (worker) {
      labels.put("node-role.kubernetes.io/node", "");
    }
    return new Host(
        group.name() + "-" + (index + 1),
        "",
        "",
        group.machine().arch(),
        Set.of(worker ? Role.WORKER : Role.CONTROL_PLANE),
        Set.of(group.name()),
        labels,
        worker
            ? group.node().taints()
            : Stream.concat(Stream.of(Taints.CONTROL_PLANE), group.node().taints().stream())
                .toList());
  }
}
