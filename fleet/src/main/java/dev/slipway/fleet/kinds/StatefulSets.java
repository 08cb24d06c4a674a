package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** StatefulSets, which may be meant to keep some pods on an old revision. */
final class StatefulSets extends ScalableWorkloads {
  StatefulSets() {
    super(
        new Counters(
            List.of("replicas", "availableReplicas"),
            List.of("readyReplicas", "currentReplicas", "updatedReplicas")));
  }

  @Override
  boolean serves(JsonNode spec, JsonNode status) {
    return count(status, "availableReplicas") >= desired(spec)
        && count(status, "updatedReplicas") >= toUpdate(spec);
  }

  @Override
  boolean looksRolledOut(JsonNode spec, JsonNode status) {
    // Without these settings kubectl compares revisions, of which a template has none.
    boolean updated =
        spec.path("updateStrategy").hasNonNull("rollingUpdate")
            ? count(status, "updatedReplicas") >= toUpdate(spec)
            : onDelete(spec)
                || status.path("updateRevision").equals(status.path("currentRevision"));
    return updated && count(status, "readyReplicas") >= desired(spec);
  }

  private static long toUpdate(JsonNode spec) {
    return onDelete(spec)
        ? 0
        : desired(spec) - Json.number(spec.at("/updateStrategy/rollingUpdate/partition"));
  }

  /** A claim template takes the place of a volume of its name. */
  @Override
  public List<Dependency> dependencies(KubeObject template) {
    JsonNode podSpec = template.spec().at("/template/spec").deepCopy();
    for (JsonNode claim : template.spec().path("volumeClaimTemplates")) {
      Trees.removeItems(
          podSpec, "volumes", volume -> volume.path("name").equals(claim.at("/metadata/name")));
    }
    return PodReferences.of(podSpec, template.namespace());
  }
}
