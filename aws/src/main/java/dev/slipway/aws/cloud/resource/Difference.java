package dev.slipway.aws.cloud.resource;

import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One field that is not as wanted.
 *
 * @param entry the key, if the field is a map; else ""
 * @param before null where it is absent; so is {@code after}
 */
public record Difference(
    String field, String entry, @Nullable String before, @Nullable String after) {
  /** Under another name, or with other words for its values. */
  public Difference told(String label, UnaryOperator<String> value) {
    return new Difference(
        label,
        "",
        before == null ? null : value.apply(before),
        after == null ? null : value.apply(after));
  }

  /** Such as {@code ~ max: 2 -> 5}, {@code + rules: tcp 22 from 10.0.0.0/8}. */
  @Override
  public String toString() {
    String label =
        (field.contains(" ") ? field : field.replaceAll("(?=[A-Z])", " ").toLowerCase(Locale.ROOT))
            + (entry.isEmpty() ? "" : " " + entry);
    if (before == null || after == null) {
      return before == null ? "+ " + label + ": " + after : "- " + label + ": " + before;
    }
    return "~ %s: %s -> %s"
        .formatted(label, before.isEmpty() ? "none" : before, after.isEmpty() ? "none" : after);
  }
}
