package dev.slipway.doctor.rules.nodes;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Node;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.Condition;
import java.util.List;

/** Nodes that run short of something, and so evict pods and refuse new ones. */
final class NodePressure implements Rule {
  private record Shortage(String condition, String what, String remedy) {}

  private static final List<Shortage> SHORTAGES =
      List.of(
          new Shortage(
              "DiskPressure",
              "disk space or inodes",
              "Free or add space under /var/lib/kubelet, /var/lib/containerd and /var/log; `df -h` and `df -i` show which"),
          new Shortage(
              "MemoryPressure",
              "memory",
              "Give the largest pods memory requests and limits that match their use, or add memory"),
          new Shortage(
              "PIDPressure",
              "process ids",
              "Find the pod that keeps forking, and set the kubelet's podPidsLimit"));

  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (Node node : Node.all(cluster)) {
      for (Shortage shortage : SHORTAGES) {
        if (Condition.find(node.object(), shortage.condition())
            .filter(Condition::holds)
            .isPresent()) {
          notes.symptom(
              Symptom.waiting(node.ref(), Symptom.PATIENCE, "has " + shortage.condition()));
          notes.cause(cause(cluster, node, shortage));
        }
      }
    }
  }

  private static Cause cause(Cluster cluster, Node node, Shortage shortage) {
    List<Ref> evicted =
        cluster.pods().on(node.name()).stream()
            .filter(pod -> Json.text(pod.object().status().path("reason")).equals("Evicted"))
            .map(Pod::ref)
            .toList();
    return Cause.of(
            "node-pressure",
            node.ref(),
            "Node %s is short of %s (%s), so its kubelet evicts pods and the node takes no new ones."
                .formatted(node.name(), shortage.what(), shortage.condition()),
            shortage.remedy() + " on " + node.name() + ".")
        .about(shortage.condition())
        .explains(node.ref())
        .explains(evicted)
        .lastResort()
        .passing();
  }
}
