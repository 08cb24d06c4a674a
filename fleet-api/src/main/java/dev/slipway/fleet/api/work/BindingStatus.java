package dev.slipway.fleet.api.work;

import dev.slipway.kube.object.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** How scheduling went, and what each member said. */
public record BindingStatus(
    List<Condition> conditions,
    List<MemberStatus> aggregatedStatus,
    long schedulerObservedGeneration,
    String schedulerObservingAffinityName,
    String lastScheduledTime) {

  public record MemberStatus(
      String clusterName,
      boolean applied,
      String appliedMessage,
      @Nullable ObjectNode status,
      @Nullable Health health) {}
}
