package dev.slipway.fleet.api.common;

import java.util.Collections;
import java.util.List;

/** One term of a label or field selector. */
public record Requirement(String key, String operator, List<String> values) {
  /** Whether the term holds for a key that has these values; an absent key has none. */
  public boolean holdsFor(List<String> actual) {
    return switch (operator) {
      case "In" -> !Collections.disjoint(values, actual);
      case "NotIn" -> Collections.disjoint(values, actual);
      case "Exists" -> !actual.isEmpty();
      case "DoesNotExist" -> actual.isEmpty();
      default -> false;
    };
  }
}
