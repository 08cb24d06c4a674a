package dev.slipway.kube.object;

import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Tells whether a stored object still says what a manifest does. */
public final class Subset {
  private Subset() {}

  /** What others have added to maps does not count. Lists must match item by item. */
  public static boolean contains(JsonNode actual, JsonNode wanted) {
    if (wanted.isObject()) {
      return wanted.properties().stream()
          .allMatch(field -> contains(actual.path(field.getKey()), field.getValue()));
    }
    if (wanted.isArray()) {
      return wanted.size() == actual.size()
          && IntStream.range(0, wanted.size())
              .allMatch(i -> contains(actual.path(i), wanted.path(i)));
    }
    if (wanted.isNumber() && actual.isNumber()) {
      return wanted.decimalValue().compareTo(actual.decimalValue()) == 0;
    }
    return wanted.isNull() ? actual.isNull() || actual.isMissingNode() : wanted.equals(actual);
  }
}
