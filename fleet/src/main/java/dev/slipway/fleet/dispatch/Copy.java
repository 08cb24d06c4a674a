package dev.slipway.fleet.dispatch;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.KubeObject;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An object on a member.
 *
 * @param scaledByOthers whether someone has taken over its replicas through the scale subresource
 */
record Copy(KubeObject object, boolean scaledByOthers) {
  static Copy of(KubeObject object) {
    boolean scaled =
        Json.items(object.metadata().path("managedFields"))
            .anyMatch(entry -> Json.text(entry.path("subresource")).equals("scale"));
    return new Copy(Informer.trimmed(object), scaled);
  }

  boolean isManaged() {
    return object.label(Marks.MANAGED).equals("true");
  }

  boolean has(Map.Entry<String, String> label) {
    return !label.getValue().isEmpty() && object.label(label.getKey()).equals(label.getValue());
  }

  boolean isRemovableBy(Map.Entry<String, String> owner) {
    return isManaged() && has(owner) && !object.terminating();
  }

  /** Whether it has every value of the manifest. What others have added to maps does not count. */
  boolean contains(ObjectNode manifest) {
    return contains(object.json(), manifest);
  }

  private static boolean contains(JsonNode actual, JsonNode wanted) {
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
