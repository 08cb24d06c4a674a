package dev.slipway.fleetfile.folder;

import dev.slipway.kube.object.Kind;

/**
 * When a kind is applied, so that nothing is placed before its rules are there. Removal goes the
 * other way.
 */
public enum Stage {
  DEFINITIONS,
  RULES,
  POLICIES,
  SETTINGS,
  WORKLOADS,
  /**
   * What acts on workloads. Admission is among it, since its servers may be workloads themselves.
   */
  ADDITIONS;

  public static Stage of(Kind kind) {
    return switch (kind.group()) {
      case "apiextensions.k8s.io" -> DEFINITIONS;
      case "config.karmada.io", "fleet.slipway.dev", "remedy.karmada.io", "scheduling.k8s.io" ->
          RULES;
      case "policy.karmada.io" -> kind.name().endsWith("PropagationPolicy") ? POLICIES : RULES;
      case "rbac.authorization.k8s.io", "storage.k8s.io" -> SETTINGS;
      case "autoscaling.karmada.io",
          "apps.karmada.io",
          "networking.karmada.io",
          "multicluster.x-k8s.io",
          "admissionregistration.k8s.io" ->
          ADDITIONS;
      case "" ->
          switch (kind.name()) {
            case "Namespace" -> DEFINITIONS;
            case "Pod", "ReplicationController" -> WORKLOADS;
            default -> SETTINGS;
          };
      default -> WORKLOADS;
    };
  }
}
