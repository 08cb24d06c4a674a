package dev.slipway.fleet.rollout;

import com.fasterxml.jackson.annotation.JsonValue;

/** Where a rollout stands. Its words are the reasons of the binding's condition. */
public enum Phase {
  PROGRESSING("Progressing"),
  SOAKING("Soaking"),
  AWAITING_PROMOTION("AwaitingPromotion"),
  AWAITING_MEMBERS("AwaitingMembers"),
  /** A changed cluster is in trouble, and still has time to recover. */
  HALTED("Halted"),
  /** That time is up. The rollout goes on only if the cluster recovers after all. */
  FAILED("Failed"),
  ROLLING_BACK("RollingBack"),
  ROLLED_BACK("RolledBack"),
  COMPLETE("Complete");

  private final String word;

  Phase(String word) {
    this.word = word;
  }

  /** Whether the template's revision is not going to reach all clusters, as things are. */
  public boolean isFailure() {
    return this == FAILED || this == ROLLING_BACK || this == ROLLED_BACK;
  }

  /** Whether there is nothing more to wait for. */
  public boolean isEnd() {
    return this == COMPLETE || this == FAILED || this == ROLLED_BACK;
  }

  @JsonValue
  @Override
  public String toString() {
    return word;
  }
}
