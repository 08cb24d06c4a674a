package dev.slipway.doctor.fit;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The nodes that a pod asks for, by name and by labels. */
final class NodeChoice implements Filter {
  private final String name;
  private final NodeTerms selector;
  private final NodeTerms affinity;

  NodeChoice(JsonNode podSpec) {
    name = Json.text(podSpec.path("nodeName"));
    selector = NodeTerms.ofLabels(Stream.of(Selector.ofLabels(podSpec.path("nodeSelector"))));
    affinity = NodeTerms.of(podSpec.at("/affinity/nodeAffinity/" + PodTerm.REQUIRED));
  }

  @Override
  public List<Obstacle> at(KubeObject node) {
    if (!name.isEmpty() && !name.equals(node.name())) {
      return List.of(new Obstacle.NotNamed(List.of(name)));
    }
    List<Obstacle> found = new ArrayList<>();
    selector
        .unmetBy(node)
        .forEach(unmet -> found.add(new Obstacle.Unmatched("nodeSelector", unmet)));
    for (Selector.Requirement unmet : affinity.unmetBy(node)) {
      found.add(
          unmet.key().equals(NodeTerms.NAME) && unmet.operator().equals("In")
              ? new Obstacle.NotNamed(unmet.values())
              : new Obstacle.Unmatched("required nodeAffinity", unmet));
    }
    return found;
  }
}
