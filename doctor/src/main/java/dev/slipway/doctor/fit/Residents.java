package dev.slipway.doctor.fit;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The pods that are on nodes, indexed so that a selector does not scan them all. */
final class Residents {
  /** A pod and its node. */
  record Resident(KubeObject pod, KubeObject node) {}

  private final Function<Ref, Optional<KubeObject>> objects;
  private final List<Resident> all = new ArrayList<>();
  private final Map<List<String>, List<Resident>> byLabel = new HashMap<>();
  private final Map<PodTerm, List<Resident>> byAntiAffinity = new LinkedHashMap<>();
  private final Map<Ref, KubeObject> byClaim = new HashMap<>();

  Residents(Function<Ref, Optional<KubeObject>> objects) {
    this.objects = objects;
  }

  void add(KubeObject pod, KubeObject node) {
    Resident resident = new Resident(pod, node);
    all.add(resident);
    pod.labels()
        .forEach(
            (key, value) ->
                byLabel.computeIfAbsent(List.of(key, value), _ -> new ArrayList<>()).add(resident));
    PodTerm.antiAffinity(pod)
        .forEach(
            term -> byAntiAffinity.computeIfAbsent(term, _ -> new ArrayList<>()).add(resident));
    Claims.of(pod).forEach(claim -> byClaim.put(claim, pod));
  }

  Optional<KubeObject> using(Ref claim) {
    return Optional.ofNullable(byClaim.get(claim));
  }

  /** In any namespace. */
  Stream<Resident> matching(Selector selector) {
    return selector.requirements().stream()
        .filter(it -> it.operator().equals("In") && it.values().size() == 1)
        .map(it -> byLabel.getOrDefault(List.of(it.key(), it.values().getFirst()), List.of()))
        .min(Comparator.comparingInt(List::size))
        .orElse(all)
        .stream()
        .filter(resident -> selector.matches(resident.pod()));
  }

  Stream<Resident> matching(PodTerm term) {
    return matching(term.selector()).filter(resident -> covers(term, resident.pod().namespace()));
  }

  /** The terms of anti-affinity that select this pod, each with those who have it. */
  Stream<Map.Entry<PodTerm, List<Resident>>> shunning(KubeObject pod) {
    return byAntiAffinity.entrySet().stream().filter(entry -> selects(entry.getKey(), pod));
  }

  boolean selects(PodTerm term, KubeObject pod) {
    return covers(term, pod.namespace()) && term.selector().matches(pod);
  }

  private boolean covers(PodTerm term, String namespace) {
    return term.namespaces().contains(namespace)
        || term.namespaceSelector()
            .filter(selector -> selector.matches(labelsOf(namespace)))
            .isPresent();
  }

  private JsonNode labelsOf(String namespace) {
    ObjectNode labels = Json.object().put("kubernetes.io/metadata.name", namespace);
    objects
        .apply(Ref.of(Kinds.NAMESPACE, namespace))
        .ifPresent(it -> it.labels().forEach(labels::put));
    return labels;
  }
}
