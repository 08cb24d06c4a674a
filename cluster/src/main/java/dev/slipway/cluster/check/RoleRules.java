package dev.slipway.cluster.check;

import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import java.util.List;

/** Whether the roles add up to a cluster that runs, and survives what its size promises. */
final class RoleRules {
  private static final int MOST_ETCD_MEMBERS = 7;
  private static final String ETCD_GROUP = "roleGroups.etcd";

  private final Review review;
  private final ClusterSpec spec;
  private final List<Host> controlPlanes;
  private final String controlPlaneGroup;

  RoleRules(Review review) {
    this.review = review;
    spec = review.spec();
    controlPlanes = spec.hostsIn(Role.CONTROL_PLANE);
    controlPlaneGroup =
        spec.origins().isSet("roleGroups.master")
            ? "roleGroups.master"
            : "roleGroups.control-plane";
  }

  void check() {
    if (spec.hosts().isEmpty()) {
      return;
    }
    if (controlPlanes.isEmpty()) {
      review.error(
          controlPlaneGroup,
          "control-plane-missing",
          "No host is a control plane.",
          "Name one host, or three, in roleGroups.control-plane.");
    } else {
      workloads();
      unusedEtcdRole();
    }
    quorum();
  }

  private void workloads() {
    List<Host> workers = spec.hostsIn(Role.WORKER);
    if (workers.isEmpty()) {
      review.warning(
          "roleGroups.worker",
          "workers-missing",
          "No host is a worker, so ordinary pods have nowhere to run.",
          "Name a host in roleGroups.worker. A control plane can be there too.");
    } else if (workers.stream().allMatch(RoleRules::repelsPods)) {
      review.warning(
          "roleGroups.worker",
          "workers-tainted",
          "Every worker is tainted, so pods without a toleration have nowhere to run.",
          "Leave one worker without NoSchedule and NoExecute taints.");
    }
  }

  private static boolean repelsPods(Host host) {
    return host.taints().stream()
        .map(Host.Taint::effect)
        .anyMatch(effect -> effect.equals("NoSchedule") || effect.equals("NoExecute"));
  }

  private void unusedEtcdRole() {
    List<Host> named = spec.hostsIn(Role.ETCD);
    if (spec.etcd().type() == Etcd.Type.STACKED
        && !named.isEmpty()
        && !named.equals(controlPlanes)) {
      review.warning(
          ETCD_GROUP,
          "etcd-role-unused",
          "With etcd.type kubeadm, etcd runs on the control planes, not on the hosts of the etcd group.",
          "Remove the etcd group, or set etcd.type to kubekey.");
    }
  }

  private void quorum() {
    int members = spec.etcdHosts().size();
    boolean ownHosts = spec.etcd().type() == Etcd.Type.SERVICE;
    String path = ownHosts ? ETCD_GROUP : controlPlaneGroup;
    if (members == 0) {
      if (ownHosts) {
        review.error(
            path,
            "etcd-missing",
            "No host runs etcd.",
            "Name one host, or three, in roleGroups.etcd, or set etcd.type to kubeadm to run it on the control planes.");
      }
    } else if (members % 2 == 0) {
      review.warning(
          path,
          "etcd-quorum-even",
          "etcd has %d members and needs %d of them, so it survives no more failures than with %d."
              .formatted(members, members / 2 + 1, members - 1),
          "Use %d or %d members.".formatted(members - 1, members + 1));
    } else if (members == 1 && controlPlanes.size() > 1) {
      review.warning(
          path,
          "etcd-single",
          "All %d control planes stop when etcd's one host does.".formatted(controlPlanes.size()),
          "Name three hosts in roleGroups.etcd.");
    } else if (members > MOST_ETCD_MEMBERS) {
      review.warning(
          path,
          "etcd-quorum-large",
          "etcd has %d members, and every write waits for most of them.".formatted(members),
          "Use five members, or at most seven.");
    }
  }
}
