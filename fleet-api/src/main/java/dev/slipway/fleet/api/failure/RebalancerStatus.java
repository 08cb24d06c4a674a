package dev.slipway.fleet.api.failure;

import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Holds;
import dev.slipway.fleet.api.schema.Required;
import dev.slipway.fleet.api.schema.Syntax;
import java.util.List;

/** What became of a request to rebalance. */
public record RebalancerStatus(
    @Doc("One for each workload.") List<Observed> observedWorkloads,
    @Doc("The generation that this is about.") long observedGeneration,
    @Doc("When the last workload was dealt with.") @Holds(Syntax.TIME) String finishTime) {

  public record Observed(
      @Doc("The template.") @Required RebalancerSpec.Subject workload,
      @Doc("Successful once it is being placed afresh, or Failed.") String result,
      @Doc("Why it failed.") String reason) {}
}
