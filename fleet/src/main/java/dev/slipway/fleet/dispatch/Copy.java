package dev.slipway.fleet.dispatch;

import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.ownership.Owners;
import dev.slipway.fleet.render.Manifests;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.KubeObject;
import java.util.Map;

/**
 * An object on a member.
 *
 * @param scaledByOthers whether someone has taken over its replicas through the scale subresource
 * @param inherited whether an earlier writer still owns fields that are now the hub's to decide
 */
record Copy(KubeObject object, boolean scaledByOthers, boolean inherited) {
  static Copy of(KubeObject object) {
    Owners owners = Owners.of(object);
    boolean inherited = object.annotation(Manifests.DIGEST).isEmpty() || owners.linger();
    return new Copy(Informer.trimmed(object).frozen(), owners.scaledByOthers(), inherited);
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
