package dev.slipway.doctor.fit;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A node's taint. */
public record Taint(String key, String value, String effect) {
  static final Taint CORDON = new Taint("node.kubernetes.io/unschedulable", "", "NoSchedule");

  /** Those of the node that keep this pod off it. */
  static List<Taint> barring(KubeObject node, JsonNode podSpec) {
    return Json.items(node.spec().path("taints"))
        .map(
            it ->
                new Taint(
                    Json.text(it.path("key")),
                    Json.text(it.path("value")),
                    Json.text(it.path("effect"))))
        .filter(taint -> !taint.effect.equals("PreferNoSchedule") && !taint.isToleratedBy(podSpec))
        .toList();
  }

  boolean isToleratedBy(JsonNode podSpec) {
    return Json.items(podSpec.path("tolerations")).anyMatch(this::matches);
  }

  private boolean matches(JsonNode toleration) {
    return List.of("", effect).contains(Json.text(toleration.path("effect")))
        && List.of("", key).contains(Json.text(toleration.path("key")))
        && (Json.text(toleration.path("operator")).equals("Exists")
            || Json.text(toleration.path("value")).equals(value));
  }

  /** Whether Kubernetes itself sets it, for as long as the node is unwell or starting. */
  public boolean tellsOfHealth() {
    return (key.startsWith("node.kubernetes.io/") && !key.equals(CORDON.key))
        || key.startsWith("node.cloudprovider.kubernetes.io/")
        || key.endsWith("/agent-not-ready")
        || key.equals("karpenter.sh/unregistered");
  }

  /** The toleration for just this taint, in YAML. */
  public String toleration() {
    return "{key: %s, %s, effect: %s}"
        .formatted(key, value.isEmpty() ? "operator: Exists" : "value: \"" + value + "\"", effect);
  }

  @Override
  public String toString() {
    return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
  }
}
