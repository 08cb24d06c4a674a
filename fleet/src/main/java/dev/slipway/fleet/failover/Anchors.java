package dev.slipway.fleet.failover;

import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.api.common.Toleration;
import dev.slipway.fleet.api.policy.Failover;
import dev.slipway.fleet.api.policy.Placement;
import dev.slipway.fleet.api.policy.PropagationSpec;
import dev.slipway.fleet.api.policy.ReplicaScheduling;
import dev.slipway.fleet.binding.Cause;
import dev.slipway.fleet.kinds.Kinds;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What keeps a workload on a cluster under maintenance. Nobody has asked for this workload to move,
 * so unlike in a drain it does only where that can lose neither data nor work.
 */
public record Anchors(
    Placement placement,
    @Nullable Failover failover,
    PropagationSpec.@Nullable Suspension suspension) {
  private static final Taint DRAINED = new Taint(Marks.DRAINED_TAINT, "", Taint.NO_EXECUTE, "");

  /** A clause, for the reasons that its policy alone gives. */
  public Optional<String> inPolicy() {
    ReplicaScheduling scheduling = placement.replicaScheduling();
    if (scheduling == null
        || scheduling.replicaSchedulingType() == ReplicaScheduling.Type.DUPLICATED) {
      return Optional.of("it is duplicated");
    }
    if (placement.clusterTolerations().stream().anyMatch(Anchors::asksToStay)) {
      return Optional.of("its policy tolerates a drain");
    }
    if (Cause.TAINT.purgeMode(failover) == Failover.PurgeMode.DIRECTLY) {
      return Optional.of("its purgeMode is Directly, so a move would stop it first");
    }
    if (placement.workloadAffinity() != null && placement.workloadAffinity().affinity() != null) {
      return Optional.of("workloadAffinity keeps it with others");
    }
    return isSuspended() ? Optional.of("its dispatching is suspended") : Optional.empty();
  }

  /**
   * A clause, for any reason. A Service or the like has none: it goes where the replicas may go.
   *
   * @param divided whether its replicas are divided
   */
  public Optional<String> of(KubeObject template, boolean divided) {
    return inPolicy().or(() -> inTemplate(template, divided));
  }

  private static Optional<String> inTemplate(KubeObject template, boolean divided) {
    Kind kind = template.kind();
    if (Kinds.holdsData(kind) || claimsVolumes(template)) {
      return Optional.of("the data in its volumes cannot move");
    }
    if (kind.group().equals("batch")) {
      return Optional.of("its work would begin anew elsewhere");
    }
    return !divided && (Kinds.isCustom(kind) || Kinds.of(kind).podSpecPath().isPresent())
        ? Optional.of("it has no replicas to divide")
        : Optional.empty();
  }

  /**
   * By the names of fields, which custom kinds share. A pod's own claim template is for scratch.
   */
  private static boolean claimsVolumes(KubeObject template) {
    return Stream.of("persistentVolumeClaim", "volumeClaimTemplates", "volumeClaimTemplate")
        .filter(field -> !field.equals("volumeClaimTemplate") || Kinds.isCustom(template.kind()))
        .anyMatch(
            field ->
                template.spec().findValues(field).stream().anyMatch(value -> !value.isEmpty()));
  }

  private static boolean asksToStay(Toleration toleration) {
    return toleration.tolerationSeconds() == null
        && (toleration.tolerates(DRAINED) || toleration.tolerates(Maintenance.UNDER_WAY.taint()));
  }

  private boolean isSuspended() {
    return suspension != null
        && (suspension.dispatching()
            || (suspension.dispatchingOnClusters() != null
                && !suspension.dispatchingOnClusters().clusterNames().isEmpty()));
  }
}
