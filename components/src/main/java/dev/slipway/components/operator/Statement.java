package dev.slipway.components.operator;

import static java.util.Objects.requireNonNull;

import dev.slipway.components.engine.Outcome;
import dev.slipway.components.engine.Outcome.Standing;
import dev.slipway.components.engine.Outcome.State;
import dev.slipway.components.stack.Component;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.kube.object.Condition;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Something to say in the ClusterConfiguration's status. Pure. The old status only lends it times,
 * and what it says nothing about.
 *
 * @param conditions Ready first
 * @param states by ks-installer's key, the state of its component
 * @param whole whether it speaks of all components, so that any others are gone
 */
record Statement(List<Condition> conditions, Map<String, State> states, boolean whole) {
  static final String READY = "Ready";

  private static final int LONGEST_MESSAGE = 4000;
  private static final DateTimeFormatter ENABLED_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss'UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** For errors that stop a run before it begins. */
  static Statement refused(List<Finding> findings) {
    List<Finding> errors = findings.stream().filter(Finding::isError).toList();
    Condition ready =
        Condition.of(
            READY, false, reasonOf(errors), "Nothing is changed or healed. " + told(errors));
    return new Statement(List.of(ready), Map.of(), false);
  }

  /** For components that are being worked on, each with what is being done. */
  static Statement underWay(String reason, Map<String, String> components) {
    List<Condition> conditions = new ArrayList<>();
    conditions.add(
        Condition.of(READY, false, reason, "Waiting for " + Prose.list(components.keySet()) + "."));
    components.forEach(
        (name, doing) -> conditions.add(Condition.of(typeOf(name), false, reason, doing + ".")));
    return new Statement(conditions, Map.of(), false);
  }

  static Statement of(List<Component> wanted, Outcome outcome) {
    Map<String, Standing> standings = new TreeMap<>(outcome.components());
    standings.values().removeIf(standing -> standing.state() == State.REMOVED);
    List<Condition> conditions = new ArrayList<>(List.of(ready(standings)));
    standings.forEach((name, standing) -> conditions.add(conditionOf(name, standing)));
    Map<String, State> states = new TreeMap<>();
    for (Component component : wanted) {
      State state = requireNonNull(standings.get(component.name())).state();
      component
          .statusKeys()
          .forEach(key -> states.merge(key, state, (a, b) -> a == State.HEALTHY ? b : a));
    }
    return new Statement(conditions, states, true);
  }

  /** Such as LogStoreReady for log-store. */
  static String typeOf(String component) {
    return camel(component) + READY;
  }

  Condition ready() {
    return conditions.getFirst();
  }

  /** The status that follows the old one. It equals that, unless there is news. */
  ObjectNode over(JsonNode old, long generation, Instant now) {
    ObjectNode status = old.isObject() ? old.asObject().deepCopy() : Json.object();
    if (whole) {
      old.properties().stream()
          .filter(field -> field.getValue().has("status") && !states.containsKey(field.getKey()))
          .forEach(field -> status.remove(field.getKey()));
    }
    states.forEach(
        (key, state) -> {
          if (state == State.HEALTHY) {
            String since = Json.text(old.path(key).path("enabledTime"));
            status
                .putObject(key)
                .put("status", "enabled")
                .put("enabledTime", since.isEmpty() ? ENABLED_TIME.format(now) : since);
          } else if (state == State.FAILED) {
            ObjectNode failed = status.putObject(key).put("status", "failed");
            old.path(key).optional("enabledTime").ifPresent(it -> failed.set("enabledTime", it));
          }
        });
    status.putArray("conditions").addAll(conditionsOver(old, generation, now));
    return status.put("observedGeneration", generation);
  }

  private Collection<JsonNode> conditionsOver(JsonNode old, long generation, Instant now) {
    Map<String, JsonNode> before = new LinkedHashMap<>();
    Json.items(old.path("conditions")).forEach(it -> before.put(Json.text(it.path("type")), it));
    Map<String, JsonNode> after = new LinkedHashMap<>(whole ? Map.of() : before);
    for (Condition next : conditions) {
      JsonNode known = before.getOrDefault(next.type(), Json.object());
      String since = Json.text(known.path("lastTransitionTime"));
      boolean same = Json.text(known.path("status")).equals(next.status()) && !since.isEmpty();
      after.put(
          next.type(),
          Json.object()
              .put("type", next.type())
              .put("status", next.status())
              .put("reason", next.reason())
              .put("message", next.message())
              .put("lastTransitionTime", same ? since : Condition.timestamp(now))
              .put("observedGeneration", generation));
    }
    return after.values();
  }

  private static Condition ready(Map<String, Standing> standings) {
    Map<String, Standing> unwell = new TreeMap<>(standings);
    unwell.values().removeIf(standing -> standing.state() == State.HEALTHY);
    if (unwell.isEmpty()) {
      return Condition.of(
          READY, true, "Healthy", Prose.count(standings.size(), "component") + " installed.");
    }
    List<Finding> errors =
        new Outcome(unwell).findings().stream().filter(Finding::isError).toList();
    String message = "Not ready: " + Prose.list(unwell.keySet()) + ". " + told(errors);
    return Condition.of(READY, false, reasonOf(errors), message.strip());
  }

  private static Condition conditionOf(String name, Standing standing) {
    String type = typeOf(name);
    List<Finding> findings = standing.findings();
    return switch (standing.state()) {
      case HEALTHY, REMOVED -> Condition.of(type, true, "Healthy", told(findings));
      case FAILED -> Condition.of(type, false, reasonOf(findings), told(findings));
      case LEFT_ALONE -> Condition.of(type, false, "LeftAlone", told(findings));
      case HELD_BACK ->
          Condition.of(
              type, false, "HeldBack", "It waits for another component, which has failed.");
    };
  }

  private static String reasonOf(List<Finding> findings) {
    return findings.stream()
        .filter(Finding::isError)
        .findFirst()
        .map(finding -> camel(finding.code()))
        .orElse("HeldBack");
  }

  /** Causes and fixes. Evidence stays out, since it quotes other programs' logs. */
  static String told(List<Finding> findings) {
    String text =
        findings.stream()
            .map(finding -> finding.message() + " " + Annotations.forOptions(finding.fix()))
            .distinct()
            .collect(Collectors.joining(" "));
    return text.codePointCount(0, text.length()) <= LONGEST_MESSAGE
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_MESSAGE)) + "...";
  }

  static String camel(String kebab) {
    return Stream.of(kebab.split("-"))
        .filter(word -> !word.isEmpty())
        .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
        .collect(Collectors.joining());
  }
}
