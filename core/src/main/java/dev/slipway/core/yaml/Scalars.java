package dev.slipway.core.yaml;

import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** What an unquoted scalar means. That is YAML 1.1 as kubectl has it, where dates stay text. */
final class Scalars {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final Pattern NULL = Pattern.compile("~|null|Null|NULL|");
  private static final Pattern TRUE = Pattern.compile("y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE");
  private static final Pattern FALSE =
      Pattern.compile("n|N|no|No|NO|off|Off|OFF|false|False|FALSE");
  private static final Pattern NOT_FINITE =
      Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");
  private static final Pattern INTEGER =
      Pattern.compile(
          "(?<sign>[-+]?)(0[xX](?<base16>\\p{XDigit}{1,64})|0[bB](?<base2>[01]{1,64})"
              + "|0[oO]?(?<base8>[0-7]{1,64})|(?<base10>0|[1-9][0-9]{0,19}))");
  private static final Pattern FLOAT =
      Pattern.compile("[-+]?(\\.[0-9]++|[0-9]++(\\.[0-9]*+)?)([eE][-+]?[0-9]++)?");

  /** More than any one reader takes for a number, a time in base 60, a date or a special key. */
  private static final Pattern TYPED_BY_SOME_READER =
      Pattern.compile(
          "[-+.0-9_][-+.,:_0-9a-fox]*|[0-9]{4}-[0-9]{1,2}-[0-9].*|[-+]?\\.(inf|nan)"
              + "|~|null|y|n|yes|no|on|off|true|false|<<|=|",
          Pattern.CASE_INSENSITIVE);

  /** Up to here a double holds every integer. */
  private static final double EXACT = 0x1p53;

  private Scalars() {}

  static JsonNode resolve(String text) {
    if (NULL.matcher(text).matches()) {
      return NODES.nullNode();
    }
    if (TRUE.matcher(text).matches() || FALSE.matcher(text).matches()) {
      return NODES.booleanNode(TRUE.matcher(text).matches());
    }
    if ("+-.0123456789".indexOf(text.charAt(0)) < 0) {
      return NODES.stringNode(text);
    }
    String digits = text.replace("_", "");
    return integer(digits).or(() -> fraction(digits)).orElseGet(() -> NODES.stringNode(text));
  }

  /** Whether it spells infinity or not-a-number, which JSON cannot hold. */
  static boolean isNotFinite(String text) {
    return NOT_FINITE.matcher(text).matches();
  }

  /** Whether every reader takes it for a string even without quotes. */
  static boolean isPlainlyText(String text) {
    return !TYPED_BY_SOME_READER.matcher(text).matches();
  }

  private static Optional<JsonNode> integer(String text) {
    Matcher parts = INTEGER.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    return Stream.of(10, 8, 16, 2)
        .filter(base -> parts.group("base" + base) != null)
        .map(base -> new BigInteger(parts.group("sign") + parts.group("base" + base), base))
        .filter(value -> value.bitLength() <= Long.SIZE)
        .findFirst()
        .map(Scalars::smallest);
  }

  private static Optional<JsonNode> fraction(String text) {
    double value = FLOAT.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
    if (!Double.isFinite(value)) {
      return Optional.empty();
    }
    // kubectl sends 3.0 as 3, so an integer field accepts it.
    boolean whole = value == Math.rint(value) && Math.abs(value) <= EXACT;
    return Optional.of(
        whole ? smallest(BigInteger.valueOf((long) value)) : NODES.numberNode(value));
  }

  /** The node that parsing JSON gives, since nodes of different widths are never equal. */
  private static JsonNode smallest(BigInteger value) {
    if (value.bitLength() < Integer.SIZE) {
      return NODES.numberNode(value.intValue());
    }
    return value.bitLength() < Long.SIZE
        ? NODES.numberNode(value.longValue())
        : NODES.numberNode(value);
  }
}
