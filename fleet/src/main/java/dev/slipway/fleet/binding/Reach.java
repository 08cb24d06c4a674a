package dev.slipway.fleet.binding;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.fleet.api.work.BindingStatus;
import dev.slipway.fleet.api.work.EvictionTask;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.kinds.Dependency;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.object.Key;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/** The clusters and objects that a binding extends to. */
public final class Reach {
  private Reach() {}

  /** Where the object should be: on its own clusters, and on those of workloads that need it. */
  public static SortedSet<String> wanted(BindingSpec spec) {
    return Stream.concat(
            spec.clusters().stream(),
            spec.requiredBy().stream().flatMap(parent -> parent.clusters().stream()))
        .map(Target::name)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Wherever a copy may be: where it is wanted, and where it has yet to be removed. */
  public static SortedSet<String> involved(BindingSpec spec) {
    SortedSet<String> clusters = wanted(spec);
    spec.gracefulEvictionTasks().forEach(task -> clusters.add(task.fromCluster()));
    return clusters;
  }

  /** The clusters that take the place of the task's. */
  public static List<String> gainingFrom(EvictionTask task, BindingSpec spec) {
    return wanted(spec).stream()
        .filter(cluster -> !task.clustersBeforeFailover().contains(cluster))
        .toList();
  }

  /** Where the binding's status last told of a copy, which outlives an edit of its clusters. */
  public static SortedSet<String> reported(Binding binding) {
    return binding.status().aggregatedStatus().stream()
        .map(BindingStatus.MemberStatus::clusterName)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The objects that go wherever the binding's workload goes. */
  public static List<Dependency> dependencies(Binding binding) {
    String listed = binding.object().annotation(Marks.DEPENDENCIES);
    try {
      return listed.isEmpty()
          ? List.of()
          : Json.items(Json.parse(listed)).map(item -> Json.read(item, Dependency.class)).toList();
    } catch (JacksonException _) {
      // Someone edited it. The binder writes it anew from the template.
      return List.of();
    }
  }

  public static Ref refOf(Dependency dependency) {
    return Ref.of(dependency.servedKind(), new Key(dependency.namespace(), dependency.name()));
  }
}
