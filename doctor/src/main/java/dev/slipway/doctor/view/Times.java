package dev.slipway.doctor.view;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.KubeObject;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads the times in objects. */
public final class Times {
  private static final Pattern WHOLE_SECONDS =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ");

  private Times() {}

  /** Empty if the node is absent or holds no time. */
  public static Optional<Instant> of(JsonNode node) {
    return of(Json.text(node));
  }

  public static Optional<Instant> of(String text) {
    try {
      if (WHOLE_SECONDS.matcher(text).matches()) {
        return Optional.of(wholeSeconds(text));
      }
      return text.isEmpty() ? Optional.empty() : Optional.of(Instant.parse(text));
    } catch (DateTimeException _) {
      return Optional.empty();
    }
  }

  /** The start of time for an object that does not say, which thus counts as old. */
  public static Instant created(KubeObject object) {
    return of(object.metadata().path("creationTimestamp")).orElse(Instant.EPOCH);
  }

  /** The form that nearly all times have, read far more cheaply than by {@link Instant#parse}. */
  private static Instant wholeSeconds(String text) {
    IntUnaryOperator pair = at -> Integer.parseInt(text, at, at + 2, 10);
    return LocalDateTime.of(
            Integer.parseInt(text, 0, 4, 10),
            pair.applyAsInt(5),
            pair.applyAsInt(8),
            pair.applyAsInt(11),
            pair.applyAsInt(14),
            pair.applyAsInt(17))
        .toInstant(ZoneOffset.UTC);
  }
}
