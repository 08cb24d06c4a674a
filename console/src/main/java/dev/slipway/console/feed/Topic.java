package dev.slipway.console.feed;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The tables that a page keeps a copy of. */
public enum Topic {
  SESSION,
  CONTACT,
  CLUSTERS,
  WORKLOADS,
  ROLLOUTS,
  EXAMS;

  /** The key in a table that has one row. */
  public static final String ONLY = "";

  @JsonValue
  String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
