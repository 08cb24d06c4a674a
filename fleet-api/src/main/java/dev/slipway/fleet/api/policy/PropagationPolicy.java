package dev.slipway.fleet.api.policy;

import dev.slipway.core.json.Json;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.KubeObject;

/** A PropagationPolicy or a ClusterPropagationPolicy; only their scope differs. */
public record PropagationPolicy(KubeObject object, PropagationSpec spec) {
  public static PropagationPolicy of(KubeObject object) {
    return new PropagationPolicy(
        Informer.trimmed(object), Json.read(object.spec(), PropagationSpec.class));
  }

  public boolean clusterWide() {
    return object.namespace().isEmpty();
  }

  @Override
  public String toString() {
    return object.toString();
  }
}
