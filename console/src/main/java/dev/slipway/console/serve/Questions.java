package dev.slipway.console.serve;

/** What a page may ask beside the feed. Each may throw {@link Refused}. */
public interface Questions {
  /** Why the workload with this key in the feed is where it is. */
  Object why(String workload);

  /** Starts an examination of a member, or of the hub for "". Its result goes into the feed. */
  void examine(String place);
}
