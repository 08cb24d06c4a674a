package dev.slipway.kube.control;

/** How much somebody waits for a key. Among keys of one rank, the later of these goes first. */
public enum Haste {
  /** A look that follows from something else, as after a start or a change to a cluster. */
  ROUTINE,
  /** Somebody has made or deleted the object. */
  PROMPT,
  /** Somebody has edited what runs already. */
  URGENT;

  public Haste orMore(Haste other) {
    return compareTo(other) < 0 ? other : this;
  }
}
