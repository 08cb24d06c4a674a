package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A pod's use of a ConfigMap or a Secret.
 *
 * @param key "" for the object as a whole
 * @param place such as "volume config"
 */
record Reference(Ref target, String key, String place, boolean optional) {
  static List<Reference> in(JsonNode podSpec, String namespace) {
    List<Reference> all = new ArrayList<>();
    for (JsonNode volume : podSpec.path("volumes")) {
      String place = "volume " + Json.text(volume.path("name"));
      for (Source source : Source.ofVolume(volume, namespace)) {
        all.add(source.reference("", place));
        Json.items(source.spec().path("items"))
            .forEach(item -> all.add(source.reference(Json.text(item.path("key")), place)));
      }
    }
    for (String list : List.of("initContainers", "containers")) {
      for (JsonNode container : podSpec.path(list)) {
        Json.items(container.path("envFrom"))
            .flatMap(entry -> Source.ofEnvFrom(entry, namespace).stream())
            .forEach(source -> all.add(source.reference("", "envFrom")));
        Json.items(container.path("env"))
            .forEach(variable -> ofVariable(variable, namespace).ifPresent(all::add));
      }
    }
    return all;
  }

  static Optional<Reference> ofVariable(JsonNode variable, String namespace) {
    return Source.of(variable.path("valueFrom"), "configMapKeyRef", "secretKeyRef", namespace)
        .map(
            source ->
                source.reference(
                    Json.text(source.spec().path("key")),
                    "environment variable " + Json.text(variable.path("name"))));
  }

  /** Whether it is certain that the object, or its key, is not there. */
  boolean isBroken(Cluster cluster) {
    return cluster.lacks(target)
        || (!key.isEmpty() && keys(cluster, target).filter(it -> !it.contains(key)).isPresent());
  }

  /** Empty if the object is not in the evidence. */
  static Optional<List<String>> keys(Cluster cluster, Ref target) {
    return cluster
        .get(target)
        .map(
            object ->
                Stream.of("data", "binaryData")
                    .flatMap(field -> object.json().path(field).propertyNames().stream())
                    .sorted()
                    .toList());
  }

  /** The part of a spec that names the object. */
  record Source(Ref target, JsonNode spec) {
    static List<Source> ofVolume(JsonNode volume, String namespace) {
      return Stream.concat(Stream.of(volume), Json.items(volume.at("/projected/sources")))
          .flatMap(holder -> of(holder, "configMap", "secret", namespace).stream())
          .toList();
    }

    static Optional<Source> ofEnvFrom(JsonNode entry, String namespace) {
      return of(entry, "configMapRef", "secretRef", namespace);
    }

    private static Optional<Source> of(
        JsonNode holder, String mapField, String secretField, String namespace) {
      boolean secret = holder.has(secretField);
      JsonNode spec = holder.path(secret ? secretField : mapField);
      String name = Json.text(spec.path(spec.has("secretName") ? "secretName" : "name"));
      return name.isEmpty()
          ? Optional.empty()
          : Optional.of(
              new Source(Ref.of(secret ? Kinds.SECRET : Kinds.CONFIG_MAP, namespace, name), spec));
    }

    Reference reference(String key, String place) {
      return new Reference(target, key, place, Json.isTrue(spec.path("optional")));
    }
  }
}
