package dev.slipway.fleet.api.work;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The manifests meant for one cluster. */
public record WorkSpec(
    @Nullable Workload workload, boolean suspendDispatching, boolean preserveResourcesOnDeletion) {
  public record Workload(List<ObjectNode> manifests) {}
}
