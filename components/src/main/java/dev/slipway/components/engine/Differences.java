package dev.slipway.components.engine;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Tells which objects and fields a change touches, without showing a secret. */
final class Differences {
  private static final int MOST_FIELDS = 8;
  private static final int LONGEST_VALUE = 80;

  private final Mask mask;
  private final List<String> fields = new ArrayList<>();

  private Differences(Mask mask) {
    this.mask = mask;
  }

  static List<String> created(List<KubeObject> objects) {
    return objects.stream().map(object -> "+ " + Ref.of(object)).toList();
  }

  static List<String> removed(List<KubeObject> objects) {
    return objects.stream()
        .map(
            object ->
                Lifetimes.isKept(object)
                    ? "= " + Ref.of(object) + " is kept"
                    : "- " + Ref.of(object))
        .toList();
  }

  static List<String> between(List<KubeObject> before, List<KubeObject> after, Mask mask) {
    Map<Ref, KubeObject> old = new LinkedHashMap<>();
    before.forEach(object -> old.put(Ref.of(object), object));
    List<String> lines = new ArrayList<>();
    for (KubeObject object : after) {
      Ref ref = Ref.of(object);
      KubeObject was = old.remove(ref);
      if (was == null) {
        lines.add("+ " + ref);
        continue;
      }
      Differences differences = new Differences(mask);
      differences.compare("", was.json(), object.json(), ref.is(Kinds.SECRET));
      List<String> fields = differences.fields;
      fields.stream().limit(MOST_FIELDS).forEach(field -> lines.add("~ " + ref + ": " + field));
      if (fields.size() > MOST_FIELDS) {
        lines.add("~ " + ref + ": and " + Prose.count(fields.size() - MOST_FIELDS, "more field"));
      }
    }
    lines.addAll(removed(List.copyOf(old.values())));
    return lines;
  }

  private void compare(String path, JsonNode before, JsonNode after, boolean secret) {
    if (Json.same(before, after)) {
      return;
    }
    if (!before.isContainer() && !after.isContainer()) {
      fields.add(path + ": " + show(before, secret) + " -> " + show(after, secret));
      return;
    }
    Map<String, JsonNode> old = parts(before);
    Map<String, JsonNode> fresh = parts(after);
    Set<String> names = new LinkedHashSet<>(fresh.keySet());
    names.addAll(old.keySet());
    for (String name : names) {
      JsonNode was = old.getOrDefault(name, MissingNode.getInstance());
      JsonNode is = fresh.getOrDefault(name, MissingNode.getInstance());
      compare(
          path + (path.isEmpty() || name.startsWith("[") ? "" : ".") + name,
          was,
          is,
          secret || Mask.isSecretName(name));
    }
  }

  /** A list's items go by their names where they have them, so that an insertion shifts nothing. */
  private static Map<String, JsonNode> parts(JsonNode tree) {
    Map<String, JsonNode> parts = new LinkedHashMap<>();
    tree.properties().forEach(field -> parts.put(field.getKey(), field.getValue()));
    for (int index = 0; tree.isArray() && index < tree.size(); index++) {
      String name = "[" + Json.text(tree.path(index).path("name")) + "]";
      parts.put(
          name.equals("[]") || parts.containsKey(name) ? "[" + index + "]" : name,
          tree.path(index));
    }
    return parts;
  }

  private String show(JsonNode value, boolean secret) {
    if (value.isMissingNode() || value.isNull()) {
      return "none";
    }
    String text = value.asString("");
    if (secret
        || (value.isString() && Mask.isSecretName(text.split("=", 2)[0]) && text.contains("="))) {
      return Mask.HIDDEN;
    }
    // A whole file may hold anything.
    return text.length() > LONGEST_VALUE || text.contains("\n")
        ? "<" + Prose.count(text.length(), "character") + ">"
        : mask.over(text);
  }
}
