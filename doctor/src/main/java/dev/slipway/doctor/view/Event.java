package dev.slipway.doctor.view;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.KubeObject;
import java.time.Instant;
import tools.jackson.databind.JsonNode;

/**
 * Something that a component reported. It tells of the past: a rule checks that it still holds.
 *
 * @param fieldPath such as {@code spec.containers{main}}, or ""
 * @param last when it last happened
 */
public record Event(
    boolean warning, String reason, String message, String fieldPath, long count, Instant last) {

  static Event of(KubeObject event) {
    JsonNode json = event.json();
    return new Event(
        Json.text(json.path("type")).equals("Warning"),
        Json.text(json.path("reason")),
        Json.text(json.path("message")),
        Json.text(json.at("/involvedObject/fieldPath")),
        Math.max(
            1, Math.max(Json.number(json.path("count")), Json.number(json.at("/series/count")))),
        Times.of(json.at("/series/lastObservedTime"))
            .or(() -> Times.of(json.path("lastTimestamp")))
            .or(() -> Times.of(json.path("eventTime")))
            .orElseGet(() -> Times.created(event)));
  }

  public boolean concerns(Container container) {
    return fieldPath.endsWith("{" + container.name() + "}");
  }

  @Override
  public String toString() {
    return reason + ": " + message;
  }
}
