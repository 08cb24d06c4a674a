package dev.slipway.fleet.api.failure;

import dev.slipway.fleet.api.schema.AtLeast;
import dev.slipway.fleet.api.schema.Check;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Holds;
import dev.slipway.fleet.api.schema.Required;
import dev.slipway.fleet.api.schema.Syntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Workloads to place afresh, once. */
public record RebalancerSpec(
    @Doc("The templates.")
        @Required
        @Check(
            rule = "size(self) > 0",
            message = "nothing would be rebalanced: list at least one workload")
        List<Subject> workloads,
    @Doc("How long this object stays once it has finished. Without it, for ever.") @AtLeast(0)
        @Nullable Integer ttlSecondsAfterFinished) {

  public record Subject(
      @Doc("The template's group and version.") @Required @Holds(Syntax.API_VERSION)
          String apiVersion,
      @Doc("Its kind.") @Required String kind,
      @Doc("Its namespace, if it has one.") String namespace,
      @Doc("Its name.") @Required String name) {}
}
