package dev.slipway.components.installer;

import dev.slipway.core.text.Resources;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The keys that ks-installer's releases from 3.0 to 3.4 know. */
public final class InstallerSettings {
  /** Sections that have moved as a whole, and where they were. */
  private static final Map<String, String> MOVED =
      Map.of("common.core.console.", "console.", "edgeruntime.kubeedge.", "kubeedge.");

  static final List<Setting> HONOURED = List.copyOf(Setting.declaredIn(resource("settings.yaml")));
  static final List<Unmatched> UNMATCHED =
      resource("unmatched.yaml").items().stream().map(Unmatched::of).toList();

  private InstallerSettings() {}

  public static List<Setting> honoured() {
    return HONOURED;
  }

  public static List<Unmatched> unmatched() {
    return UNMATCHED;
  }

  /** The paths of the settings that are honoured. */
  public static List<String> paths() {
    return HONOURED.stream().map(Setting::path).toList();
  }

  /** Every path that a file may use, in any spelling, honoured or not. */
  public static List<String> reservedPaths() {
    return Stream.concat(
            HONOURED.stream()
                .flatMap(setting -> spellings(setting.path(), setting.formerly()).stream()),
            UNMATCHED.stream()
                .flatMap(group -> group.keys().keySet().stream())
                .flatMap(path -> spellings(path, List.of()).stream()))
        .toList();
  }

  /** Newest first. */
  public static List<String> spellings(String path, List<String> formerly) {
    List<String> spellings = new ArrayList<>(List.of(path));
    spellings.addAll(formerly);
    MOVED.forEach(
        (now, then) -> {
          if (path.startsWith(now)) {
            spellings.add(then + path.substring(now.length()));
          }
        });
    return spellings;
  }

  private static Field resource(String name) {
    return Field.root(
        Yaml.read(name, Resources.text(InstallerSettings.class, name)).getFirst(),
        finding -> {
          throw new IllegalStateException(finding.toString());
        });
  }
}
