package dev.slipway.kube.object;

import dev.slipway.core.json.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Kubernetes' amounts, such as {@code 500m}, {@code 2Gi} and {@code 1e3}. */
public final class Quantity {
  private static final Pattern FORM =
      Pattern.compile(
          "([+-]?(?:\\d{1,40}(?:\\.\\d{0,40})?|\\.\\d{1,40}))(?:([KMGTPE])i|([numkMGTPE])|([eE][+-]?\\d{1,2}))?");
  private static final String BINARY = "KMGTPE";
  private static final String DECIMAL = "num kMGTPE";
  private static final BigDecimal KIBI = BigDecimal.valueOf(1024);

  private static final int DIGITS_OF_A_LONG = 18;
  private static final Map<String, BigDecimal> USUAL_UNITS =
      Map.of(
          "",
          BigDecimal.ONE,
          "m",
          BigDecimal.valueOf(1, 3),
          "Ki",
          KIBI,
          "Mi",
          KIBI.pow(2),
          "Gi",
          KIBI.pow(3));

  private Quantity() {}

  /** The exact amount; empty if the text is no quantity. */
  public static Optional<BigDecimal> parse(String text) {
    return parseUsual(text).or(() -> parseAny(text));
  }

  /**
   * A whole number in the units in which nodes report. The scheduler reads three for each node of
   * the fleet, and the pattern would take most of its time.
   */
  private static Optional<BigDecimal> parseUsual(String text) {
    int digits = 0;
    long number = 0;
    while (digits < Math.min(text.length(), DIGITS_OF_A_LONG)
        && text.charAt(digits) >= '0'
        && text.charAt(digits) <= '9') {
      number = 10 * number + text.charAt(digits++) - '0';
    }
    BigDecimal unit = digits == 0 ? null : USUAL_UNITS.get(text.substring(digits));
    return unit == null ? Optional.empty() : Optional.of(BigDecimal.valueOf(number).multiply(unit));
  }

  private static Optional<BigDecimal> parseAny(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    BigDecimal number = new BigDecimal(parts.group(1) + Objects.toString(parts.group(4), ""));
    if (parts.group(2) != null) {
      return Optional.of(number.multiply(KIBI.pow(BINARY.indexOf(parts.group(2)) + 1)));
    }
    return Optional.of(
        parts.group(3) == null
            ? number
            : number.scaleByPowerOfTen(3 * (DECIMAL.indexOf(parts.group(3)) - 3)));
  }

  /** The amounts in a map such as {@code requests}, by resource name. Others are left out. */
  public static Map<String, BigDecimal> amounts(Map<String, String> quantities) {
    Map<String, BigDecimal> amounts = new TreeMap<>();
    quantities.forEach((name, text) -> parse(text).ifPresent(amount -> amounts.put(name, amount)));
    return amounts;
  }

  /** As {@link #amounts(Map)}, from a tree, where a quantity may also be a bare number. */
  public static Map<String, BigDecimal> amounts(JsonNode quantities) {
    Map<String, String> texts = new TreeMap<>();
    quantities
        .properties()
        .forEach(
            entry ->
                texts.put(
                    entry.getKey(),
                    entry.getValue().isNumber()
                        ? entry.getValue().toString()
                        : Json.text(entry.getValue())));
    return amounts(texts);
  }

  /** The shortest usual spelling, rounded up to thousandths as Kubernetes does. */
  public static String format(BigDecimal amount) {
    BigInteger thousandths =
        amount.movePointRight(3).setScale(0, RoundingMode.CEILING).toBigInteger();
    BigInteger[] whole = thousandths.divideAndRemainder(BigInteger.valueOf(1000));
    if (whole[1].signum() != 0) {
      return thousandths + "m";
    }
    int power = Math.min(whole[0].getLowestSetBit() / 10, BINARY.length());
    return power < 1
        ? whole[0].toString()
        : whole[0].shiftRight(10 * power) + BINARY.substring(power - 1, power) + "i";
  }

  public static Map<String, String> format(Map<String, BigDecimal> amounts) {
    Map<String, String> quantities = new TreeMap<>();
    amounts.forEach((name, amount) -> quantities.put(name, format(amount)));
    return quantities;
  }
}
