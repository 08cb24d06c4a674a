package dev.slipway.fleet.dispatch;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.KubeObject;
import java.util.Map;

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
}
