package dev.slipway.schemas;

import dev.slipway.components.installer.ClusterConfigurations;
import dev.slipway.components.installer.Setting;
import dev.slipway.core.json.Json;
import dev.slipway.fleetfile.spec.FleetReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The JSON Schemas (draft 7) of every kind that users write. Each stands alone, and names no URL to
 * fetch.
 */
public final class Schemas {
  private static final String DRAFT = "http://json-schema.org/draft-07/schema#";
  private static final List<String> SLIPWAY = List.of("slipway.dev/v1alpha1");
  private static final List<String> KUBEKEY =
      List.of("kubekey.kubesphere.io/v1alpha2", "kubekey.kubesphere.io/v1alpha1");
  private static final List<String> KUBEKEY_4 = List.of("kubekey.kubesphere.io/v1");
  private static final List<String> KOPS = List.of("kops.k8s.io/v1alpha2", "kops/v1alpha2");

  /** Those that Slipway reads itself. Each word is a section of the outline. */
  static final List<Kind> READ =
      List.of(
          new Kind(
              "fleet",
              FleetReader.KIND,
              List.of(FleetReader.API_VERSION),
              "A hub and its members."),
          new Kind("kubekey-cluster", "Cluster", KUBEKEY, "A cluster on SSH hosts."),
          new Kind(
              "kubekey-inventory",
              "Inventory",
              KUBEKEY_4,
              "The hosts of a cluster, as KubeKey 4 lists them."),
          new Kind(
              "kubekey-config", "Config", KUBEKEY_4, "The settings of an Inventory's cluster."),
          new Kind(
              "kubekey-manifest",
              "Manifest",
              KUBEKEY,
              "What to pack for installing without a network."),
          new Kind("kops-cluster", "Cluster", KOPS, "A cluster on AWS."),
          new Kind("kops-instance-group", "InstanceGroup", KOPS, "Instances of a cluster on AWS."),
          new Kind(
              "kops-ssh-credential", "SSHCredential", KOPS, "The SSH key of a cluster on AWS."),
          new Kind(
              "cluster-configuration",
              ClusterConfigurations.KIND,
              List.of(ClusterConfigurations.API_VERSION),
              "A cluster's platform components."),
          new Kind("catalogue-entry", "CatalogueEntry", SLIPWAY, "A component of your own."));

  private final Outline outline;
  private final Map<Kind, JsonNode> onHub = HubKinds.all();

  /** With the keys that a user's catalogue entries add to a ClusterConfiguration. */
  public Schemas(List<Setting> further) {
    outline = new Outline(further);
  }

  public List<Kind> kinds() {
    return Stream.concat(READ.stream(), onHub.keySet().stream()).toList();
  }

  /** For files that hold this kind alone. */
  public ObjectNode of(Kind kind) {
    ObjectNode definitions = Json.object();
    return Json.object()
        .put("$schema", DRAFT)
        .put("title", kind.name())
        .setAll(document(kind, definitions))
        .set("definitions", definitions);
  }

  /** Judges each document by its apiVersion and kind, and lets those of other programs pass. */
  public ObjectNode ofAll() {
    ObjectNode schema =
        Json.object()
            .put("$schema", DRAFT)
            .put("description", "Any document that Slipway reads, or that its hub serves.");
    ObjectNode head = schema.putObject("properties");
    head.putObject("apiVersion")
        .put("description", "The group and version of the document's kind.")
        .put("type", "string")
        .set(
            "examples",
            Json.tree(
                kinds().stream().map(kind -> kind.apiVersions().getFirst()).distinct().toList()));
    head.putObject("kind").put("description", "What the document is.").put("type", "string");
    ArrayNode cases = schema.putArray("allOf");
    ObjectNode definitions = schema.putObject("definitions");
    Map<List<String>, List<String>> namesByGroups = new LinkedHashMap<>();
    // Only `karmadactl init` reads this one. It has no schema, and is no slip either.
    namesByGroups.put(List.of("config.karmada.io"), new ArrayList<>(List.of("KarmadaInitConfig")));
    for (Kind kind : kinds()) {
      namesByGroups.computeIfAbsent(kind.groups(), _ -> new ArrayList<>()).add(kind.name());
      definitions.set(kind.word(), document(kind, definitions));
      ObjectNode condition = inGroups(kind.groups());
      condition.withArrayProperty("required").add("kind");
      condition.withObject("/properties/kind").put("const", kind.name());
      cases.addObject().set("if", condition).set("then", Rendering.reference(kind.word()));
    }
    namesByGroups.forEach(
        (groups, names) ->
            cases
                .addObject()
                .set("if", inGroups(groups))
                .withObject("/then/properties/kind")
                .set("enum", Json.tree(names)));
    return schema;
  }

  private static ObjectNode inGroups(List<String> groups) {
    ObjectNode condition = Json.object().put("type", "object");
    condition.putArray("required").add("apiVersion");
    condition
        .withObject("/properties/apiVersion")
        .put("type", "string")
        .put("pattern", "^(" + String.join("|", groups).replace(".", "\\.") + ")/");
    return condition;
  }

  private ObjectNode document(Kind kind, ObjectNode definitions) {
    Rendering rendering = new Rendering(outline, definitions);
    JsonNode openApi = onHub.get(kind);
    ObjectNode body =
        openApi == null
            ? rendering.keys(outline.section(kind.word()), kind.word())
            : HubKinds.document(
                openApi,
                rendering
                    .of(new Form.Named("object-metadata"), "")
                    .put("description", "The object's name and labels."));
    ObjectNode properties = body.withObjectProperty("properties");
    properties
        .putObject("apiVersion")
        .put("description", "The group and version of the document's kind.")
        .set("enum", Json.tree(kind.apiVersions()));
    properties.putObject("kind").put("description", kind.description()).put("const", kind.name());
    return Json.object().put("description", kind.description()).put("type", "object").setAll(body);
  }
}
