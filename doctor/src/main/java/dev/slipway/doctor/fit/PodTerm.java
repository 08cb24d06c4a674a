package dev.slipway.doctor.fit;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A required term of pod affinity or anti-affinity.
 *
 * @param namespaceSelector selects namespaces besides those named
 */
public record PodTerm(
    Selector selector,
    List<String> namespaces,
    Optional<Selector> namespaceSelector,
    String topologyKey) {
  static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  private static final Selector NOTHING =
      new Selector(List.of(new Selector.Requirement("labelSelector", "In", List.of())));

  static List<PodTerm> affinity(KubeObject pod) {
    return of(pod, "podAffinity");
  }

  static List<PodTerm> antiAffinity(KubeObject pod) {
    return of(pod, "podAntiAffinity");
  }

  private static List<PodTerm> of(KubeObject pod, String field) {
    return Json.items(pod.spec().path("affinity").path(field).path(REQUIRED))
        .map(term -> of(pod, term))
        .toList();
  }

  private static PodTerm of(KubeObject pod, JsonNode term) {
    List<String> named = Json.strings(term.path("namespaces"));
    Optional<Selector> selected =
        Optional.of(term.path("namespaceSelector")).filter(JsonNode::isObject).map(Selector::of);
    return new PodTerm(
        selectorOf(pod, term),
        named.isEmpty() && selected.isEmpty() ? List.of(pod.namespace()) : named,
        selected,
        Json.text(term.path("topologyKey")));
  }

  /** The selector of a term or a spread constraint, with the pod's values for its label keys. */
  static Selector selectorOf(KubeObject pod, JsonNode term) {
    if (!term.path("labelSelector").isObject()) {
      return NOTHING;
    }
    return new Selector(
        Stream.of(
                Selector.of(term.path("labelSelector")).requirements().stream(),
                ownValues(pod, term.path("matchLabelKeys"), "In"),
                ownValues(pod, term.path("mismatchLabelKeys"), "NotIn"))
            .flatMap(Function.identity())
            .distinct()
            .toList());
  }

  private static Stream<Selector.Requirement> ownValues(
      KubeObject pod, JsonNode keys, String operator) {
    return Json.strings(keys).stream()
        .filter(key -> pod.labels().containsKey(key))
        .map(key -> new Selector.Requirement(key, operator, List.of(pod.label(key))));
  }

  /** As in a sentence, such as "app=web per kubernetes.io/hostname". */
  @Override
  public String toString() {
    return (selector.isEmpty() ? "all pods" : selector) + " per " + topologyKey;
  }
}
