package dev.slipway.fleet.api.work;

import dev.slipway.fleet.api.common.Toleration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What one replica needs. */
public record ReplicaRequirements(
    Map<String, String> resourceRequest,
    @Nullable NodeClaim nodeClaim,
    String namespace,
    String priorityClassName) {
  /** Which nodes it can run on. */
  public record NodeClaim(
      Map<String, String> nodeSelector,
      @Nullable ObjectNode hardNodeAffinity,
      List<Toleration> tolerations) {}
}
