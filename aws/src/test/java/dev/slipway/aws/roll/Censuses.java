package dev.slipway.aws.roll;

import dev.slipway.aws.addons.Cases;
import dev.slipway.aws.boot.BootReport;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.EtcdMember;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Made-up clusters of three control planes and a group of workers. */
final class Censuses {
  private static final AwsCluster ONE = Cases.cluster();

  private Censuses() {}

  /**
   * An instance, by a word such as {@code w1:stale,unready}. Ids that begin with "c" are control
   * planes.
   */
  static Member member(String word) {
    String id = word.split(":")[0];
    ObjectNode node = Resource.NODES.blank(Key.of(id));
    node.withArray("/status/conditions")
        .add(Json.tree(Condition.of("Ready", !word.contains("unready"), "", "")));
    if (word.contains("cordoned")) {
      node.withObject("/metadata/annotations").put("slipway.dev/cordoned", "v1");
      node.withObject("/spec").put("unschedulable", true);
    }
    if (word.contains("noetcd")) {
      node.withObject("/metadata/annotations").put(Member.ETCD, "unhealthy");
    }
    boolean failed = word.contains("failed");
    return new Member(
        id,
        "zone",
        "type",
        "address",
        "InService",
        word.contains("detached"),
        word.contains("stale") ? List.of("its image changes") : List.of(),
        new BootReport(
            "boot",
            failed ? BootReport.State.FAILED : BootReport.State.UP,
            "kubelet",
            "Start",
            List.of("No space")),
        failed ? null : new KubeObject(node));
  }

  static Census of(String... words) {
    InstanceGroup server = ONE.groupsIn(GroupRole.CONTROL_PLANE).getFirst();
    List<Census.Group> groups = new ArrayList<>();
    List<KubeObject> pods = new ArrayList<>();
    List<Member> workers = new ArrayList<>();
    for (Member member : Stream.of(words).map(Censuses::member).toList()) {
      if (member.id().startsWith("c")) {
        groups.add(
            new Census.Group(
                named(server, "group-" + member.id()), true, 1, List.of(member), Optional.empty()));
        Stream.of("kube-apiserver", "kube-controller-manager", "kube-scheduler")
            .forEach(name -> pods.add(pod(name + "-" + member.id(), member.id(), true)));
      } else {
        workers.add(member);
      }
    }
    List<EtcdMember> etcd = Collections.nCopies(groups.size(), ONE.etcdMembers().getFirst());
    int desired = (int) workers.stream().filter(member -> !member.detached()).count();
    groups.addFirst(
        new Census.Group(
            named(ONE.groupsIn(GroupRole.NODE).getFirst(), "a-workers"),
            true,
            desired,
            workers,
            Optional.empty()));
    AwsCluster cluster =
        new AwsCluster(
            ONE.name(),
            ONE.region(),
            "",
            ONE.vpc(),
            ONE.access(),
            ONE.api(),
            null,
            ONE.iam(),
            null,
            etcd,
            1,
            ONE.addons(),
            Map.of(),
            groups.stream().map(Census.Group::spec).toList(),
            ONE.settings(),
            ONE.origins());
    return new Census(cluster, groups, pods, "");
  }

  static KubeObject pod(String name, String node, boolean ready) {
    ObjectNode pod = Resource.PODS.blank(new Key("kube-system", name));
    pod.withObject("/spec").put("nodeName", node);
    pod.withArray("/status/conditions")
        .add(Json.tree(Condition.of("Ready", ready, "", "")))
        .add(
            Json.tree(
                Condition.of("PodScheduled", !node.isEmpty(), "", "0/2 nodes are available")));
    return new KubeObject(pod);
  }

  private static InstanceGroup named(InstanceGroup it, String name) {
    return new InstanceGroup(
        name,
        it.role(),
        it.subnets(),
        it.machine(),
        it.scaling(),
        it.node(),
        it.rollingUpdate(),
        it.tags(),
        it.origins());
  }
}
