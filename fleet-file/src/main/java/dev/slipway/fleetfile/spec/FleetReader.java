package dev.slipway.fleetfile.spec;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.StrayKeys;
import dev.slipway.core.yaml.Words;
import dev.slipway.hosting.settings.Form;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Reads a Fleet. Bad input never throws: it gives findings, each with its line, and as much of a
 * spec as can be made.
 */
public final class FleetReader {
  public static final String API_VERSION = "slipway.dev/v1alpha1";
  public static final String KIND = "Fleet";

  private static final StrayKeys.Rules STRAYS =
      new StrayKeys.Rules("docs/fleet.md", false, "Slipway", Map.of());

  /** These become the names of folders and processes beside the local hub's own. */
  private static final Set<String> LOCAL_NAMES = Set.of("hub", "processes", "kubectl", "simulator");

  private FleetReader() {}

  /** Whether the document is meant as one, even with a slip. Other programs have a Fleet too. */
  public static boolean isFleet(JsonNode root) {
    String version = Json.text(value(root, "apiVersion")).strip();
    String kind = Json.text(value(root, "kind")).strip();
    boolean ours =
        version.toLowerCase(Locale.ROOT).startsWith("slipway")
            || Words.nearest(version, List.of(API_VERSION)).isPresent();
    return ours
        ? Words.nearest(kind, List.of(KIND)).isPresent()
        : version.isEmpty() && kind.equalsIgnoreCase(KIND);
  }

  private static JsonNode value(JsonNode map, String key) {
    return map.path(
        map.propertyNames().stream().filter(key::equalsIgnoreCase).findFirst().orElse(key));
  }

  /** The spec may be trusted only if no finding is an error. */
  public static FleetSpec read(
      Document document, Map<String, String> environment, Consumer<Finding> findings) {
    Field root = Field.root(document, findings);
    if (!root.get("apiVersion").text().equals(API_VERSION)) {
      root.get("apiVersion")
          .error(
              "api-version-unknown",
              "Slipway reads a Fleet of %s.".formatted(API_VERSION),
              "Write apiVersion: %s.".formatted(API_VERSION));
    }
    root.get("kind").choice("", KIND);
    String name = Values.name(root.get("metadata").get("name"));
    Stream.of("labels", "annotations").forEach(root.get("metadata")::get);
    Field spec = root.get("spec");
    String image = Values.shaped(spec.get("image"), Form.IMAGE);
    HubReader hubReader = new HubReader(spec.get("hub"), environment);
    List<MemberSpec> members = members(spec.get("members"), hubReader.isLocal());
    HubSpec hub = hubReader.read(name, image, members);
    FleetSpec fleet =
        new FleetSpec(
            name,
            image,
            hub,
            members,
            UpgradeReader.read(spec.get("upgrade"), members),
            root.position());
    checkImage(spec.get("image"), fleet, hubReader.isLocal());
    checkAddress(spec.get("hub").get("expose"), fleet);
    StrayKeys.report(root, STRAYS);
    return fleet;
  }

  private static List<MemberSpec> members(Field list, boolean localHub) {
    Map<String, MemberSpec> members = new LinkedHashMap<>();
    for (Field item : list.items()) {
      MemberSpec member = member(item);
      MemberSpec namesake = members.putIfAbsent(member.name(), member);
      if (namesake != null && !member.name().isEmpty()) {
        item.get("name")
            .error(
                "duplicate-member",
                "The member on line %d has the same name.".formatted(namesake.position().line()),
                "Give each member a name of its own.");
      }
      checkReach(item, member, localHub);
    }
    if (members.isEmpty()) {
      list.judgement(
          "members-missing",
          "The Fleet has no members, so any that it had would leave the hub.",
          "List them in spec.members.");
    }
    return List.copyOf(members.values());
  }

  private static MemberSpec member(Field item) {
    String name = Values.name(item.get("name"));
    Optional<Source> named = SourceReader.read(item, name);
    boolean simulated = item.get("simulated").isTrue();
    if (simulated && named.isPresent()) {
      SourceReader.reportTwo(item);
    }
    Source source =
        simulated
            ? new Source.Simulated(name, item.position())
            : named.orElse(new Source.InFolder(Optional.empty(), name, name, item.position()));
    return new MemberSpec(
        name,
        source,
        item.get("mode").choice("Push", "Push", "Pull").equals("Pull"),
        labels(item.get("labels")),
        Values.labelValue(item.get("provider")),
        Values.labelValue(item.get("region")),
        item.get("zones").items().stream().map(Values::labelValue).distinct().toList(),
        Values.path(item.get("components")),
        item.position());
  }

  private static Map<String, String> labels(Field field) {
    Map<String, String> labels = Values.labels(field);
    if (labels.containsKey(FleetSpec.MARK)) {
      field
          .child(FleetSpec.MARK)
          .error(
              "label-reserved",
              FleetSpec.MARK + " is the Fleet's own mark.",
              "Remove it: every member gets it.");
    }
    return labels;
  }

  private static void checkReach(Field item, MemberSpec member, boolean localHub) {
    if (member.simulated() && !localHub) {
      item.get("simulated")
          .error(
              "simulated-needs-local-hub",
              "A simulated member listens on this machine's loopback, where only the local hub can reach it.",
              "Write `hub: {local: true}`, or name a real cluster.");
    } else if (member.simulated() && LOCAL_NAMES.contains(member.name())) {
      item.get("name")
          .error(
              "name-invalid",
              "The local fleet uses the name '%s' itself.".formatted(member.name()),
              "Choose another.");
    } else if (member.pulls() && !member.simulated() && localHub) {
      item.get("mode")
          .error(
              "hub-address-local",
              "The local hub listens on this machine's loopback, which an agent in a real cluster cannot reach.",
              "Use `mode: Push`, or run the hub on Kubernetes.");
    }
  }

  private static void checkImage(Field image, FleetSpec fleet, boolean localHub) {
    boolean needed =
        fleet.hub() instanceof HubSpec.Hosted
            || (!localHub && fleet.members().stream().anyMatch(MemberSpec::pulls));
    if (needed && !image.isSet()) {
      image.error(
          "image-missing",
          "A hub on Kubernetes and the agents of pull members run from Slipway's image, and none is named.",
          "Run `slipway image push REGISTRY`, and put what it prints in spec.image.");
    } else if (localHub && image.isSet()) {
      image.warning(
          "image-unused", "The local hub and its members run from no image.", "Remove spec.image.");
    }
  }

  private static void checkAddress(Field expose, FleetSpec fleet) {
    if (fleet.hub() instanceof HubSpec.Hosted hosted
        && hosted.wishes().route().equals("tunnel")
        && hosted.wishes().addresses().isEmpty()
        && fleet.members().stream().anyMatch(MemberSpec::pulls)) {
      expose.error(
          "hub-has-no-address",
          "With `expose: tunnel` the hub has no address that a pull member could call.",
          "Expose it by node-port or load-balancer, or use `mode: Push`.");
    }
  }
}
