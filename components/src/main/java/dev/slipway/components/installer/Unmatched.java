package dev.slipway.components.installer;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Keys for something that Slipway has no equal for.
 *
 * @param gate the switch without which they ask for nothing, or ""
 * @param keys with the values that ks-installer's samples give them
 */
public record Unmatched(String because, String fix, String gate, Map<String, JsonNode> keys) {
  static Unmatched of(Field group) {
    Map<String, JsonNode> keys = new LinkedHashMap<>();
    group.get("keys").entries().forEach((path, samples) -> keys.put(path, samples.node()));
    return new Unmatched(
        group.get("because").text(),
        group.get("fix").text("Remove it."),
        group.get("while").text(),
        keys);
  }

  /** Warns of those that the file uses to ask for something. */
  void report(Field spec, JsonNode settings) {
    boolean matters = gate.isEmpty() || Json.isTrue(Dotted.get(settings, gate));
    keys.forEach(
        (path, samples) -> {
          for (String spelling : InstallerSettings.spellings(path, List.of())) {
            Field field = Dotted.ask(spec, spelling);
            if (matters && field.isSet() && !field.isOff() && !isSample(field, samples)) {
              field.warning(
                  "no-equal",
                  field.path() + " has no equal in Slipway, and no effect. " + because + ".",
                  fix);
            }
          }
        });
  }

  private static boolean isSample(Field field, JsonNode samples) {
    return Json.items(samples).anyMatch(sample -> loosely(sample).equals(loosely(field.node())));
  }

  /** The same for a value and for that value in quotes. */
  private static String loosely(JsonNode value) {
    return Json.canonical(value).replace("\"", "").strip().toLowerCase(Locale.ROOT);
  }
}
