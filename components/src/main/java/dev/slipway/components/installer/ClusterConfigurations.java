package dev.slipway.components.installer;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Secret;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.StrayKeys;
import dev.slipway.core.yaml.Yaml;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a ClusterConfiguration. Its {@code status} is never looked at. */
public final class ClusterConfigurations {
  public static final String API_VERSION = "installer.kubesphere.io/v1alpha1";
  public static final String KIND = "ClusterConfiguration";

  private static final StrayKeys.Rules STRAYS =
      new StrayKeys.Rules("docs/components-file.md", true, "ks-installer", Map.of());

  private final List<Finding> findings = new ArrayList<>();
  private final List<Secret> secrets = new ArrayList<>();
  private final ObjectNode tree = Json.object();
  private final Map<String, Position> given = new LinkedHashMap<>();

  private ClusterConfigurations() {}

  /** Whether a document is one. kubeadm has a kind of the same name. */
  public static boolean isOne(JsonNode document) {
    return Json.text(document.path("kind")).equals(KIND)
        && Json.text(document.path("apiVersion")).startsWith("installer.kubesphere.io/");
  }

  /** Reads a file's document, which may also use these further settings. */
  public static Settings read(Document document, List<Setting> further) {
    ClusterConfigurations reader = new ClusterConfigurations();
    reader.readAll(document, further);
    return new Settings(reader.tree, reader.given, true, reader.findings, reader.secrets);
  }

  /** Reads an object from the API. Findings name the field, and have no line. */
  public static Settings read(JsonNode object, List<Setting> further) {
    ObjectNode bare = Json.object().put("apiVersion", API_VERSION).put("kind", KIND);
    if (object.has("spec")) {
      bare.set("spec", object.get("spec"));
    }
    ClusterConfigurations reader = new ClusterConfigurations();
    reader.readAll(Yaml.read(KIND, Yaml.write(bare)).getFirst(), further);
    List<Finding> unplaced = reader.findings.stream().map(ClusterConfigurations::unplaced).toList();
    return new Settings(reader.tree, reader.given, false, unplaced, reader.secrets);
  }

  private void readAll(Document document, List<Setting> further) {
    Field root = Field.root(document, findings::add);
    root.get("apiVersion").choice("", API_VERSION);
    root.get("kind").choice("", KIND);
    root.get("metadata");
    root.get("status");
    Field spec = root.get("spec");
    List<Setting> settings =
        Stream.concat(InstallerSettings.HONOURED.stream(), further.stream()).toList();
    settings.forEach(setting -> readOne(spec, setting));
    settings.stream().filter(Setting::inherited).forEach(this::inherit);
    InstallerSettings.UNMATCHED.forEach(group -> group.report(spec, tree));
    pointToFleet(Dotted.ask(spec, "multicluster.clusterRole"));
    StrayKeys.report(root, STRAYS);

    // Several settings may share a field, and so report it more than once.
    List<Finding> distinct =
        findings.stream()
            .distinct()
            .sorted(
                Comparator.comparingInt(
                    finding -> finding.position() == null ? 0 : finding.position().line()))
            .toList();
    findings.clear();
    findings.addAll(distinct);
  }

  private void readOne(Field spec, Setting setting) {
    JsonNode value = MissingNode.getInstance();
    String source = "";
    for (String spelling : InstallerSettings.spellings(setting.path(), setting.formerly())) {
      Field field = Dotted.ask(spec, spelling);
      JsonNode found = setting.read(field);
      if (found.isMissingNode()) {
        continue;
      }
      if (value.isMissingNode()) {
        value = found;
        source = field.path();
        given.put(setting.path(), field.position());
      } else if (!Json.same(found, value)) {
        field.warning(
            "older-spelling",
            field.path()
                + " has no effect, since its newer spelling "
                + source
                + " says otherwise.",
            "Keep one of the two.");
      }
    }
    JsonNode result = value.isMissingNode() ? setting.unset().deepCopy() : value;
    if (!result.isMissingNode()) {
      Dotted.set(tree, setting.path(), result);
      if (setting.type() == ValueType.SECRET) {
        secrets.add(new Secret(Json.text(result)));
      }
    }
  }

  private void inherit(Setting setting) {
    List<String> keys = Dotted.keys(setting.path());
    for (int depth = keys.size() - 1; depth >= 0; depth--) {
      List<String> above = new ArrayList<>(keys.subList(0, depth));
      above.add(keys.getLast());
      JsonNode value = Dotted.get(tree, String.join(".", above));
      if (!value.isMissingNode()) {
        Dotted.set(tree, setting.path(), value.deepCopy());
        return;
      }
    }
  }

  private void pointToFleet(Field field) {
    String role = Json.text(Dotted.get(tree, "multicluster.clusterRole"));
    if (!role.equals("none")) {
      field.warning(
          "use-fleet",
          "multicluster.clusterRole installs nothing: Slipway's fleet takes the place of KubeFed.",
          role.equals("host")
              ? "Add members to a hub with `slipway fleet join`; docs/members.md shows how."
              : "Add this cluster to a hub with `slipway fleet join`.");
    }
  }

  private static Finding unplaced(Finding found) {
    return new Finding(
        found.code(),
        found.severity(),
        found.subject(),
        found.message(),
        found.fix(),
        found.evidence(),
        found.symptoms(),
        null,
        found.judgement());
  }
}
