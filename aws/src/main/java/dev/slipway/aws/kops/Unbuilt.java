package dev.slipway.aws.kops;

import dev.slipway.core.yaml.Field;
import java.util.Locale;

/** Findings for what kOps builds and Slipway does not. */
final class Unbuilt {
  static final String PAGE = "docs/kops.md";

  private Unbuilt() {}

  /** For a field without which the cluster is still what the user meant. */
  static void warn(Field field, String reason) {
    field.warning("field-ignored", field.path() + " has no effect: " + reason + ".", "Remove it.");
  }

  static void warnIfSet(Field field, String reason) {
    if (field.isSet()) {
      warn(field, reason);
    }
  }

  /** For an old or foreign form that is read as something close to it. */
  static void translate(Field field, String message, String fix) {
    field.warning("field-translated", message, fix);
  }

  /** For a part that the cluster would lack. The user may go on without it. */
  static void lacks(Field field, String instead) {
    String key = field.path().replaceAll("\\[\\d+]", "").replaceFirst(".*\\.", "");
    String code =
        key.replaceAll("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "-")
            .toLowerCase(Locale.ROOT);
    field.judgement(
        code + "-not-built",
        "Slipway does not build what "
            + field.path()
            + " asks for, so the cluster would be a different one.",
        instead);
  }

  /** For a choice that would make another cluster altogether. */
  static void refuse(Field field, String choice, String instead) {
    field.error("not-supported", "Slipway does not support " + choice + ".", instead);
  }
}
