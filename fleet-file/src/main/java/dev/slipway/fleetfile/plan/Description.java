package dev.slipway.fleetfile.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.json.Json;
import dev.slipway.core.state.Format;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.fleetfile.spec.MemberSpec;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What brings a Cluster's labels and topology to the Fleet's. It takes away only what the Fleet
 * once set.
 *
 * @param patch a merge patch
 * @param lines what that changes, for a plan
 */
public record Description(ObjectNode patch, List<String> lines) {
  /** On a Cluster: which of its labels and fields are the Fleet's. */
  public static final String ANNOTATION = "slipway.dev/from-fleet";

  static final Format<Ours> FORMAT = Format.of("from-fleet", Ours.class);

  record Ours(List<String> labels, List<String> fields) {}

  /** Empty if the Cluster is as the Fleet says. */
  public static Optional<Description> of(String fleet, MemberSpec member, KubeObject cluster) {
    ObjectNode labels = Json.object().put(FleetSpec.MARK, fleet);
    new TreeMap<>(member.labels()).forEach(labels::put);
    ObjectNode fields = Json.object();
    Optional.of(member.provider())
        .filter(it -> !it.isEmpty())
        .ifPresent(it -> fields.put("provider", it));
    Optional.of(member.region())
        .filter(it -> !it.isEmpty())
        .ifPresent(it -> fields.put("region", it));
    Optional.of(member.zones())
        .filter(it -> !it.isEmpty())
        .ifPresent(it -> fields.set("zones", Json.tree(it)));
    Ours was = oursIn(cluster);
    Ours now = new Ours(List.copyOf(labels.propertyNames()), List.copyOf(fields.propertyNames()));
    List<String> lines = new ArrayList<>();
    ObjectNode patch = Json.object();
    ObjectNode metadata = patch.putObject("metadata");
    metadata.set(
        "labels",
        differences("label ", cluster.metadata().path("labels"), labels, was.labels(), lines));
    ObjectNode spec = differences("", cluster.spec(), fields, was.fields(), lines);
    if (spec.has("zones")) {
      spec.putNull("zone");
    }
    patch.set("spec", spec);
    metadata
        .putObject("annotations")
        .put(ANNOTATION, Json.canonical(Json.parse(FORMAT.encode(now))));
    return lines.isEmpty() && was.equals(now)
        ? Optional.empty()
        : Optional.of(new Description(patch, List.copyOf(lines)));
  }

  /** One that is missing or damaged claims nothing, so nothing is taken away. */
  private static Ours oursIn(KubeObject cluster) {
    try {
      return FORMAT.decode(cluster.annotation(ANNOTATION).getBytes(UTF_8), ANNOTATION);
    } catch (Failure _) {
      return new Ours(List.of(), List.of());
    }
  }

  private static ObjectNode differences(
      String noun, JsonNode stored, ObjectNode wanted, List<String> ours, List<String> lines) {
    ObjectNode patch = Json.object();
    wanted.forEachEntry(
        (key, value) -> {
          if (!value.equals(stored.path(key))) {
            patch.set(key, value);
            lines.add(
                (stored.has(key) ? "~ " : "+ ")
                    + noun
                    + key
                    + "="
                    + (value.isArray() ? String.join(",", Json.strings(value)) : Json.text(value)));
          }
        });
    ours.stream()
        .filter(key -> !wanted.has(key) && stored.has(key))
        .forEach(
            key -> {
              patch.putNull(key);
              lines.add("- " + noun + key);
            });
    return patch;
  }
}
