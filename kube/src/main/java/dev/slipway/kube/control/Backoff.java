package dev.slipway.kube.control;

import java.time.Duration;

/** Pauses that double from the first up to the longest. */
public record Backoff(Duration first, Duration longest) {
  /** The pause after this many failures in a row, counted from 1. */
  public Duration after(int failures) {
    Duration doubled = first.multipliedBy(1L << Math.clamp(failures - 1L, 0, 20));
    return doubled.compareTo(longest) < 0 ? doubled : longest;
  }
}
