package dev.slipway.schemas;

import dev.slipway.components.installer.Dotted;
import dev.slipway.components.installer.InstallerSettings;
import dev.slipway.components.installer.Setting;
import dev.slipway.components.installer.Unmatched;
import dev.slipway.core.json.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The keys of a ClusterConfiguration, from its reader's own tables. */
final class InstallerKeys {
  static final String UNDESCRIBED = "A setting of one of your catalogue entries.";

  /** By the end of a path. */
  private final Map<String, String> descriptions = new HashMap<>();

  /** By dotted path. */
  private final Map<String, Key> leaves = new LinkedHashMap<>();

  private InstallerKeys() {
    Outline.lines("installer.txt").stream()
        .map(line -> line.split(" # ", 2))
        .forEach(halves -> descriptions.put(halves[0], halves[1]));
  }

  static Form.Mapping document(List<Setting> further) {
    InstallerKeys keys = new InstallerKeys();
    List<Setting> settings =
        Stream.concat(InstallerSettings.honoured().stream(), further.stream()).toList();
    settings.forEach(keys::addCurrent);
    settings.forEach(keys::addFormer);
    InstallerSettings.unmatched().forEach(keys::addUnmatched);
    return new Form.Mapping(
        List.of(
            new Key(
                "metadata",
                Form.Scalar.ANY,
                "Its name is ks-installer, in the namespace kubesphere-system."),
            new Key(
                "spec",
                keys.below(""),
                "Which platform components the cluster gets, and their settings."),
            new Key("status", Form.Scalar.ANY, "Left by an export, and not read.")),
        null);
  }

  /** The key with which a catalogue entry gives a setting its type. */
  static Form.Mapping settingType() {
    return new Form.Mapping(
        List.of(
            new Key(
                "type",
                new Form.Choice(Setting.typeNames(), List.of()),
                "What it may hold. placement, pods and daemon each declare several keys.",
                "text",
                false,
                null)),
        null);
  }

  private void addCurrent(Setting setting) {
    String unset = setting.unset().isContainer() ? "" : setting.unset().asString("");
    leaves.putIfAbsent(
        setting.path(),
        new Key(last(setting.path()), form(setting), describe(setting.path()), unset, false, null));
  }

  private void addFormer(Setting setting) {
    for (String path : InstallerSettings.spellings(setting.path(), setting.formerly())) {
      leaves.putIfAbsent(
          path,
          new Key(last(path), form(setting), "An older spelling of " + setting.path() + ".")
              .with(Caveat.FORMER));
    }
  }

  private void addUnmatched(Unmatched group) {
    group
        .keys()
        .forEach(
            (current, samples) -> {
              Caveat caveat =
                  group.gate().isEmpty()
                      ? new Caveat(Caveat.Kind.IGNORED, Json.items(samples).toList(), true)
                      : Caveat.DORMANT;
              for (String path : InstallerSettings.spellings(current, List.of())) {
                leaves.putIfAbsent(
                    path, new Key(last(path), Form.Scalar.ANY, group.because() + ".").with(caveat));
              }
            });
  }

  private Form.Mapping below(String prefix) {
    return new Form.Mapping(
        leaves.keySet().stream()
            .filter(path -> path.startsWith(prefix))
            .map(path -> prefix + Dotted.keys(path.substring(prefix.length())).getFirst())
            .distinct()
            .map(path -> leaves.containsKey(path) ? leaves.get(path) : section(path))
            .toList(),
        null);
  }

  /** One that has nothing to offer is not offered itself. */
  private Key section(String path) {
    Form.Mapping inner = below(path + ".");
    if (inner.keys().stream().anyMatch(key -> key.caveat() == null)) {
      return new Key(last(path), inner, describe(path));
    }
    return inner.keys().stream().anyMatch(key -> Caveat.FORMER.equals(key.caveat()))
        ? new Key(last(path), inner, "Holds the older spellings of some settings.")
            .with(Caveat.FORMER)
        : new Key(last(path), inner, inner.keys().getFirst().description()).with(Caveat.DORMANT);
  }

  private Form form(Setting setting) {
    if (!setting.choices().isEmpty()) {
      return new Form.Choice(setting.choices(), List.of());
    }
    Form texts = new Form.MapOf(Form.Scalar.TEXT);
    return switch (setting.type()) {
      case BOOLEAN -> Form.Scalar.BOOL;
      case COUNT -> Form.Scalar.NUMBER;
      case PORT -> Form.Scalar.PORT;
      case QUANTITY, HEAP, TEXT, SECRET, WORD, NAME, PATH, LOGFILE, URL, REGISTRY, HOST ->
          Form.Scalar.TEXT;
      case HOSTS, ADDRESSES -> new Form.ListOf(Form.Scalar.TEXT);
      case LABELS -> texts;
      case RESOURCES ->
          new Form.Mapping(List.of(described("requests", texts), described("limits", texts)), null);
      case SWITCHES ->
          new Form.ListOf(
              new Form.Mapping(
                  List.of(
                      described("name", Form.Scalar.TEXT), described("enabled", Form.Scalar.BOOL)),
                  null));
      case LIST, MAP -> Form.Scalar.ANY;
    };
  }

  private Key described(String name, Form form) {
    return new Key(name, form, describe(name));
  }

  private String describe(String path) {
    String found = descriptions.get(path);
    if (found != null) {
      return found;
    }
    return path.contains(".") ? describe(path.substring(path.indexOf('.') + 1)) : UNDESCRIBED;
  }

  private static String last(String path) {
    return Dotted.keys(path).getLast();
  }
}
