package dev.slipway.fleet.rollout;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.policy.OverridePolicy;
import dev.slipway.fleet.binding.Pin;
import dev.slipway.fleet.kinds.Kinds;
import dev.slipway.fleet.render.Manifests;
import dev.slipway.fleet.template.Content;
import dev.slipway.kube.object.KubeObject;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a rollout carries: a template's content, and the overrides that select it. Its scale and the
 * hub's own marks are no part of it, so those always come from the template as it is today.
 */
record Revision(int version, ObjectNode template, List<ObjectNode> overrides) {
  private static final int VERSION = 1;
  private static final List<String> MAPS = List.of("labels", "annotations");

  static Revision of(KubeObject template, List<OverridePolicy> overrides) {
    ObjectNode content = Manifests.portable(template);
    Kinds.of(template.kind()).strip(content);
    for (String field : MAPS) {
      ObjectNode map = content.withObjectProperty("metadata").withObjectProperty(field);
      map.remove(map.propertyNames().stream().filter(Content::isHubs).toList());
    }
    if (content.path("spec") instanceof ObjectNode spec) {
      spec.remove(Kinds.of(template.kind()).scaleField());
    }
    return new Revision(VERSION, content, overrides.stream().map(Revision::essence).toList());
  }

  /** Empty if it is damaged, or not the revision that was asked for. */
  static Optional<Revision> unpack(byte[] packed, String digest) {
    try (GZIPInputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
      return Optional.of(Json.read(Json.parse(in.readAllBytes()), Revision.class))
          .filter(read -> read.version == VERSION && read.digest().equals(digest));
    } catch (IOException | JacksonException _) {
      return Optional.empty();
    }
  }

  byte[] pack() {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(Json.bytes(this));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }

  /** Of an override only the rules count, so that it may come to select other templates. */
  String digest() {
    ArrayNode parts = Json.array().add(template);
    overrides.forEach(policy -> parts.add(policy.at("/spec/overrideRules")));
    return Content.digest(parts);
  }

  boolean hasVersionOf(KubeObject other) {
    return new KubeObject(template).kind().equals(other.kind());
  }

  /** The template as it would be today, had it only been scaled since. */
  Pin pin(KubeObject today, long generation) {
    ObjectNode then = template.deepCopy();
    ObjectNode metadata =
        then.withObjectProperty("metadata").put("uid", today.uid()).put("generation", generation);
    for (String field : MAPS) {
      Json.stringMap(today.metadata().path(field))
          .forEach(
              (key, value) -> {
                if (Content.isHubs(key)) {
                  metadata.withObjectProperty(field).put(key, value);
                }
              });
    }
    String scale = Kinds.of(today.kind()).scaleField();
    if (today.spec().has(scale)) {
      then.withObjectProperty("spec").set(scale, today.spec().path(scale));
    }
    return new Pin.Earlier(
        new KubeObject(then),
        overrides.stream().map(KubeObject::new).map(OverridePolicy::of).toList());
  }

  /** It may hold a Secret's data. */
  @Override
  public String toString() {
    return "Revision " + digest();
  }

  private static ObjectNode essence(OverridePolicy policy) {
    ObjectNode essence = policy.object().copy().retain("apiVersion", "kind", "metadata", "spec");
    essence.withObjectProperty("metadata").retain("name", "namespace");
    essence
        .withObjectProperty("spec")
        .retain("resourceSelectors")
        .set("overrideRules", Json.tree(policy.spec().allRules()));
    return essence;
  }
}
