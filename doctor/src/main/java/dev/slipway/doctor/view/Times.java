package dev.slipway.doctor.view;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.KubeObject;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Reads the times in objects. */
public final class Times {
  private Times() {}

  /** Empty if the node is absent or holds no time. */
  public static Optional<Instant> of(JsonNode node) {
    return of(Json.text(node));
  }

  public static Optional<Instant> of(String text) {
    try {
      return text.isEmpty() ? Optional.empty() : Optional.of(Instant.parse(text));
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }

  /** The start of time for an object that does not say, which thus counts as old. */
  public static Instant created(KubeObject object) {
    return of(object.metadata().path("creationTimestamp")).orElse(Instant.EPOCH);
  }
}
