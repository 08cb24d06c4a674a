package dev.slipway.aws.addons;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.cluster.config.Taints;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Where an add-on's controller runs.
 *
 * @param nodes how many it has to choose from
 * @param taints those of the control planes, if it runs there
 */
record Placement(boolean onControlPlanes, int nodes, List<Host.Taint> taints) {
  static Placement onControlPlanes(AwsCluster cluster) {
    List<Host> hosts =
        PlannedNodes.hosts(cluster).stream().filter(host -> host.has(Role.CONTROL_PLANE)).toList();
    return new Placement(
        true,
        hosts.size(),
        hosts.stream().flatMap(host -> host.taints().stream()).distinct().toList());
  }

  /** On the workers that take any pod and are always there, or else on the control planes. */
  static Placement anywhere(AwsCluster cluster) {
    long open =
        PlannedNodes.hosts(cluster).stream()
            .filter(
                host ->
                    host.taints().stream().allMatch(it -> it.effect().equals("PreferNoSchedule")))
            .count();
    return open == 0 ? onControlPlanes(cluster) : new Placement(false, (int) open, List.of());
  }

  /** A standby is of use only on another node. */
  int replicas() {
    return Math.clamp(nodes, 1, 2);
  }

  /** Sets the keys that charts commonly have for this. */
  ObjectNode applyTo(ObjectNode section) {
    if (onControlPlanes) {
      section.putObject("nodeSelector").put(Taints.CONTROL_PLANE.key(), "");
      ArrayNode tolerations = section.putArray("tolerations");
      taints.forEach(
          taint ->
              tolerations
                  .addObject()
                  .put("key", taint.key())
                  .put("operator", "Exists")
                  .put("effect", taint.effect()));
    }
    return section;
  }
}
