package dev.slipway.fleet.api.work;

import dev.slipway.fleet.api.common.Toleration;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Holds;
import dev.slipway.fleet.api.schema.Syntax;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What one replica needs. */
public record ReplicaRequirements(
    @Doc("Its requests, by resource.") @Holds(Syntax.QUANTITY) Map<String, String> resourceRequest,
    @Doc("Which nodes it can run on.") @Nullable NodeClaim nodeClaim,
    @Doc("Its namespace.") String namespace,
    @Doc("Its priority class.") String priorityClassName) {
  /** Which nodes it can run on. */
  public record NodeClaim(
      @Doc("The pod's node selector.") Map<String, String> nodeSelector,
      @Doc("The pod's required node affinity.") @Nullable ObjectNode hardNodeAffinity,
      @Doc("The pod's tolerations.") List<Toleration> tolerations) {}
}
