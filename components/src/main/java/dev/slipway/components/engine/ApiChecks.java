package dev.slipway.components.engine;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Severity;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.RemovedApis;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds objects of kinds that the cluster does not have, and will not get. Pure. */
final class ApiChecks {
  private ApiChecks() {}

  static Stream<Finding> of(Draft draft, Served served) {
    return draft.rendered().all().stream()
        .collect(
            Collectors.groupingBy(
                KubeObject::kind,
                LinkedHashMap::new,
                Collectors.mapping(Ref::of, Collectors.toList())))
        .entrySet()
        .stream()
        .filter(entry -> served.find(entry.getKey()).isEmpty())
        .flatMap(
            entry -> judge(draft, entry.getKey(), Prose.list(entry.getValue()), served).stream());
  }

  private static Optional<Finding> judge(Draft draft, Kind kind, String objects, Served served) {
    String component = draft.component().name();
    String makes = "%s makes %s as %s".formatted(draft, objects, kind.apiVersion());
    Optional<RemovedApis.Removal> removal =
        RemovedApis.of(kind).filter(it -> served.version().atLeast(1, it.minor()));
    if (removal.isPresent()) {
      String successor = removal.get().successor();
      return Optional.of(
          Finding.error(
              "api-removed",
              component,
              "%s, which is gone since Kubernetes 1.%s, and this cluster runs %s."
                  .formatted(makes, removal.get().minor(), served.version()),
              successor.isEmpty()
                  ? "Use a version that does without it."
                  : "Use a version that writes " + successor + "."));
    }
    if (!served.asked() || served.unanswered().contains(kind.apiVersion())) {
      return Optional.empty();
    }
    // An operator that is installed first may still define it.
    boolean mayCome =
        draft.index() > 0
            || !draft.component().needs().isEmpty()
            || !draft.rendered().hooks().isEmpty();
    Finding finding =
        Finding.error(
            "api-not-served",
            component,
            makes + ", which the cluster does not serve and no chart here defines.",
            "Install its CustomResourceDefinition first.");
    return Optional.of(mayCome ? finding.withSeverity(Severity.WARNING) : finding);
  }
}
