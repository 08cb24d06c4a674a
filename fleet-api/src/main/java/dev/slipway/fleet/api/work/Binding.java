package dev.slipway.fleet.api.work;

import dev.slipway.core.json.Json;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;

/** A ResourceBinding or a ClusterResourceBinding; only their scope differs. */
public record Binding(KubeObject object, BindingSpec spec, BindingStatus status) {
  public static Binding of(KubeObject object) {
    return new Binding(
        Informer.trimmed(object).frozen(),
        Json.read(object.spec(), BindingSpec.class),
        Json.read(object.status(), BindingStatus.class));
  }

  @Override
  public String toString() {
    return object.toString();
  }

  /** The kind of its template, in the version that was bound. */
  public Kind templateKind() {
    return new Kind(spec.resource().apiVersion(), spec.resource().kind());
  }
}
