package dev.slipway.fleet.maintenance;

import dev.slipway.fleet.template.Ref;

/**
 * What a stage means for one workload on one of its members.
 *
 * @param detail where it goes, or a clause that says why it stays
 * @param healthy whether it is healthy on the member now
 */
public record Fate(Ref workload, String member, Kind kind, String detail, boolean healthy) {
  public enum Kind {
    /** It leaves, and comes back. */
    MOVES,
    /** An earlier run has moved it, and it comes back. */
    RETURNS,
    /** It stays, and is healthy on a member of another stage too. */
    COVERED,
    /** It stays, and the upgrade may interrupt it. */
    EXPOSED
  }

  /** Whether it is meant to run throughout. */
  boolean isSafe() {
    return kind != Kind.EXPOSED;
  }

  /** As a line of a plan. */
  String line(boolean withMember) {
    String what = workload + (withMember ? " on " + member : "");
    return switch (kind) {
      case MOVES -> "~ %s: %s".formatted(what, detail);
      case RETURNS -> "~ %s: it has left already".formatted(what);
      case COVERED -> "= %s stays: %s".formatted(what, detail);
      case EXPOSED -> "= %s stays, and is healthy nowhere else: %s".formatted(what, detail);
    };
  }
}
