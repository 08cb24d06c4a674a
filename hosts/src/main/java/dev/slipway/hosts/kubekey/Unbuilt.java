package dev.slipway.hosts.kubekey;

import dev.slipway.core.yaml.Field;

/** Findings for what KubeKey builds and Slipway does not. A field that is off gets none. */
final class Unbuilt {
  private Unbuilt() {}

  /** For a field without which the cluster is still what the user meant. */
  static void warn(Field field, String reason) {
    if (!field.isOff()) {
      field.warning(
          "field-ignored", field.path() + " has no effect: " + reason + ".", "Remove it.");
    }
  }

  /** The same, for a field that is also harmless at the value that KubeKey gives it. */
  static void warnUnless(Field field, String usual, String reason) {
    if (!field.typed().strip().equalsIgnoreCase(usual)) {
      warn(field, reason);
    }
  }

  /** For a part that the cluster would lack. The user may go on without it. */
  static void lacks(Field field, String code, String part, String instead) {
    if (!field.isOff()) {
      field.judgement(code + "-not-built", "Slipway does not set up " + part + ".", instead);
    }
  }

  /** For a choice that would make another cluster altogether. */
  static void refuse(Field field, String choice, String instead) {
    field.error("not-supported", "Slipway does not support " + choice + ".", instead);
  }
}
