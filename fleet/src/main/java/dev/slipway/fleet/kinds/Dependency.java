package dev.slipway.fleet.kinds;

import dev.slipway.kube.object.Kind;
import java.util.Comparator;

/** An object that another one names. */
public record Dependency(String apiVersion, String kind, String namespace, String name) {
  static final Comparator<Dependency> ORDER =
      Comparator.comparing(Dependency::kind).thenComparing(Dependency::name);

  public Kind servedKind() {
    return new Kind(apiVersion, kind);
  }
}
