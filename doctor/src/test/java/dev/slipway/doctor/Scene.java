package dev.slipway.doctor;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Severity;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Made-up evidence, for what the lab cannot show. It is taken at {@link #NOW}, and every kind
 * counts as read in full unless it is {@link #hiding hidden}.
 */
public final class Scene {
  public static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");

  private final Map<String, List<ObjectNode>> objects = new TreeMap<>();
  private final List<Evidence.Log> logs = new ArrayList<>();

  /** From YAML documents. */
  public static Scene of(String yaml) {
    Scene scene = new Scene();
    Kinds.ALL.forEach(kind -> scene.objects.put(Ref.kindOf(kind.kind()), new ArrayList<>()));
    return scene.and(yaml);
  }

  public Scene and(String yaml) {
    for (JsonNode document : Yaml.parseAll(yaml)) {
      ObjectNode object = document.asObject();
      objects
          .computeIfAbsent(Ref.of(new KubeObject(object)).kind(), _ -> new ArrayList<>())
          .add(object);
    }
    return this;
  }

  public Scene hiding(Resource kind) {
    objects.remove(Ref.kindOf(kind.kind()));
    return this;
  }

  public Scene log(String namespace, String pod, String container, String text) {
    logs.add(new Evidence.Log(namespace, pod, container, false, text));
    return this;
  }

  public Evidence evidence() {
    return Evidence.at(NOW)
        .withLogs(logs)
        .withListings(
            objects.entrySet().stream()
                .map(kind -> new Evidence.Listing(kind.getKey(), "", true, kind.getValue()))
                .toList());
  }

  /** The errors and warnings that all general rules give. */
  public List<Finding> alarms() {
    return Doctor.general().diagnose(evidence()).findings().stream()
        .filter(finding -> finding.severity() != Severity.INFO)
        .toList();
  }
}
