package dev.slipway.aws.roll;

import dev.slipway.aws.boot.BootReport;
import dev.slipway.kube.drain.Cordon;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One instance that is not on its way out, as the cloud, the store and the cluster know it.
 *
 * @param state as its group has it, such as {@code InService}
 * @param detached whether a rolling update has taken it out of its group
 * @param outdated how it differs from what its group would launch; empty if it does not
 * @param report null until it has written one
 * @param node null if it has not joined, or the cluster was not asked
 */
public record Member(
    String id,
    String zone,
    String type,
    String address,
    String state,
    boolean detached,
    List<String> outdated,
    @Nullable BootReport report,
    @Nullable KubeObject node) {
  /** By which a user asks for a node's replacement. */
  static final String NEEDS_UPDATE = "kops.k8s.io/needs-update";

  /** Where a control plane says whether its etcd member takes part in the quorum. */
  static final String ETCD = "slipway.dev/etcd";

  public Member outdatedBy(List<String> reasons) {
    return new Member(id, zone, type, address, state, detached, reasons, report, node);
  }

  public boolean isUp() {
    return report != null && report.state() == BootReport.State.UP;
  }

  public boolean isReady() {
    return node != null && Condition.find(node, "Ready").filter(Condition::holds).isPresent();
  }

  /** Why it is to be replaced; empty if it is not. */
  public List<String> stale() {
    List<String> reasons = new ArrayList<>(outdated);
    if (node != null && node.metadata().path("annotations").has(NEEDS_UPDATE)) {
      reasons.add("its node has the annotation " + NEEDS_UPDATE);
    }
    if (detached || isCordoned()) {
      reasons.add(
          "an interrupted rolling update has " + (detached ? "detached" : "cordoned") + " it");
    }
    return reasons;
  }

  boolean isCordoned() {
    return node != null && Cordon.isOurs(node);
  }

  boolean hasSoundEtcd() {
    return isReady() && node != null && !node.annotation(ETCD).equals("unhealthy");
  }
}
