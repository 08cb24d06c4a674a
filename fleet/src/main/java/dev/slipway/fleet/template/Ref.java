package dev.slipway.fleet.template;

import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;

/**
 * Names an object on the hub and its copies on members, in whichever version they are read.
 *
 * @param group "" for the core group
 * @param namespace "" for a cluster-scoped object
 */
public record Ref(String group, String kind, String namespace, String name) {
  public static Ref of(Kind kind, Key key) {
    return new Ref(kind.group(), kind.name(), key.namespace(), key.name());
  }

  public static Ref of(KubeObject object) {
    return of(object.kind(), object.key());
  }

  /** The template that a binding is for. */
  public static Ref of(Binding binding) {
    BindingSpec.Reference resource = binding.spec().resource();
    return of(
        new Kind(resource.apiVersion(), resource.kind()),
        new Key(resource.namespace(), resource.name()));
  }

  public Key key() {
    return new Key(namespace, name);
  }

  public boolean is(Kind other) {
    return kind.equals(other.name()) && group.equals(other.group());
  }

  @Override
  public String toString() {
    return kind + " " + key();
  }
}
