package dev.slipway.core.yaml;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reports the keys of a document that no reader asked for. */
public final class StrayKeys {
  /**
   * How one kind of file treats them.
   *
   * @param page the page of the manual that lists its keys
   * @param tolerant whether a key that resembles no known one is only a warning
   * @param origin the program that the format comes from
   * @param dead what to do about keys that it has stopped reading, by their names in lower case
   */
  public record Rules(String page, boolean tolerant, String origin, Map<String, String> dead) {}

  private final Rules rules;

  /** Where each key belongs, by its name in lower case. */
  private final Map<String, String> homes = new HashMap<>();

  private final List<Field> maps = new ArrayList<>();

  private StrayKeys(Rules rules) {
    this.rules = rules;
  }

  /** To call once all of the document has been read. */
  public static void report(Field root, Rules rules) {
    StrayKeys strays = new StrayKeys(rules);
    strays.collect(root);
    strays.maps.forEach(strays::reportIn);
  }

  private void collect(Field field) {
    if (field.hasFixedKeys()) {
      maps.add(field);
      field.asked().forEach((key, child) -> homes.putIfAbsent(lower(key), child.path()));
    }
    field.asked().values().forEach(this::collect);
    field.itemsRead().forEach(this::collect);
  }

  private void reportIn(Field map) {
    Set<String> known = map.asked().keySet();
    boolean mayBeSecret = map.asked().values().stream().anyMatch(Field::holdsSecret);
    boolean besideSecret =
        map.asked().values().stream().anyMatch(child -> child.holdsSecret() && child.isSet());
    for (String key : map.keys()) {
      if (known.stream().anyMatch(key::equalsIgnoreCase)) {
        continue;
      }
      Field stray = map.child(key);

      if (!Words.isPlain(key) || (mayBeSecret && stray.node().isNull())) {
        reportUnnamed(map, stray, besideSecret);
      } else {
        reportNamed(key, stray, known);
      }
    }
  }

  /** Between braces a comma ends a value, and so the rest of a password turns into a key. */
  private static void reportUnnamed(Field map, Field stray, boolean besideSecret) {
    stray
        .named(map.path())
        .error(
            "stray-text",
            "There is text that is not a known key with a value. It is not shown, since it may be"
                + " part of a secret.",
            besideSecret
                ? "Put a password in quotes if it has a comma, and a space after each key's colon."
                : "Put a colon and a space after each key.");
  }

  private void reportNamed(String key, Field stray, Set<String> known) {
    String dead = rules.dead().get(lower(key));
    Optional<String> meant = Words.nearest(key, known);
    String home = homes.get(lower(key));
    String unknown = "'" + key + "' is not a known key here, so it would have no effect.";
    if (dead != null) {
      stray.warning(
          "dead-key", "'" + key + "' has no effect, in " + rules.origin() + " either.", dead);
    } else if (meant.isPresent()) {
      stray.error("misspelt-key", unknown, "Did you mean '" + meant.get() + "'?");
    } else if (stray.isOff() || key.startsWith("x-")) {
      stray.warning("unknown-key", unknown, "Remove it.");
    } else if (home != null && !rules.tolerant()) {
      stray.judgement(
          "misplaced-key", unknown, "Did you mean " + home + "? Check the indentation.");
    } else if (rules.tolerant()) {
      stray.warning(
          "unknown-key", unknown, "Check the indentation; " + rules.page() + " lists the keys.");
    } else {
      stray.judgement("unknown-key", unknown, "Remove it; " + rules.page() + " lists the keys.");
    }
  }

  private static String lower(String key) {
    return key.toLowerCase(Locale.ROOT);
  }
}
