package dev.slipway.fleet.api.policy;

import dev.slipway.core.json.Json;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.KubeObject;

/** An OverridePolicy or a ClusterOverridePolicy; only their scope differs. */
public record OverridePolicy(KubeObject object, OverrideSpec spec) {
  public static OverridePolicy of(KubeObject object) {
    return new OverridePolicy(
        Informer.trimmed(object), Json.read(object.spec(), OverrideSpec.class));
  }

  public boolean clusterWide() {
    return object.namespace().isEmpty();
  }

  @Override
  public String toString() {
    return object.toString();
  }
}
