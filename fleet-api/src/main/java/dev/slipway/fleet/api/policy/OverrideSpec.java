package dev.slipway.fleet.api.policy;

import dev.slipway.fleet.api.schema.Check;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.MaxSize;
import dev.slipway.fleet.api.schema.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which templates a policy changes, and how on which clusters. No selectors means all templates.
 */
@Check(
    rule =
        """
        !has(self.overrideRules) || size(self.overrideRules) == 0
        || !(has(self.targetCluster) || (has(self.overriders) && (
            has(self.overriders.imageOverrider) || has(self.overriders.commandOverrider)
            || has(self.overriders.argsOverrider) || has(self.overriders.labelsOverrider)
            || has(self.overriders.annotationsOverrider) || has(self.overriders.fieldOverrider)
            || has(self.overriders.plaintext))))
        """,
    message =
        "overrideRules excludes the older targetCluster and overriders: move those"
            + " into a rule")
public record OverrideSpec(
    @Doc("The templates to change. Without any, all.") @MaxSize(1024)
        List<ResourceSelector> resourceSelectors,
    @Doc("The changes, applied in order.") @MaxSize(1024) List<Rule> overrideRules,
    @Doc("Older form of a single rule's targetCluster.") @Nullable ClusterAffinity targetCluster,
    @Doc("Older form of a single rule's overriders.") @Nullable Overriders overriders) {

  /** No {@code targetCluster} means every cluster. */
  public record Rule(
      @Doc("The clusters on which the rule applies. Without it, all.")
          @Nullable ClusterAffinity targetCluster,
      @Doc("What to change.") @Required Overriders overriders) {}

  /** The rules, whether listed or given in the older top-level fields. */
  public List<Rule> allRules() {
    return overrideRules.isEmpty() && overriders != null
        ? List.of(new Rule(targetCluster, overriders))
        : overrideRules;
  }
}
