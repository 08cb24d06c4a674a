package dev.slipway.fleet.template;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Sha256;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tells a change to an object from what merely moves around it. */
public final class Content {
  private Content() {}

  /** Whether the two are alike in all but status and resource version. */
  public static boolean same(KubeObject first, KubeObject second) {
    return withoutStatus(first).equals(withoutStatus(second));
  }

  /** Changes when a user edits the object: status, and the hub's own marks, do not count. */
  public static String editDigest(KubeObject object) {
    return digest(editable(object));
  }

  /** Whether the two would differ in their {@link #editDigest}. */
  static boolean isEdited(KubeObject before, KubeObject after) {
    return !editable(before).equals(editable(after));
  }

  private static ObjectNode editable(KubeObject object) {
    ObjectNode edited = withoutStatus(object);
    edited.remove("apiVersion");
    ObjectNode metadata = edited.putObject("metadata");
    for (String field : List.of("labels", "annotations")) {
      ObjectNode users = metadata.putObject(field);
      Json.stringMap(object.metadata().path(field))
          .forEach(
              (key, value) -> {
                if (!isHubs(key)) {
                  users.put(key, value);
                }
              });
    }
    return edited;
  }

  /** Whether a label or annotation of this key is a mark of the hub's, or a word to it. */
  public static boolean isHubs(String key) {
    return key.contains(".karmada.io/") || key.startsWith("slipway.dev/");
  }

  /** A short digest that does not depend on the order of keys. */
  public static String digest(JsonNode tree) {
    return Sha256.of(Json.canonical(tree)).substring(0, 32);
  }

  /** A shallow copy, so only its top level and its metadata may be changed. */
  private static ObjectNode withoutStatus(KubeObject object) {
    ObjectNode copy = Json.object().setAll(object.json());
    copy.remove("status");
    ObjectNode metadata = copy.putObject("metadata");
    object.metadata().properties().forEach(entry -> metadata.set(entry.getKey(), entry.getValue()));
    metadata.remove(List.of("resourceVersion", "managedFields"));
    return copy;
  }
}
