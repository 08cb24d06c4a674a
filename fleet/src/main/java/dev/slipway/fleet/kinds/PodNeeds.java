package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.ReplicaRequirements;
import dev.slipway.kube.object.PodRequests;
import dev.slipway.kube.object.Quantity;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What placement must know about a pod. */
final class PodNeeds {
  private PodNeeds() {}

  static Optional<ReplicaRequirements> of(JsonNode podSpec, String namespace) {
    Map<String, String> requests = Quantity.format(PodRequests.of(podSpec));
    ObjectNode nodes = Trees.pick(podSpec, "nodeSelector", "tolerations");
    if (podSpec.at("/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution")
        instanceof ObjectNode required) {
      nodes.set("hardNodeAffinity", required.deepCopy());
    }
    boolean anyNode = Trees.isEmpty(nodes);
    if (requests.isEmpty() && anyNode) {
      return Optional.empty();
    }
    return Optional.of(
        new ReplicaRequirements(
            requests,
            anyNode ? null : Json.read(nodes, ReplicaRequirements.NodeClaim.class),
            namespace,
            Json.text(podSpec.path("priorityClassName"))));
  }
}
