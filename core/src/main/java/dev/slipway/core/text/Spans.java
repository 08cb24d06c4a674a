package dev.slipway.core.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/** Spans of time as the files and flags of Kubernetes' tools write them. */
public final class Spans {
  private static final Pattern PART =
      Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)(ns|us|µs|ms|s|m|h)");
  private static final Pattern WHOLE = Pattern.compile("0|(" + PART.pattern() + "){1,7}");

  private Spans() {}

  /** Takes {@code 0}, {@code 1.5s} or {@code 48h20m}, and drops what is less than a millisecond. */
  public static Optional<Duration> parse(String text) {
    if (!WHOLE.matcher(text).matches()) {
      return Optional.empty();
    }
    BigDecimal millis =
        PART.matcher(text)
            .results()
            .map(
                part ->
                    new BigDecimal(part.group(1)).multiply(new BigDecimal(millisOf(part.group(2)))))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    return Optional.of(Duration.ofMillis(millis.longValue()));
  }

  private static String millisOf(String unit) {
    return switch (unit) {
      case "h" -> "3600000";
      case "m" -> "60000";
      case "s" -> "1000";
      case "ms" -> "1";
      case "ns" -> "0.000001";
      default -> "0.001";
    };
  }
}
