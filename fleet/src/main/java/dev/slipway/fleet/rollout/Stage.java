package dev.slipway.fleet.rollout;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.ClusterAffinity;
import dev.slipway.fleet.api.policy.Rollout;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.fleet.binding.Reach;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** A stage of the policy, with those of a workload's clusters that fall into it. */
record Stage(String name, List<String> clusters, int limit, Duration soak, boolean gated) {
  /** How far the target has come in a stage. */
  enum Mark {
    @JsonProperty("Opened")
    OPENED,
    @JsonProperty("Begun")
    BEGUN,
    @JsonProperty("Passed")
    PASSED
  }

  /**
   * Every cluster that the binding wants is in exactly one of these, unless it leaves the fleet.
   */
  static List<Stage> of(Rollout rules, BindingSpec binding, Collection<Cluster> fleet) {
    List<Rollout.Stage> named = new ArrayList<>(rules.stages());
    if (named.isEmpty() || named.getLast().clusterAffinity() != null) {
      named.add(new Rollout.Stage(Rollout.REST, null, null, 0, null));
    }
    int usualLimit = Objects.requireNonNullElse(rules.maxConcurrent(), Integer.MAX_VALUE);
    Set<String> wanted = Reach.wanted(binding);
    List<Cluster> left = new ArrayList<>(fleet);
    left.removeIf(cluster -> !wanted.contains(cluster.name()) || cluster.object().terminating());
    List<Stage> stages = new ArrayList<>();
    for (Rollout.Stage stage : named) {
      ClusterAffinity choice = stage.clusterAffinity();
      List<String> own =
          left.stream()
              .filter(cluster -> choice == null || choice.matches(cluster))
              .map(Cluster::name)
              .sorted()
              .toList();
      left.removeIf(cluster -> own.contains(cluster.name()));
      stages.add(
          new Stage(
              stage.name(),
              own,
              Objects.requireNonNullElse(stage.maxConcurrent(), usualLimit),
              Duration.ofSeconds(stage.soakSeconds()),
              stage.gate() == Rollout.Gate.MANUAL));
    }
    return List.copyOf(stages);
  }

  static List<String> clustersOf(List<Stage> stages) {
    return stages.stream().flatMap(stage -> stage.clusters.stream()).toList();
  }
}
