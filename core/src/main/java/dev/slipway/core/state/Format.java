package dev.slipway.core.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import java.util.List;
import java.util.function.UnaryOperator;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A kind of stored JSON document: {@code {"format": NAME, "version": N, "data": ...}}.
 *
 * @param type the record that the newest version's data is read into
 * @param upgrades the first turns data of version 1 into version 2, and so on
 */
public record Format<T>(String name, Class<T> type, List<UnaryOperator<JsonNode>> upgrades) {
  public Format {
    upgrades = List.copyOf(upgrades);
  }

  /** A format in its first version. */
  public static <T> Format<T> of(String name, Class<T> type) {
    return new Format<>(name, type, List.of());
  }

  public int version() {
    return upgrades.size() + 1;
  }

  public byte[] encode(T value) {
    ObjectNode document = Json.object().put("format", name).put("version", version());
    return (Json.pretty(document.set("data", Json.tree(value))) + "\n").getBytes(UTF_8);
  }

  /** Reads this or any earlier version. Anything else is a {@link Failure} that names the place. */
  public T decode(byte[] bytes, String place) {
    try {
      JsonNode document = Json.parse(bytes);
      long stored = Json.number(document.path("version"));
      if (!Json.text(document.path("format")).equals(name) || stored < 1) {
        throw damaged(place, "it is not a versioned \"" + name + "\" document");
      }
      if (stored > version()) {
        throw new Failure(
            Finding.error(
                "state-newer",
                place,
                "%s has format version %s, and this Slipway reads up to version %s."
                    .formatted(place, stored, version()),
                "Use the newer Slipway that wrote it. It has been left as it is."));
      }
      if (!document.hasNonNull("data")) {
        throw damaged(place, "it has no data");
      }
      JsonNode data = document.path("data");
      for (UnaryOperator<JsonNode> upgrade : upgrades.subList((int) stored - 1, upgrades.size())) {
        data = upgrade.apply(data);
      }
      return Json.read(data, type);
    } catch (JacksonException _) {
      // Its message quotes the document, which may hold secrets.
      throw damaged(place, "it is not JSON of the expected shape");
    }
  }

  private static Failure damaged(String place, String how) {
    return new Failure(
        Finding.error(
            "state-damaged",
            place,
            place + " is damaged: " + how + ".",
            "Repair it or restore it from a backup. It has been left as it is."));
  }
}
