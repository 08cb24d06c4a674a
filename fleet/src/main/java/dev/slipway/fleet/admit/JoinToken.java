package dev.slipway.fleet.admit;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.security.SecureRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A bootstrap token of Kubernetes. Its id is public, and its secret is not. */
public record JoinToken(String id, String secret) {
  private static final Pattern WHOLE = Pattern.compile("([a-z0-9]{6})\\.([a-z0-9]{16})");
  private static final String DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789";
  private static final SecureRandom RANDOM = new SecureRandom();

  static JoinToken draw() {
    return new JoinToken(draw(6), draw(16));
  }

  /** Throws a {@link Failure} that does not quote the text. */
  public static JoinToken parse(String text) {
    Matcher parts = WHOLE.matcher(text.strip());
    if (!parts.matches()) {
      throw new Failure(
          Finding.error(
              "token-malformed",
              "--token",
              "A token is 6 lower-case letters or digits, a dot, and 16 more.",
              "Copy all of it from `slipway fleet token create`."));
    }
    return new JoinToken(parts.group(1), parts.group(2));
  }

  public String reveal() {
    return id + "." + secret;
  }

  @Override
  public String toString() {
    return id;
  }

  private static String draw(int length) {
    return RANDOM
        .ints(length, 0, DIGITS.length())
        .mapToObj(i -> DIGITS.substring(i, i + 1))
        .collect(Collectors.joining());
  }
}
