package dev.slipway.fleet.api.common;

import dev.slipway.fleet.api.schema.Check;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Holds;
import dev.slipway.fleet.api.schema.MaxSize;
import dev.slipway.fleet.api.schema.Syntax;
import java.util.List;
import java.util.Map;

/** Chooses by labels. All its terms must hold, so an empty one chooses everything. */
public record LabelSelector(
    @Doc("Labels that must have these values.")
        @MaxSize(64)
        @Holds(Syntax.LABEL_VALUE)
        @Check(
            rule = "self.all(key, !format.qualifiedName().validate(key).hasValue())",
            message = "a key is not a label's name: write it like tier or example.com/tier")
        Map<String, String> matchLabels,
    @Doc("Terms that must all hold.") @MaxSize(64) List<Requirement> matchExpressions) {
  public boolean matches(Map<String, String> labels) {
    return labels.entrySet().containsAll(matchLabels.entrySet())
        && matchExpressions.stream().allMatch(term -> term.holdsFor(valueOf(term.key(), labels)));
  }

  private static List<String> valueOf(String key, Map<String, String> labels) {
    String value = labels.get(key);
    return value == null ? List.of() : List.of(value);
  }
}
