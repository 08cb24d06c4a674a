package dev.slipway.components.installer;

import dev.slipway.core.yaml.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * One key that a ClusterConfiguration may have.
 *
 * @param unset its default, or a missing node
 * @param formerly its older spellings, newest first
 * @param inherited whether, if unset, it takes the value that the same key has further up
 */
public record Setting(
    String path,
    ValueType type,
    List<String> choices,
    JsonNode unset,
    List<String> formerly,
    boolean inherited) {
  private static final Pattern PATH =
      Pattern.compile("[A-Za-z_][\\w-]*(\\.[A-Za-z_][\\w-]*){0,15}");
  private static final List<String> GROUPS = List.of("pods", "daemon", "placement");

  /** The settings that a map from paths to their descriptions declares. */
  public static List<Setting> declaredIn(Field map) {
    List<Setting> settings = new ArrayList<>();
    map.entries()
        .forEach(
            (path, description) -> {
              if (PATH.matcher(path).matches()) {
                settings.addAll(declared(path, description));
              } else {
                description.error(
                    "bad-value",
                    "This is not the path of a setting.",
                    "Write keys joined by dots, such as backup.schedule.");
              }
            });
    return settings;
  }

  /** What a declaration may give as its type. */
  public static List<String> typeNames() {
    return Stream.concat(Stream.of(ValueType.values()).map(ValueType::label), GROUPS.stream())
        .toList();
  }

  private static List<Setting> declared(String path, Field description) {
    String name = description.get("type").choice("text", typeNames().toArray(String[]::new));
    if (GROUPS.contains(name)) {
      return group(path, name);
    }
    Setting bare =
        new Setting(
            path,
            ValueType.valueOf(name.toUpperCase(Locale.ROOT)),
            description.get("choices").texts(),
            MissingNode.getInstance(),
            description.get("formerly").texts(),
            false);
    JsonNode unset = bare.read(description.get("default"));
    return List.of(new Setting(path, bare.type, bare.choices, unset, bare.formerly, false));
  }

  /** A daemon belongs on every node, so it inherits no placement. */
  private static List<Setting> group(String path, String kind) {
    boolean inherited = !kind.equals("daemon");
    List<Setting> group = new ArrayList<>();
    group.add(plain(path + ".nodeSelector", ValueType.LABELS, inherited));
    group.add(plain(path + ".tolerations", ValueType.LIST, inherited));
    group.add(plain(path + ".affinity", ValueType.MAP, inherited));
    if (!kind.equals("placement")) {
      group.add(plain(path + ".resources", ValueType.RESOURCES, false));
    }
    return group;
  }

  private static Setting plain(String path, ValueType type, boolean inherited) {
    return new Setting(path, type, List.of(), MissingNode.getInstance(), List.of(), inherited);
  }

  /** The field's value, or a missing node if it is unset or has been reported as bad. */
  JsonNode read(Field field) {
    return choices.isEmpty()
        ? type.read(field)
        : Values.text(field.choice("", choices.toArray(String[]::new)));
  }
}
