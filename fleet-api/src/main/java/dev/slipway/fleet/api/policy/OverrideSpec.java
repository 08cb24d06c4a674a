package dev.slipway.fleet.api.policy;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which templates a policy changes, and how on which clusters. No selectors means all templates.
 */
public record OverrideSpec(
    List<ResourceSelector> resourceSelectors,
    List<Rule> overrideRules,
    @Nullable ClusterAffinity targetCluster,
    @Nullable Overriders overriders) {

  /** No {@code targetCluster} means every cluster. */
  public record Rule(@Nullable ClusterAffinity targetCluster, Overriders overriders) {}

  /** The rules, whether listed or given in the older top-level fields. */
  public List<Rule> allRules() {
    return overrideRules.isEmpty() && overriders != null
        ? List.of(new Rule(targetCluster, overriders))
        : overrideRules;
  }
}
