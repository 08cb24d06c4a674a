package dev.slipway.fleet.collect;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.WorkSpec;
import dev.slipway.fleet.api.work.WorkStatus;
import dev.slipway.fleet.scope.Scope;
import dev.slipway.fleet.template.Content;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A Work as it is cached.
 *
 * @param object without its status, and on the hub without its manifest if it is derived, since
 *     that can be rendered again
 * @param template what it is derived from; null for a Work that someone made by hand
 */
record Work(KubeObject object, String specDigest, WorkStatus status, @Nullable Ref template) {
  private static final int DEEPEST_STATUS = 100;
  private static final WorkStatus UNANSWERED = new WorkStatus(List.of(), List.of());

  /** As the hub keeps it. */
  static Work of(KubeObject stored) {
    Work work = whole(stored);
    if (work.template() != null) {
      work.object().json().withObjectProperty("spec").remove("workload");
    }
    return new Work(work.object().frozen(), work.specDigest(), work.status(), work.template());
  }

  static Work whole(KubeObject stored) {
    KubeObject object = Informer.trimmed(stored);
    WorkStatus status = statusOf(object);
    object.json().remove("status");
    Ref template =
        ownerOf(object).isPresent()
                && object.spec().at("/workload/manifests/0") instanceof ObjectNode manifest
            ? Ref.of(new KubeObject(manifest))
            : null;
    return new Work(object, Content.digest(object.spec()), status, template);
  }

  /** An agent may have written anything. What cannot be used reads as no answer. */
  private static WorkStatus statusOf(KubeObject object) {
    try {
      return nests(object.status(), DEEPEST_STATUS)
          ? UNANSWERED
          : Json.read(object.status(), WorkStatus.class);
    } catch (JacksonException _) {
      return UNANSWERED;
    }
  }

  private static boolean nests(JsonNode node, int levels) {
    return levels == 0 || node.valueStream().anyMatch(inner -> nests(inner, levels - 1));
  }

  /** The label by which a Work or a manifest belongs to a binding. */
  static Optional<Map.Entry<String, String>> ownerOf(KubeObject object) {
    return Stream.of(Scope.values())
        .map(scope -> scope.binding().idLabel())
        .filter(label -> !object.label(label).isEmpty())
        .findFirst()
        .map(label -> Map.entry(label, object.label(label)));
  }

  WorkSpec spec() {
    return Json.read(object.spec(), WorkSpec.class);
  }

  /** What the agent says of this very generation. Its word on an earlier one never counts. */
  Optional<WorkStatus.Result> result() {
    return Optional.ofNullable(status.result())
        .filter(_ -> Objects.equals(status.observedGeneration(), object.generation()));
  }

  boolean isRemoved() {
    return result().equals(Optional.of(WorkStatus.Result.REMOVED));
  }

  /** The cluster whose namespace it is in, if it is in such a one. */
  Optional<String> cluster() {
    return Optional.of(object.namespace())
        .filter(namespace -> namespace.startsWith(Marks.EXECUTION_PREFIX))
        .map(namespace -> namespace.substring(Marks.EXECUTION_PREFIX.length()));
  }
}
