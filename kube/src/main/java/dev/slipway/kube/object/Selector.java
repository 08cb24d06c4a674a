package dev.slipway.kube.object;

import dev.slipway.core.json.Json;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A label selector, or one term of a node selector. All its requirements must hold. */
public record Selector(List<Requirement> requirements) {
  /** One condition on one label. */
  public record Requirement(String key, String operator, List<String> values) {
    /** Whether it holds for labels as they stand in an object's tree. */
    public boolean holdsFor(JsonNode labels) {
      boolean present = labels.has(key);
      String value = Json.text(labels.path(key));
      return switch (operator) {
        case "In" -> present && values.contains(value);
        case "NotIn" -> !present || !values.contains(value);
        case "Exists" -> present;
        case "DoesNotExist" -> !present;
        case "Gt" -> compare(value) > 0;
        case "Lt" -> compare(value) < 0;
        default -> false;
      };
    }

    /** Zero unless both are whole numbers. */
    private int compare(String value) {
      try {
        return values.size() == 1
            ? Long.compare(Long.parseLong(value), Long.parseLong(values.getFirst()))
            : 0;
      } catch (NumberFormatException _) {
        return 0;
      }
    }

    /** As {@code kubectl -l} takes it. */
    @Override
    public String toString() {
      String list = String.join(",", values);
      return switch (operator) {
        case "In" -> values.size() == 1 ? key + "=" + list : key + " in (" + list + ")";
        case "NotIn" -> values.size() == 1 ? key + "!=" + list : key + " notin (" + list + ")";
        case "Exists" -> key;
        case "DoesNotExist" -> "!" + key;
        case "Gt" -> key + ">" + list;
        case "Lt" -> key + "<" + list;
        default -> key + " " + operator + " " + list;
      };
    }
  }

  /**
   * From {@code matchLabels} and {@code matchExpressions}. An absent selector reads as an empty
   * one, which matches everything: where it means nothing instead, the caller must ask first.
   */
  public static Selector of(JsonNode selector) {
    return new Selector(
        Stream.concat(
                ofLabels(selector.path("matchLabels")).requirements.stream(),
                Json.items(selector.path("matchExpressions"))
                    .map(term -> Json.read(term, Requirement.class)))
            .toList());
  }

  /** From a plain map, such as a Service's selector or a pod's {@code nodeSelector}. */
  public static Selector ofLabels(JsonNode labels) {
    return new Selector(
        Json.stringMap(labels).entrySet().stream()
            .map(label -> new Requirement(label.getKey(), "In", List.of(label.getValue())))
            .toList());
  }

  public boolean isEmpty() {
    return requirements.isEmpty();
  }

  public boolean matches(KubeObject object) {
    return matches(object.metadata().path("labels"));
  }

  public boolean matches(JsonNode labels) {
    for (Requirement requirement : requirements) {
      if (!requirement.holdsFor(labels)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public String toString() {
    return requirements.stream().map(Requirement::toString).collect(Collectors.joining(","));
  }
}
