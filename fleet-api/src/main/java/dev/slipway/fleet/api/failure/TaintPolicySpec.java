package dev.slipway.fleet.api.failure;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.api.policy.ClusterAffinity;
import dev.slipway.fleet.api.schema.Check;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.MaxSize;
import dev.slipway.fleet.api.schema.OneOf;
import dev.slipway.fleet.api.schema.Required;
import dev.slipway.kube.object.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Taints that follow the conditions of clusters. */
public record TaintPolicySpec(
    @Doc("The clusters to look after. Without it, all.") @Nullable ClusterAffinity targetClusters,
    @Doc("Adds the taints when all of these hold.") @MaxSize(32) List<Match> addOnConditions,
    @Doc("Removes them when all of these hold, whatever addOnConditions say.") @MaxSize(32)
        List<Match> removeOnConditions,
    @Doc("The taints.")
        @Required
        @MaxSize(32)
        @Check(
            rule = "size(self) > 0",
            message = "the policy would do nothing: list at least one taint")
        List<Taint> taints) {

  /** A test of one condition. It fails on a cluster that lacks the condition. */
  public record Match(
      @Doc("The condition's type, such as Ready.") @Required String conditionType,
      @Doc("Whether its status must be among statusValues, or not.")
          @Required
          @OneOf({"In", "NotIn"})
          String operator,
      @Doc("Any of True, False and Unknown, in quotes.")
          @Required
          @MaxSize(3)
          @Check(
              rule = "size(self) > 0 && self.all(status, status in ['True', 'False', 'Unknown'])",
              message =
                  "a condition's status is True, False or Unknown: list at least one of those")
          List<String> statusValues) {
    public boolean holdsFor(Cluster cluster) {
      return Condition.find(cluster.status().conditions(), conditionType)
          .filter(condition -> statusValues.contains(condition.status()) == operator.equals("In"))
          .isPresent();
    }
  }
}
