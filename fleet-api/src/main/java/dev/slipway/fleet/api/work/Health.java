package dev.slipway.fleet.api.work;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Whether a copy works, by the rule for its kind. */
public enum Health {
  @JsonProperty("Healthy")
  HEALTHY,
  @JsonProperty("Unhealthy")
  UNHEALTHY,
  @JsonProperty("Unknown")
  UNKNOWN
}
