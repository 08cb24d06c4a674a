package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Condition;
import java.util.Comparator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the conditions in a status, and writes a template's without asking a clock. */
final class Conditions {
  private Conditions() {}

  static JsonNode find(JsonNode status, String type) {
    return Trees.find(status.path("conditions"), "type", type);
  }

  static boolean holds(JsonNode status, String type) {
    return Json.text(find(status, type).path("status")).equals("True");
  }

  /** Copies the conditions of these types, without the times that move while nothing changes. */
  static void reflect(JsonNode status, ObjectNode reflected, String... types) {
    Trees.setList(
        reflected,
        "conditions",
        Stream.of(types)
            .map(type -> find(status, type))
            .filter(JsonNode::isObject)
            .map(c -> Trees.pick(c, "type", "status", "reason", "message", "lastTransitionTime"))
            .toList());
  }

  /**
   * A condition for the template. It keeps its time while its status stays, and otherwise takes
   * that of the members' latest change.
   *
   * @param otherTime the kind's second time field, which a server would store as null if left out
   */
  static ObjectNode dated(Condition condition, Reports reports, String otherTime) {
    JsonNode before = find(reports.template().status(), condition.type());
    String since =
        Json.text(before.path("status")).equals(condition.status())
            ? Json.text(before.path("lastTransitionTime"))
            : "";
    if (since.isEmpty()) {
      since =
          reports
              .statuses()
              .map(status -> Json.text(find(status, condition.type()).path("lastTransitionTime")))
              .filter(time -> !time.isEmpty())
              .max(Comparator.naturalOrder())
              .orElseGet(reports::templateCreated);
    }
    return Json.objectOf(condition).put("lastTransitionTime", since).put(otherTime, since);
  }

  /** One member's condition, with the member's name before its message. */
  static Condition quoting(Reports.Report report, String type) {
    Condition said = Json.read(find(report.status(), type), Condition.class);
    String message = said.message().isEmpty() ? said.reason() : said.message();
    return new Condition(type, said.status(), said.reason(), report.cluster() + ": " + message, "");
  }
}
