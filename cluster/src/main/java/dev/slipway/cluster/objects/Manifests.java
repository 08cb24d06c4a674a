package dev.slipway.cluster.objects;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Resources;
import dev.slipway.core.text.Sha256;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** The fixed part of a bundle, read from a file beside this class, for values to be set in. */
final class Manifests {
  private final List<ObjectNode> objects;

  Manifests(String file) {
    objects =
        Yaml.parseAll(Resources.text(Manifests.class, file)).stream()
            .map(ObjectNode.class::cast)
            .toList();
    for (ObjectNode object : objects) {
      object.withObject("/metadata/labels").put("app.kubernetes.io/managed-by", "slipway");
    }
  }

  /** The one object of that kind. */
  ObjectNode the(String kind) {
    return objects.stream()
        .filter(object -> Json.text(object.path("kind")).equals(kind))
        .findFirst()
        .orElseThrow();
  }

  /** Sets a workload's image and its ConfigMap's files, so that changing either rolls it out. */
  void run(String workloadKind, String image, ObjectNode files) {
    the("ConfigMap").set("data", files);
    ObjectNode pod = the(workloadKind).withObject("/spec/template");
    pod.withObject("/spec/containers/0").put("image", image);
    pod.withObject("/metadata/annotations")
        .put("slipway.dev/config-digest", Sha256.of(Json.canonical(files)));
  }

  Bundle bundle(String id, String description) {
    return new Bundle(id, description, objects);
  }
}
