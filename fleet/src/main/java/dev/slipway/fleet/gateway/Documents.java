package dev.slipway.fleet.gateway;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Sha256;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.install.HubWaits;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Discovery and OpenAPI, by path. The hub builds its aggregated discovery from the plain form given
 * here.
 */
record Documents(Map<String, JsonNode> byPath) {
  private static final Resource SERVED = FleetResources.CLUSTERS;
  private static final Resource STORED = FleetResources.MEMBERS;
  private static final Kind KIND = SERVED.kind();
  private static final String VERSION_PATH = Paths.groupVersion(KIND);
  private static final String OPENAPI = "/openapi/v3";
  private static final String DEFINITION =
      "io.karmada.cluster." + KIND.version() + "." + KIND.name();
  private static final String KIND_MARK = "x-kubernetes-group-version-kind";

  static Documents of(KubeClient hub) {
    JsonNode stored =
        HubWaits.fetch(
            "the schema of clusters", hub, Call.get(OPENAPI + Paths.groupVersion(STORED.kind())));
    String v3 = renamed(stored.toString());
    String location = OPENAPI + VERSION_PATH + "?hash=" + Sha256.of(v3);
    return new Documents(
        Map.of(
            "/apis",
            typed("APIGroupList", Map.of("groups", List.of(group()))),
            "/apis/" + KIND.group(),
            group(),
            VERSION_PATH,
            resources(),
            "/openapi/v2",
            v2(Json.parse(v3)),
            OPENAPI,
            Json.tree(
                Map.of(
                    "paths",
                    Map.of(VERSION_PATH.substring(1), Map.of("serverRelativeURL", location)))),
            OPENAPI + VERSION_PATH,
            Json.parse(v3)));
  }

  Optional<JsonNode> at(String path) {
    return Optional.ofNullable(byPath.get(path.replaceFirst("/$", "")));
  }

  private static JsonNode group() {
    Map<String, String> version =
        Map.of("groupVersion", KIND.apiVersion(), "version", KIND.version());
    return typed(
        "APIGroup",
        Map.of("name", KIND.group(), "versions", List.of(version), "preferredVersion", version));
  }

  private static JsonNode resources() {
    return typed(
        "APIResourceList",
        Map.of(
            "groupVersion",
            KIND.apiVersion(),
            "resources",
            List.of(
                resource(
                    SERVED.plural(),
                    "cluster",
                    List.of(
                        "create",
                        "delete",
                        "deletecollection",
                        "get",
                        "list",
                        "patch",
                        "update",
                        "watch")),
                resource(SERVED.plural() + "/status", "", List.of("get", "patch", "update")))));
  }

  private static JsonNode resource(String name, String singular, List<String> verbs) {
    return Json.object()
        .put("name", name)
        .put("singularName", singular)
        .put("namespaced", false)
        .put("kind", KIND.name())
        .set("verbs", Json.tree(verbs));
  }

  private static JsonNode typed(String kind, Map<String, ?> fields) {
    return Json.object().put("kind", kind).put("apiVersion", "v1").setAll(Json.objectOf(fields));
  }

  /**
   * The document spells the group in four ways. It holds no text of users', so replacing is safe.
   */
  private static String renamed(String openApi) {
    return openApi
        .replace(STORED.kind().group(), KIND.group())
        .replace("dev.slipway.internal", "io.karmada.cluster")
        .replace("InternalSlipwayDev", "ClusterKarmadaIo")
        .replace("internalSlipwayDev", "clusterKarmadaIo")
        .replace("/" + STORED.plural(), "/" + SERVED.plural())
        .replace(STORED.kind().name(), KIND.name());
  }

  /**
   * What older clients look for: the schema, and a patch operation that shows which options the
   * server has. The hub's own v2 document would cost it a second to build.
   */
  private static JsonNode v2(JsonNode v3) {
    ObjectNode schema = (ObjectNode) v3.at("/components/schemas").path(DEFINITION);
    schema.withObjectProperty("properties").putObject("metadata").put("type", "object");
    // Version 2 lacks anyOf, and one invalid part makes the hub's whole document unavailable.
    schema.findParents("anyOf").forEach(quantity -> ((ObjectNode) quantity).remove("anyOf"));
    ObjectNode patch = Json.object().put("operationId", "patchClusterKarmadaIoV1alpha1Cluster");
    patch.set(KIND_MARK, schema.path(KIND_MARK).path(0));
    ArrayNode parameters = patch.putArray("parameters");
    for (String option : List.of("dryRun", "fieldManager", "fieldValidation")) {
      parameters.addObject().put("name", option).put("in", "query").put("type", "string");
    }
    parameters
        .addObject()
        .put("name", "name")
        .put("in", "path")
        .put("type", "string")
        .put("required", true);
    patch
        .putObject("responses")
        .putObject("200")
        .put("description", "OK")
        .putObject("schema")
        .put("$ref", "#/definitions/" + DEFINITION);
    return Json.tree(
        Map.of(
            "swagger",
            "2.0",
            "info",
            v3.path("info"),
            "paths",
            Map.of(Paths.collection(SERVED, "") + "/{name}", Map.of("patch", patch)),
            "definitions",
            Map.of(DEFINITION, schema)));
  }
}
