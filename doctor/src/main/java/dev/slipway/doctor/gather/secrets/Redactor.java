package dev.slipway.doctor.gather.secrets;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.gather.secrets.Names.Secrecy;
import dev.slipway.kube.object.KubeObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Takes the secrets out of a cluster's objects, in two passes, since a Secret's value may turn up
 * in an object that was read before it. It replaces an object's own fields, and never changes the
 * trees below them, which objects may share.
 */
public final class Redactor {
  private static final int LONGEST_SETTING = 32 << 10;
  private static final Set<String> LABELS =
      Set.of("labels", "matchLabels", "selector", "nodeSelector");

  private final Scrubber scrubber = new Scrubber();
  private final Map<String, Secrecy> fields = new HashMap<>();
  private final Map<String, Secrecy> variables = new HashMap<>();

  /** Pods repeat most of their text. */
  private final Map<String, String> scrubbed = new HashMap<>();

  /** The first pass, for each object as it arrives. Safe for many threads. */
  public void admit(ObjectNode object) {
    KubeObject view = new KubeObject(object);
    if (isSecret(object)) {
      synchronized (scrubber) {
        SecretValues.empty(object, scrubber);
      }
    } else if (view.kind().name().equals("ConfigMap")) {
      // Helm can keep its releases here, with their Secrets packed inside.
      boolean release = view.label("owner").equals("helm") || view.label("OWNER").equals("TILLER");
      shorten(object, "data", release ? 0 : LONGEST_SETTING);
      shorten(object, "binaryData", 0);
    }
  }

  /** The second pass, once all have been admitted. */
  public void redact(List<ObjectNode> objects) {
    objects.forEach(object -> scrubber.spare(new KubeObject(object).name()));
    for (ObjectNode object : objects) {
      for (String field : List.copyOf(object.propertyNames())) {
        if (!(field.equals("data") && isSecret(object))) {
          object.set(field, clean(field, object.path(field), secrecy("", object, field)));
        }
      }
    }
    scrubbed.clear();
  }

  /** Knows the values of the Secrets that were admitted. */
  public Scrubber scrubber() {
    return scrubber;
  }

  private static boolean isSecret(ObjectNode object) {
    return Json.text(object.path("kind")).equals("Secret");
  }

  /** Cuts at the end of a line, so that no half of a secret is left that could not be told. */
  private static void shorten(ObjectNode object, String field, int longest) {
    if (object.path(field).valueStream().anyMatch(value -> Json.text(value).length() > longest)) {
      Map<String, String> values = Json.stringMap(object.path(field));
      ObjectNode kept = object.putObject(field);
      values.forEach(
          (key, value) ->
              kept.put(
                  key,
                  value.length() <= longest
                      ? value
                      : value.substring(0, value.lastIndexOf('\n', longest - 1) + 1)));
    }
  }

  /** The same node if it holds no secret, and else a copy. */
  private JsonNode clean(String field, JsonNode node, Secrecy secrecy) {
    if (node instanceof ObjectNode object) {
      return cleanObject(field, object);
    }
    if (node instanceof ArrayNode array) {
      return cleanArray(field, array, secrecy);
    }
    if (node.isNumber() && secrecy == Secrecy.CERTAIN) {
      return StringNode.valueOf(Scrubber.HIDDEN);
    }
    String text = Json.text(node);
    String safe =
        Names.hides(secrecy, text)
            ? Scrubber.HIDDEN
            : scrubbed.computeIfAbsent(text, scrubber::scrub);
    return safe.equals(text) ? node : StringNode.valueOf(safe);
  }

  private JsonNode cleanObject(String field, ObjectNode object) {
    ObjectNode copy = null;
    for (Map.Entry<String, JsonNode> entry : object.properties()) {
      String key = entry.getKey();
      // A custom resource may carry whole manifests, as a hub's Work does.
      JsonNode safe =
          (key.equals("data") || key.equals("stringData")) && isSecret(object)
              ? keysOf(entry.getValue())
              : clean(key, entry.getValue(), secrecy(field, object, key));
      if (!safe.equals(entry.getValue())) {
        copy = copy == null ? Json.object().setAll(object) : copy;
        copy.set(key, safe);
      }
    }
    return copy == null ? object : copy;
  }

  private static ObjectNode keysOf(JsonNode values) {
    ObjectNode keys = Json.object();
    values.propertyNames().forEach(key -> keys.put(key, ""));
    return keys;
  }

  private Secrecy secrecy(String field, ObjectNode object, String key) {
    if (LABELS.contains(field)) {
      return Secrecy.NONE;
    }
    // As in an environment variable or an HTTP header.
    if (key.equals("value") && object.has("name")) {
      return variables.computeIfAbsent(Json.text(object.path("name")), Names::secrecy);
    }
    return field.equals("data")
        ? variables.computeIfAbsent(key, Names::secrecy)
        : fields.computeIfAbsent(key, Names::secrecyOfField);
  }

  private JsonNode cleanArray(String field, ArrayNode array, Secrecy secrecy) {
    ArrayNode copy = null;
    for (int i = 0; i < array.size(); i++) {
      JsonNode item = array.path(i);
      boolean flagged = isFlag(array.path(i - 1)) && !Json.text(item).startsWith("-");
      JsonNode safe =
          clean(
              field, item, flagged ? Names.secrecyOfField(Json.text(array.path(i - 1))) : secrecy);
      if (!safe.equals(item)) {
        copy = copy == null ? Json.array().addAll(array) : copy;
        copy.set(i, safe);
      }
    }
    return copy == null ? array : copy;
  }

  private static boolean isFlag(JsonNode argument) {
    return Json.text(argument).startsWith("-") && !Json.text(argument).contains("=");
  }
}
