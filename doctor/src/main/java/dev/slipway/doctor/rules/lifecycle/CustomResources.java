package dev.slipway.doctor.rules.lifecycle;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Times;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Custom resources that say they are unwell, or that their operator has not looked at. */
final class CustomResources implements Rule {
  private static final List<String> HEALTH = List.of("Ready", "Available", "Healthy", "Synced");
  private static final Pattern AT_REST =
      Pattern.compile(
          "(?i)suspend|pause|stop|hibernat|disabled|idle|scaled ?(?:down|to)|complete|succeeded|finished|notexist|notraffic");

  /** That of its objects, as a {@link Ref} spells it. */
  static String kindOf(KubeObject definition) {
    return Ref.kindOf(
        new Kind(
            Json.text(definition.spec().path("group")) + "/v1",
            Json.text(definition.spec().at("/names/kind"))));
  }

  @Override
  public void examine(Cluster cluster, Notes notes) {
    Map<String, KubeObject> definitions = new HashMap<>();
    cluster.all(Kinds.CRD).forEach(crd -> definitions.put(kindOf(crd), crd));
    for (KubeObject object : cluster.everything()) {
      KubeObject definition = definitions.get(Ref.of(object).kind());
      if (definition != null && !object.terminating() && !isAtRest(object)) {
        unwell(cluster, notes, object);
        if (isUnseen(cluster, object, definition)) {
          unattended(cluster, notes, object);
        }
      }
    }
  }

  private static boolean isAtRest(KubeObject object) {
    return Stream.of("suspend", "suspended", "paused", "stopped", "shutdown")
            .anyMatch(field -> Json.isTrue(object.spec().path(field)))
        || object.spec().path("replicas").toString().equals("0")
        || object.spec().path("running").toString().equals("false")
        || Json.text(object.spec().path("runStrategy")).equals("Halted")
        || Json.stringMap(object.metadata().path("annotations")).entrySet().stream()
            .anyMatch(
                it ->
                    Stream.of("/paused", "/hibernation").anyMatch(it.getKey()::contains)
                        && !Set.of("false", "off").contains(it.getValue()));
  }

  private static void unwell(Cluster cluster, Notes notes, KubeObject object) {
    Ref ref = Ref.of(object);
    // An object that another one controls is that one's business: it may be a past attempt.
    boolean subordinate = cluster.owner(object).isPresent();
    HEALTH.stream()
        .flatMap(type -> Condition.find(object, type).stream())
        .findFirst()
        .filter(it -> it.status().equals("False") && !AT_REST.matcher(it.reason()).find())
        .ifPresent(
            it -> {
              String text =
                  "reports %s=False (%s): %s"
                      .formatted(it.type(), it.reason(), Prose.quote(it.message()));
              notes.symptom(
                  subordinate
                      ? Symptom.quiet(ref, text)
                      : Symptom.waiting(
                              ref,
                              cluster.since(
                                  Times.of(it.lastTransitionTime())
                                      .orElseGet(() -> Times.created(object))),
                              text)
                          .withEvidence(
                              cluster.events(ref).stream()
                                  .filter(event -> event.warning())
                                  .limit(2)
                                  .map(Object::toString)
                                  .toList()));
              cluster.children(ref).forEach(child -> notes.link(ref, Ref.of(child)));
            });
  }

  private static boolean isUnseen(Cluster cluster, KubeObject object, KubeObject definition) {
    JsonNode observed = object.status().path("observedGeneration");
    boolean reports =
        Json.items(definition.spec().path("versions"))
            .anyMatch(version -> version.path("subresources").has("status"));
    return cluster.since(Times.created(object)).compareTo(Deleted.REACTION) > 0
        && (observed.isNumber()
            ? Json.number(observed) < object.generation()
            : reports && object.status().isEmpty());
  }

  /** Many kinds never get a status, so that counts only when their operator is seen to be down. */
  private static void unattended(Cluster cluster, Notes notes, KubeObject object) {
    Ref ref = Ref.of(object);
    List<Workload> operators = Operators.of(cluster).writing(object.kind().group());
    if (operators.isEmpty() || operators.stream().anyMatch(it -> it.ready() > 0)) {
      return;
    }
    notes.symptom(Symptom.quiet(ref, "has not been reconciled"));
    operators.forEach(operator -> notes.link(ref, operator.ref()));
    Operators.allIdle(operators)
        .ifPresent(
            idle ->
                notes.cause(
                    Cause.of(
                            "operator-stopped",
                            idle.ref(),
                            "Nothing has reconciled %s: its operator, %s, is scaled to 0 replicas."
                                .formatted(ref, idle.ref()),
                            Operators.start(idle))
                        .explains(ref)
                        .warning()
                        .always()));
  }
}
