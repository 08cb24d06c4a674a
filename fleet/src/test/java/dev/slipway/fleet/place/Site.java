package dev.slipway.fleet.place;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds a cluster that serves Deployments. */
final class Site {
  private final ObjectNode json = Json.object();

  private Site() {}

  /** A cluster whose free pod slots are its only limit. */
  static Site named(String name, int free) {
    Site site = new Site();
    site.json.withObject("/metadata").put("name", name);
    return site.status("resourceSummary", "{'allocatable': {'pods': '%d'}}".formatted(free))
        .status(
            "apiEnablements",
            "[{'groupVersion': 'apps/v1', 'resources': [{'kind': 'Deployment'}]}]");
  }

  /** Clusters a, b, c and so on, each with this much room. */
  static List<Site> withRoom(int... free) {
    return IntStream.range(0, free.length).mapToObj(i -> named(nameOf(i), free[i])).toList();
  }

  static String nameOf(int index) {
    return Character.toString('a' + index);
  }

  /** Reads JSON written with single quotes. */
  static JsonNode parse(String text) {
    return Json.parse(text.replace('\'', '"'));
  }

  Site region(String region) {
    return spec("region", "'" + region + "'");
  }

  Site provider(String provider) {
    return spec("provider", "'" + provider + "'");
  }

  Site zones(String... zones) {
    json.withObject("/spec").set("zones", Json.tree(zones));
    return this;
  }

  Site label(String key, String value) {
    json.withObject("/metadata/labels").put(key, value);
    return this;
  }

  Site tainted(String effect) {
    return spec("taints", "[{'key': 'repair', 'effect': '%s'}]".formatted(effect));
  }

  Site terminating() {
    json.withObject("/metadata").put("deletionTimestamp", "2026-01-01T00:00:00Z");
    return this;
  }

  Site withoutApi(boolean listIsComplete) {
    return status("apiEnablements", "[]")
        .status(
            "conditions",
            "[{'type': 'CompleteAPIEnablements', 'status': '%s'}]"
                .formatted(listIsComplete ? "True" : "False"));
  }

  Site spec(String field, String value) {
    json.withObject("/spec").set(field, parse(value));
    return this;
  }

  Site status(String field, String value) {
    json.withObject("/status").set(field, parse(value));
    return this;
  }

  Cluster cluster() {
    return Cluster.of(new KubeObject(json.deepCopy()));
  }

  @Override
  public String toString() {
    return json.toString();
  }
}
