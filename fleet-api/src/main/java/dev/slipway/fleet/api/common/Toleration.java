package dev.slipway.fleet.api.common;

import org.jspecify.annotations.Nullable;

/** Lets a workload onto clusters with matching taints. */
public record Toleration(
    String key, String operator, String value, String effect, @Nullable Long tolerationSeconds) {
  public boolean tolerates(Taint taint) {
    return (effect.isEmpty() || effect.equals(taint.effect()))
        && (key.isEmpty() || key.equals(taint.key()))
        && (operator.equals("Exists") || value.equals(taint.value()));
  }
}
