package dev.slipway.doctor.gather.secrets;

import java.util.Locale;
import java.util.regex.Pattern;

/** Judges by its name and its looks whether a value is a secret. */
final class Names {
  /** What a name says of its value. */
  enum Secrecy {
    NONE,
    /** It may as well name a secret as hold one, like {@code auth-secret} or {@code CACHE_KEY}. */
    POSSIBLE,
    CERTAIN
  }

  private static final int TELLING_LETTERS = 40;
  private static final int LONGEST_ORDINARY = 300;
  private static final Pattern NO_LETTER = Pattern.compile("[^a-z]+");
  private static final Pattern FILLER = Pattern.compile("(?:value|data|string|base|hash|txt)$");
  private static final Pattern CERTAIN =
      Pattern.compile(
          "(?:passw(?:or)?ds?|passphrase|(?<!by|proxy|com)pass|pwd|tokens?|secret|authorization"
              + "|(?:api|access|secret|private|client|encryption|signing|license|master|account)key)$");
  private static final Pattern POSSIBLE =
      Pattern.compile("(?:.keys?|auth|credentials?|creds|salt|signature|^sig|cookie|psk|.pw)$");
  private static final Pattern NEVER = Pattern.compile("^checksum|(?:topology|public|label)key$");

  private static final Pattern SEPARATORS = Pattern.compile("[-_./:, ]+");
  private static final Pattern WORD =
      Pattern.compile("[A-Z]?[a-z]{0,15}\\d{0,2}|[A-Z]{1,15}|\\d{1,5}|[a-z]\\d{1,2}[a-z]{1,5}\\d?");
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\(\\w+\\)|\\$\\{\\w+}|\\$[A-Z_]+|\\$\\((?:cat)?|\\{\\{.{0,80}|\\*+|%s");
  private static final Pattern STATE =
      Pattern.compile(
          "(?i)(?:true|false|yes|no|null|nil|none|unset|empty|missing|required|invalid|expired"
              + "|unauthorized|forbidden|EOF|bearer|basic)[).]?");
  private static final Pattern PLACE = Pattern.compile("\\.{0,2}/|[a-z]+://");

  private Names() {}

  /** The end decides: {@code DB_PASSWORD} holds a secret, and {@code DB_PASSWORD_FILE} does not. */
  static Secrecy secrecy(String name) {
    String end = name.substring(Math.max(0, name.length() - TELLING_LETTERS));
    String letters = NO_LETTER.matcher(end.toLowerCase(Locale.ROOT)).replaceAll("");
    letters = FILLER.matcher(letters).replaceFirst("");
    if (NEVER.matcher(letters).find()) {
      return Secrecy.NONE;
    }
    if (CERTAIN.matcher(letters).find()) {
      return Secrecy.CERTAIN;
    }
    return POSSIBLE.matcher(letters).find() ? Secrecy.POSSIBLE : Secrecy.NONE;
  }

  /** For a field, annotation or flag, where "secret" mostly means the name of a Secret. */
  static Secrecy secrecyOfField(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return lower.endsWith("secret") && !lower.contains("client") ? Secrecy.POSSIBLE : secrecy(name);
  }

  static boolean hides(Secrecy secrecy, String value) {
    return switch (secrecy) {
      case NONE -> false;
      case POSSIBLE -> !harmless(value) && !ordinary(value);
      case CERTAIN -> !harmless(value);
    };
  }

  /** Whether it only says where a secret is, or whether there is one. */
  static boolean harmless(String value) {
    return value.isBlank()
        || value.equals(Scrubber.HIDDEN)
        || REFERENCE.matcher(value).matches()
        || STATE.matcher(value).matches()
        || (PLACE.matcher(value).lookingAt() && ordinary(value));
  }

  /** Whether it is made of words and small numbers, as names, hosts and paths are. */
  static boolean ordinary(String value) {
    return value.length() <= LONGEST_ORDINARY
        && SEPARATORS.splitAsStream(value).allMatch(word -> WORD.matcher(word).matches());
  }
}
