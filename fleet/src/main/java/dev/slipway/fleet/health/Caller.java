package dev.slipway.fleet.health;

/**
 * Who calls a member, in the words of its Ready condition.
 *
 * @param rejection what to say if the member refuses the caller's token
 */
record Caller(String subject, String rejection) {
  static final Caller HUB =
      new Caller(
          "The hub",
          "The cluster rejects the hub's token. Run `slipway fleet join` again for a new one.");
  static final Caller AGENT =
      new Caller(
          "Its agent",
          "The cluster rejects its agent's credential. Run `slipway fleet register` again.");
}
