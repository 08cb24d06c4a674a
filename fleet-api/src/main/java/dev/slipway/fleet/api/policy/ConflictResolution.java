package dev.slipway.fleet.api.policy;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What to do about an object that a member has already and that no hub manages. */
public enum ConflictResolution {
  @JsonProperty("Abort")
  ABORT,
  @JsonProperty("Overwrite")
  OVERWRITE
}
