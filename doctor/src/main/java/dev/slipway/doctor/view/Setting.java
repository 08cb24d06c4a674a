package dev.slipway.doctor.view;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Something that a container is told.
 *
 * @param name a variable or a key; "" for its command line and probes
 * @param place as in a sentence, such as "env DB_HOST"
 */
public record Setting(String name, String value, String place) {
  private static final int LONGEST_VALUE = 20_000;

  /** From env, the ConfigMaps that it reads or mounts, its command line and its readiness probe. */
  public static List<Setting> of(Cluster cluster, Container container) {
    JsonNode spec = container.spec();
    List<Setting> all = new ArrayList<>();
    for (JsonNode variable : spec.path("env")) {
      String name = Json.text(variable.path("name"));
      JsonNode source = variable.at("/valueFrom/configMapKeyRef");
      if (source.isObject()) {
        inConfigMap(cluster, container, source.path("name"))
            .filter(it -> it.name.equals(Json.text(source.path("key"))))
            .forEach(it -> all.add(new Setting(name, it.value, it.place)));
      } else {
        all.add(new Setting(name, Json.text(variable.path("value")), "env " + name));
      }
    }
    Stream.concat(
            Json.items(spec.path("envFrom")).map(source -> source.at("/configMapRef/name")),
            mountedConfigMaps(container))
        .flatMap(name -> inConfigMap(cluster, container, name))
        .forEach(all::add);
    all.add(
        new Setting("", words(spec, "/command") + " " + words(spec, "/args"), "the command line"));
    all.add(new Setting("", words(spec, "/readinessProbe/exec/command"), "the readinessProbe"));
    return all.stream()
        .filter(it -> !it.value.isBlank() && it.value.length() <= LONGEST_VALUE)
        .toList();
  }

  private static String words(JsonNode spec, String pointer) {
    return String.join(" ", Json.strings(spec.at(pointer)));
  }

  private static Stream<JsonNode> mountedConfigMaps(Container container) {
    List<JsonNode> mounted =
        Json.items(container.spec().path("volumeMounts")).map(it -> it.path("name")).toList();
    return Json.items(container.pod().spec().path("volumes"))
        .filter(volume -> mounted.contains(volume.path("name")))
        .map(volume -> volume.at("/configMap/name"));
  }

  private static Stream<Setting> inConfigMap(Cluster cluster, Container container, JsonNode name) {
    Ref ref = Ref.of(Kinds.CONFIG_MAP, container.pod().namespace(), Json.text(name));
    return cluster.get(ref).stream()
        .flatMap(map -> Json.stringMap(map.json().path("data")).entrySet().stream())
        .map(it -> new Setting(it.getKey(), it.getValue(), "key " + it.getKey() + " of " + ref));
  }
}
