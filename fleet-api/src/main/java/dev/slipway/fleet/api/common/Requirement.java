package dev.slipway.fleet.api.common;

import dev.slipway.fleet.api.schema.Check;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Holds;
import dev.slipway.fleet.api.schema.OneOf;
import dev.slipway.fleet.api.schema.Required;
import dev.slipway.fleet.api.schema.Syntax;
import java.util.Collections;
import java.util.List;

/** One term of a label or field selector. */
@Check(
    rule = "(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)",
    message =
        "In and NotIn need values, Exists and DoesNotExist take none: change the"
            + " operator or the values")
public record Requirement(
    @Doc("The label or field.") @Required @Holds(Syntax.LABEL_KEY) String key,
    @Doc("How it is compared.") @Required @OneOf({"In", "NotIn", "Exists", "DoesNotExist"})
        String operator,
    @Doc("What In and NotIn compare it with.") @Holds(Syntax.LABEL_VALUE) List<String> values) {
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
