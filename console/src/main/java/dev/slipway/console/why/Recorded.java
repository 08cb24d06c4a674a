package dev.slipway.console.why;

import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.bind.ClaimMarks;
import dev.slipway.fleet.bind.Placing;
import dev.slipway.fleet.binding.Reach;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleet.why.Explanation;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The part of an explanation that a binding holds by itself. Pure. */
final class Recorded {
  private Recorded() {}

  static Explanation by(Binding binding) {
    Set<String> wanted = Reach.wanted(binding.spec());
    Optional<Key> policy = ClaimMarks.policyOf(binding.object());
    return new Explanation(
        Ref.of(binding).toString(),
        summary(binding, wanted),
        policy.map(key -> kindOf(key) + " " + key).orElse(""),
        binding.object().name(),
        policy.stream()
            .map(
                key ->
                    new Explanation.PolicyVerdict(
                        kindOf(key), key.namespace(), key.name(), true, "its binding says so"))
            .toList(),
        wanted.stream().map(cluster -> verdict(binding, cluster)).toList(),
        binding.spec().gracefulEvictionTasks().stream()
            .map(task -> "It is leaving %s: %s".formatted(task.fromCluster(), task.message()))
            .toList());
  }

  private static String kindOf(Key policy) {
    return policy.namespace().isEmpty() ? "ClusterPropagationPolicy" : "PropagationPolicy";
  }

  private static String summary(Binding binding, Set<String> wanted) {
    String where = wanted.isEmpty() ? "no cluster" : Prose.list(wanted);
    if (binding.object().terminating()) {
      return "It is being removed from " + where + ".";
    }
    return "Its binding names "
        + where
        + "."
        + Condition.find(binding.status().conditions(), Placing.SCHEDULED)
            .filter(scheduled -> !scheduled.holds())
            .map(scheduled -> " " + scheduled.message())
            .orElse("");
  }

  private static Explanation.ClusterVerdict verdict(Binding binding, String cluster) {
    Optional<Target> target =
        binding.spec().clusters().stream().filter(it -> it.name().equals(cluster)).findFirst();
    return new Explanation.ClusterVerdict(
        cluster,
        true,
        target.map(Target::replicas).filter(replicas -> replicas > 0).orElse(null),
        target.isPresent() ? "its binding names it" : "a workload there needs it",
        List.of(),
        binding.status().aggregatedStatus().stream()
            .filter(report -> report.clusterName().equals(cluster))
            .findFirst()
            .map(
                report ->
                    new Explanation.MemberReport(
                        report.applied(),
                        Objects.requireNonNullElse(report.health(), Health.UNKNOWN),
                        report.appliedMessage(),
                        report.status()))
            .orElse(null));
  }
}
