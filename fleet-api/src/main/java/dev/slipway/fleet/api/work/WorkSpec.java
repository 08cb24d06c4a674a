package dev.slipway.fleet.api.work;

import dev.slipway.fleet.api.schema.Doc;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The manifests meant for one cluster. */
public record WorkSpec(
    @Doc("What the cluster gets.") @Nullable Workload workload,
    @Doc("Holds back changes to the cluster.") boolean suspendDispatching,
    @Doc("Leaves the objects on the cluster when the Work is deleted.")
        boolean preserveResourcesOnDeletion) {
  public record Workload(@Doc("The objects, with overrides applied.") List<ObjectNode> manifests) {}
}
