package dev.slipway.fleet.scope;

import dev.slipway.fleet.api.FleetResources;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.util.Map;
import java.util.TreeMap;

/** What differs between a namespaced kind and its cluster-wide twin: their names and marks. */
public enum Scope {
  NAMESPACED("propagationpolicy", "resourcebinding", "karmada.io/binding-controller"),
  CLUSTER(
      "clusterpropagationpolicy",
      "clusterresourcebinding",
      "karmada.io/cluster-resource-binding-controller");

  private final Identifiers policy;
  private final Identifiers binding;
  private final String bindingFinalizer;

  Scope(String policyKind, String bindingKind, String bindingFinalizer) {
    policy = new Identifiers(policyKind + ".karmada.io/");
    binding = new Identifiers(bindingKind + ".karmada.io/");
    this.bindingFinalizer = bindingFinalizer;
  }

  /** The label and annotations by which one object points to another. */
  public record Identifiers(String prefix) {
    public String idLabel() {
      return prefix + "permanent-id";
    }

    public String nameAnnotation() {
      return prefix + "name";
    }

    public String namespaceAnnotation() {
      return prefix + "namespace";
    }

    /** The annotations that name the object with this key. */
    public Map<String, String> naming(Key key) {
      Map<String, String> annotations = new TreeMap<>(Map.of(nameAnnotation(), key.name()));
      if (!key.namespace().isEmpty()) {
        annotations.put(namespaceAnnotation(), key.namespace());
      }
      return annotations;
    }
  }

  public static Scope of(Key key) {
    return key.namespace().isEmpty() ? CLUSTER : NAMESPACED;
  }

  public Identifiers policy() {
    return policy;
  }

  public Identifiers binding() {
    return binding;
  }

  public String bindingFinalizer() {
    return bindingFinalizer;
  }

  public Resource bindings() {
    return this == CLUSTER ? FleetResources.CLUSTER_BINDINGS : FleetResources.BINDINGS;
  }

  public Resource propagationPolicies() {
    return this == CLUSTER
        ? FleetResources.CLUSTER_PROPAGATION_POLICIES
        : FleetResources.PROPAGATION_POLICIES;
  }

  public Resource overridePolicies() {
    return this == CLUSTER
        ? FleetResources.CLUSTER_OVERRIDE_POLICIES
        : FleetResources.OVERRIDE_POLICIES;
  }
}
