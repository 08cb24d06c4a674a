package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.BindingStatus.MemberStatus;
import dev.slipway.kube.object.KubeObject;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the members say about one template, in the order of their names. */
record Reports(KubeObject template, List<Report> all) {
  static final String GENERATION = "generation";
  static final String TEMPLATE_GENERATION = "resourceTemplateGeneration";
  static final String OBSERVED_GENERATION = "observedGeneration";

  /** One member's word; its status is empty while it has said nothing. */
  record Report(String cluster, boolean applied, ObjectNode status) {}

  static Reports of(KubeObject template, List<MemberStatus> members) {
    return new Reports(
        template,
        members.stream()
            .sorted(Comparator.comparing(MemberStatus::clusterName))
            .map(
                member ->
                    new Report(
                        member.clusterName(),
                        member.applied(),
                        Objects.requireNonNullElseGet(member.status(), Json::object)))
            .toList());
  }

  /** Notes in a reflected status which generations of the copy and the template it is about. */
  static ObjectNode stamp(ObjectNode reflected, String generationField, KubeObject observed) {
    Trees.putUnlessZero(reflected, generationField, observed.generation());
    String generation = observed.annotation(Marks.TEMPLATE_GENERATION);
    if (generation.matches("\\d{1,18}")) {
      Trees.putUnlessZero(reflected, TEMPLATE_GENERATION, Long.parseLong(generation));
    }
    return reflected;
  }

  /** Whether there is neither anything to tell nor anything to take back. */
  boolean silent() {
    return statuses().allMatch(JsonNode::isEmpty) && Trees.isBlank(template.status());
  }

  Stream<ObjectNode> statuses() {
    return all.stream().map(Report::status);
  }

  /** Whether the test holds for all members, of which there must be one. */
  boolean every(Predicate<Report> test) {
    return !all.isEmpty() && all.stream().allMatch(test);
  }

  Optional<Report> first(Predicate<Report> test) {
    return all.stream().filter(test).findFirst();
  }

  /** Whether the member has the template as it is now, and its controller has seen that. */
  boolean isCurrent(Report report) {
    ObjectNode status = report.status();
    return report.applied()
        && Json.number(status.path(TEMPLATE_GENERATION)) >= template.generation()
        && Json.number(status.path(OBSERVED_GENERATION)) >= Json.number(status.path(GENERATION));
  }

  /** The template's generation once every member is current; until then, what it was. */
  long observedGeneration() {
    return every(this::isCurrent)
        ? template.generation()
        : Json.number(template.status().path(OBSERVED_GENERATION));
  }

  /** The sum of a counter, within the 32 bits that Kubernetes gives it. */
  long sum(String field) {
    return Math.min(
        Integer.MAX_VALUE, statuses().mapToLong(status -> Json.number(status.path(field))).sum());
  }

  /**
   * The earliest time in a field, or "". Servers write whole seconds in UTC, which sort as text.
   */
  String earliest(String field) {
    return times(field).min(Comparator.naturalOrder()).orElse("");
  }

  String latest(String field) {
    return times(field).max(Comparator.naturalOrder()).orElse("");
  }

  private Stream<String> times(String field) {
    return statuses().map(status -> Json.text(status.path(field))).filter(time -> !time.isEmpty());
  }

  /** The first of these phases that any member is in. One that has said nothing is Pending. */
  String firstPhase(String... phases) {
    List<String> reported = statuses().map(status -> Json.text(status.path("phase"))).toList();
    return Stream.of(phases)
        .filter(
            phase ->
                reported.contains(phase)
                    || (phase.equals("Pending") && !List.of(phases).containsAll(reported)))
        .findFirst()
        .orElse("Pending");
  }

  /** Whether no member has spoken, and the template is in the phase in which it was created. */
  boolean stillPending() {
    return statuses().allMatch(JsonNode::isEmpty)
        && List.of("", "Pending").contains(Json.text(template.status().path("phase")));
  }

  String templateCreated() {
    return Json.text(template.metadata().path("creationTimestamp"));
  }
}
