package dev.slipway.core.yaml;

import dev.slipway.core.text.Spelling;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How findings quote a user's text. */
public final class Words {
  /** A lost comma, colon or line break can glue a password to the key or value before it. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(?i)(?!.*(pass(word|phrase)|private_?key[^p_]).)[\\p{L}\\w./:\\[\\]-]{1,100}");

  private static final int MOST_LISTED = 5;

  private Words() {}

  /** The text if it is one plain word, and otherwise a mark that it is left out. */
  public static String shown(String text) {
    return isPlain(text) || text.equalsIgnoreCase("privateKeyPassphrase") ? text : "...";
  }

  public static boolean isPlain(String text) {
    return HARMLESS.matcher(text).matches();
  }

  /** The known word that this one is a slip for, whatever the case and the dashes. */
  public static Optional<String> nearest(String word, Collection<String> known) {
    if (!isPlain(word)) {
      return Optional.empty();
    }
    Map<String, String> byBareForm = new LinkedHashMap<>();
    known.stream()
        .filter(Words::isPlain)
        .forEach(other -> byBareForm.putIfAbsent(bare(other), other));
    return Spelling.nearest(bare(word), List.copyOf(byBareForm.keySet())).map(byBareForm::get);
  }

  /** A sentence and a space, or "" if nothing is near. */
  public static String didYouMean(String word, Collection<String> known) {
    return nearest(word, known).map(nearest -> "Did you mean '" + nearest + "'? ").orElse("");
  }

  public static String some(List<String> names) {
    String first =
        names.stream().limit(MOST_LISTED).map(Words::shown).collect(Collectors.joining(", "));
    return names.size() > MOST_LISTED
        ? first + " and " + (names.size() - MOST_LISTED) + " more"
        : first;
  }

  private static String bare(String word) {
    return word.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
  }
}
