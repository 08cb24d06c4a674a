package dev.slipway.fleet.place;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.fit.NodeRules;
import dev.slipway.doctor.fit.NodeTerms;
import dev.slipway.doctor.fit.Obstacle;
import dev.slipway.fleet.api.cluster.NodePools;
import dev.slipway.fleet.api.cluster.NodePools.Nodes;
import dev.slipway.fleet.api.cluster.NodePools.Pool;
import dev.slipway.fleet.api.work.ReplicaRequirements.NodeClaim;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Which of a cluster's nodes one sort of pod may use, by their labels, names and taints. */
final class NodeFilter {
  private final Pods pods;
  private final List<String> omittedLabels;
  private final boolean claimsAnything;
  private final boolean singlesOut;
  private @Nullable NodeRules rules;

  NodeFilter(Pods pods, List<String> omittedLabels) {
    this.pods = pods;
    this.omittedLabels = omittedLabels;
    claimsAnything = pods.claim() != null;
    String text = claimsAnything ? podSpec(pods.claim(), omittedLabels).toString() : "";
    singlesOut = text.contains(NodePools.HOSTNAME) || text.contains(NodeTerms.NAME);
  }

  /** Made once needed, which for most pods on most clusters is never. */
  private NodeRules rules() {
    if (rules != null) {
      return rules;
    }
    ObjectNode spec = podSpec(pods.claim(), omittedLabels);
    // Clusters with GPUs taint those nodes, and add the toleration to each pod that requests one.
    pods.requests().keySet().stream()
        .filter(resource -> resource.contains("/"))
        .forEach(
            resource ->
                spec.withArrayProperty("tolerations")
                    .addObject()
                    .put("key", resource)
                    .put("operator", "Exists"));
    rules = new NodeRules(spec);
    return rules;
  }

  /** Judges the nodes of one pool, which is done once unless the pod tells them apart. */
  Function<Nodes, Optional<Obstacle>> within(Pool pool) {
    if (singlesOut) {
      return nodes -> rules().obstacleAt(node(pool, nodes.name(), nodes.hostname()));
    }
    Optional<Obstacle> common =
        claimsAnything || !pool.taints().isEmpty()
            ? rules().obstacleAt(node(pool, "", ""))
            : Optional.empty();
    return _ -> common;
  }

  private static KubeObject node(Pool pool, String name, String hostname) {
    ObjectNode node = Resource.NODES.blank(Key.of(name));
    ObjectNode labels =
        node.withObject("/metadata/labels")
            .put(NodePools.HOSTNAME, hostname.isEmpty() ? name : hostname);
    pool.labels().forEach(labels::put);
    node.putObject("spec").set("taints", Json.tree(pool.taints()));
    return new KubeObject(node);
  }

  /** Without what it asks of labels that are not known. */
  private static ObjectNode podSpec(@Nullable NodeClaim claim, List<String> unknown) {
    ObjectNode spec = Json.object();
    if (claim == null) {
      return spec;
    }
    ObjectNode selector = spec.putObject("nodeSelector");
    claim.nodeSelector().forEach(selector::put);
    selector.remove(unknown);
    spec.set("tolerations", Json.tree(claim.tolerations()));
    if (claim.hardNodeAffinity() == null) {
      return spec;
    }
    ObjectNode affinity = claim.hardNodeAffinity().deepCopy();
    for (JsonNode term : affinity.path("nodeSelectorTerms")) {
      boolean asked = term.valueStream().anyMatch(list -> !list.isEmpty());
      for (JsonNode list : term) {
        if (list instanceof ArrayNode requirements) {
          requirements.removeIf(each -> unknown.contains(Json.text(each.path("key"))));
        }
      }
      if (asked && term.valueStream().allMatch(JsonNode::isEmpty)) {
        return spec;
      }
    }
    spec.withObject("/affinity/nodeAffinity")
        .set("requiredDuringSchedulingIgnoredDuringExecution", affinity);
    return spec;
  }
}
