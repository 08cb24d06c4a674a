package dev.slipway.fleet.render;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.template.Content;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The metadata of what is sent to members: what is taken off, and what is put on. */
public final class Manifests {
  /** The values of the conflict resolution annotation. */
  public static final String OVERWRITE = "overwrite";

  static final String ABORT = "abort";

  /** A digest of the manifest, which shows a field's removal where comparing values cannot. */
  public static final String DIGEST = "slipway.dev/digest";

  private static final List<String> MAPS = List.of("labels", "annotations");
  private static final List<String> HUB_ONLY =
      List.of("kubectl.kubernetes.io/last-applied-configuration", DIGEST);

  private Manifests() {}

  /**
   * A copy of the object without its status, and without what belongs to the server that it is on.
   */
  public static ObjectNode portable(KubeObject object) {
    ObjectNode manifest = object.copy();
    manifest.remove("status");
    ObjectNode metadata =
        manifest
            .withObjectProperty("metadata")
            .retain("name", "namespace", "labels", "annotations");
    if (metadata.path("annotations") instanceof ObjectNode annotations) {
      annotations.remove(HUB_ONLY);
    }
    return manifest;
  }

  public static boolean canBeMarked(JsonNode manifest) {
    JsonNode metadata = manifest.path("metadata");
    return metadata.isObject()
        && MAPS.stream()
            .allMatch(field -> !metadata.hasNonNull(field) || metadata.path(field).isObject());
  }

  /** Marks a manifest as the hub's and the Work's, and seals it with its digest. */
  public static void mark(
      ObjectNode manifest,
      Key work,
      Map<String, String> moreLabels,
      Map<String, String> moreAnnotations) {
    ObjectNode labels =
        manifest
            .withObjectProperty("metadata")
            .withObjectProperty("labels")
            .put(Marks.MANAGED, "true");
    ObjectNode annotations =
        manifest.withObjectProperty("metadata").withObjectProperty("annotations");
    moreLabels.forEach(labels::put);
    moreAnnotations.forEach(annotations::put);
    annotations.put(Marks.WORK_NAME, work.name()).put(Marks.WORK_NAMESPACE, work.namespace());
    annotations.put(Marks.MANAGED_LABELS, keysOf(labels)).put(Marks.MANAGED_ANNOTATIONS, "");
    annotations.put(Marks.MANAGED_ANNOTATIONS, keysOf(annotations));
    annotations.put(DIGEST, Content.digest(manifest));
  }

  /** The merge patch that takes the hub's marks off a copy, which is then the member's own. */
  public static ObjectNode unmarking(KubeObject copy) {
    ObjectNode patch = Json.object();
    ObjectNode metadata = patch.putObject("metadata").put("uid", copy.uid());
    for (String field : MAPS) {
      copy.metadata().path(field).propertyNames().stream()
          .filter(Manifests::isMark)
          .forEach(key -> metadata.withObjectProperty(field).putNull(key));
    }
    return patch;
  }

  private static boolean isMark(String key) {
    return key.equals(Marks.MANAGED) || key.equals(DIGEST) || key.contains(".karmada.io/");
  }

  private static String keysOf(ObjectNode map) {
    return String.join(",", new TreeSet<>(map.propertyNames()));
  }
}
