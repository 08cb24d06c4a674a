package dev.slipway.fleet.join;

import java.time.Instant;
import java.util.Optional;

/**
 * A service account's token.
 *
 * @param lastsWith the UID of the account, for a token that was requested and need never be
 *     renewed; otherwise ""
 * @param expires present if that is soon enough to matter
 */
record Token(String text, String lastsWith, Optional<Instant> expires) {
  @Override
  public String toString() {
    return "Token[hidden]";
  }
}
