package dev.slipway.core.finding;

import com.fasterxml.jackson.annotation.JsonProperty;

/** How much a finding matters. Only an error makes a command fail. */
public enum Severity {
  @JsonProperty("error")
  ERROR,
  @JsonProperty("warning")
  WARNING,
  @JsonProperty("info")
  INFO
}
