package dev.slipway.doctor.view;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Selector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds workloads by the labels that they give their pods. */
public final class PodTemplates {
  private record Label(String namespace, String key, String value) {}

  private final Map<Label, List<Workload>> byLabel = new HashMap<>();

  private PodTemplates(Cluster cluster) {
    for (Workload workload : cluster.workloads()) {
      String namespace = workload.object().namespace();
      Json.stringMap(workload.podLabels())
          .forEach(
              (key, value) ->
                  byLabel
                      .computeIfAbsent(new Label(namespace, key, value), _ -> new ArrayList<>())
                      .add(workload));
    }
  }

  /** For a Service's selector, which asks for one value of each label. An empty one finds none. */
  public static List<Workload> matching(Cluster cluster, String namespace, Selector selector) {
    PodTemplates templates = cluster.derived(PodTemplates.class, PodTemplates::new);
    return selector.requirements().stream()
        .map(
            term ->
                templates.byLabel.getOrDefault(
                    new Label(namespace, term.key(), term.values().getFirst()), List.of()))
        .min(Comparator.comparingInt(List::size))
        .orElse(List.of())
        .stream()
        .filter(workload -> selector.matches(workload.podLabels()))
        .toList();
  }
}
