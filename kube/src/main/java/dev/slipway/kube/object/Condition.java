package dev.slipway.kube.object;

import dev.slipway.core.json.Json;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Kubernetes' standard condition. */
public record Condition(
    String type, String status, String reason, String message, String lastTransitionTime) {
  /** A condition that has no time yet; {@link #merge} gives it one. */
  public static Condition of(String type, boolean holds, String reason, String message) {
    return new Condition(type, holds ? "True" : "False", reason, message, "");
  }

  public boolean holds() {
    return status.equals("True");
  }

  public static Optional<Condition> find(List<Condition> conditions, String type) {
    return conditions.stream().filter(condition -> condition.type.equals(type)).findFirst();
  }

  /** The condition of this type in an object's status. */
  public static Optional<Condition> find(KubeObject object, String type) {
    for (JsonNode node : object.status().path("conditions")) {
      if (Json.text(node.path("type")).equals(type)) {
        return Optional.of(Json.read(node, Condition.class));
      }
    }
    return Optional.empty();
  }

  /**
   * Lays new conditions over old ones. A time moves only with its status, so a result that equals
   * the old list needs no write. Other types stay, since others may own them.
   */
  public static List<Condition> merge(List<Condition> old, List<Condition> fresh, Instant now) {
    Map<String, Condition> byType = new LinkedHashMap<>();
    old.forEach(condition -> byType.put(condition.type, condition));
    for (Condition next : fresh) {
      Condition before = byType.get(next.type);
      String since =
          before != null && before.status.equals(next.status)
              ? before.lastTransitionTime
              : timestamp(now);
      byType.put(
          next.type, new Condition(next.type, next.status, next.reason, next.message, since));
    }
    return List.copyOf(byType.values());
  }

  /** Reads a time of the API. Empty for one that is missing or damaged. */
  public static Optional<Instant> instant(String timestamp) {
    try {
      return timestamp.isEmpty() ? Optional.empty() : Optional.of(Instant.parse(timestamp));
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }

  /** A time as Kubernetes writes it, in whole seconds. */
  public static String timestamp(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
