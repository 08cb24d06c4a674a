package dev.slipway.fleet.api.common;

import java.util.List;
import java.util.Map;

/** Chooses by labels. All its terms must hold, so an empty one chooses everything. */
public record LabelSelector(Map<String, String> matchLabels, List<Requirement> matchExpressions) {
  public boolean matches(Map<String, String> labels) {
    return labels.entrySet().containsAll(matchLabels.entrySet())
        && matchExpressions.stream().allMatch(term -> term.holdsFor(valueOf(term.key(), labels)));
  }

  private static List<String> valueOf(String key, Map<String, String> labels) {
    String value = labels.get(key);
    return value == null ? List.of() : List.of(value);
  }
}
