package dev.slipway.localfleet;

import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Wait.Sighting;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.simulator.Simulator;
import java.util.List;

/** What {@code up} waits for, judged from objects. */
final class Sightings {
  private Sightings() {}

  /** Whether all simulated nodes can take pods. One that the user has cordoned counts too. */
  static Sighting ofNodes(List<KubeObject> nodes) {
    long ready = nodes.stream().filter(Sightings::usable).count();
    return new Sighting(
        ready >= Simulator.NODES, "%d of %d are Ready".formatted(ready, Simulator.NODES));
  }

  /** Whether the hub would place work on the cluster, and knows of so many Ready nodes in it. */
  static Sighting ofCluster(Cluster cluster, int nodes) {
    if (!cluster.ready()) {
      return Sighting.notYet(whyNotReady(cluster));
    }
    if (cluster.spec().taints().stream().anyMatch(it -> it.key().equals(Marks.NOT_READY_TAINT))) {
      return Sighting.notYet("it is still tainted as not ready");
    }
    if (cluster.status().apiEnablements().isEmpty()) {
      return Sighting.notYet("its APIs are not listed yet");
    }
    ClusterStatus.NodeSummary summary = cluster.status().nodeSummary();
    ClusterStatus.ResourceSummary resources = cluster.status().resourceSummary();
    boolean measured =
        summary != null
            && summary.readyNum() >= nodes
            && resources != null
            && resources.allocatable().containsKey("cpu");
    return nodes == 0 || measured
        ? Sighting.READY
        : Sighting.notYet("its capacity is not known yet");
  }

  static String whyNotReady(Cluster cluster) {
    return Condition.find(cluster.status().conditions(), "Ready")
        .map(Condition::message)
        .orElse("the hub has not reached it yet");
  }

  private static boolean usable(KubeObject node) {
    return Condition.find(node, "Ready").filter(Condition::holds).isPresent()
        && Json.items(node.spec().path("taints"))
            .map(taint -> Json.text(taint.path("key")))
            .noneMatch(key -> key.matches("node\\.kubernetes\\.io/(not-ready|unreachable)"));
  }
}
