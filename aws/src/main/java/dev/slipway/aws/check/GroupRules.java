package dev.slipway.aws.check;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Machine;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.cluster.check.Syntax;
import dev.slipway.cluster.spec.Host;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Words;
import java.util.List;

/** The instance groups, and the etcd members that the control planes run. */
final class GroupRules {
  private static final List<String> EFFECTS =
      List.of("NoSchedule", "PreferNoSchedule", "NoExecute");
  private static final String LABEL_FORM =
      "Use at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end. A key may have a DNS name and a '/' in front.";
  private static final int USUAL_GROUP_QUOTA = 5;

  private final Review review;
  private final AwsCluster cluster;

  GroupRules(Review review) {
    this.review = review;
    cluster = review.cluster();
  }

  void check() {
    List<InstanceGroup> controlPlanes = cluster.groupsIn(GroupRole.CONTROL_PLANE);
    if (controlPlanes.isEmpty()) {
      review.error(
          "etcdClusters",
          "control-plane-missing",
          "No InstanceGroup of the cluster has the role ControlPlane.",
          "Add one, or name the file that has it with another -f.");
    } else if (cluster.groupsIn(GroupRole.NODE).stream()
        .allMatch(group -> group.scaling().max() == 0)) {
      review.add(
          Finding.warning(
              "workers-missing",
              "metadata.name",
              "The cluster has no workers, so only pods that tolerate a control plane will run.",
              "Add an InstanceGroup with the role Node."));
    }
    int members = cluster.etcdMembers().size();
    if (members > 0 && members % 2 == 0) {
      review.add(
          Finding.error(
                  "etcd-even",
                  "etcdClusters",
                  "With %d members, etcd survives no more failures than with %d."
                      .formatted(members, members - 1),
                  "Use 1, 3 or 5 control planes.")
              .asJudgement());
    }
    controlPlanes.forEach(this::controlPlane);
    for (InstanceGroup group : cluster.groups()) {
      group(group);
      machine(group);
      marks(group);
    }
  }

  private void controlPlane(InstanceGroup group) {
    // A member that names no group has its own error, and is probably meant for this one.
    boolean allPlaced =
        cluster.etcdMembers().stream().noneMatch(member -> member.subnet().isEmpty());
    if (cluster.memberOf(group).isEmpty() && allPlaced && !cluster.etcdMembers().isEmpty()) {
      review.error(
          group,
          "role",
          "etcd-member-missing",
          "No member of the etcd cluster main runs on the control plane " + group.name() + ".",
          "Add one to etcdMembers.");
    }
    if (group.scaling().min() != 1 || group.scaling().max() != 1) {
      review.error(
          group,
          group.scaling().min() == 1 ? "maxSize" : "minSize",
          "control-plane-size",
          "A control-plane group has exactly one instance, which runs its etcd member.",
          "Set minSize and maxSize to 1. For more control planes, add groups and members.");
    }
    List<Subnet> subnets = cluster.subnetsOf(group);
    if (subnets.size() > 1) {
      review.error(
          group,
          "subnets",
          "control-plane-subnets",
          "A control plane's etcd volume and address are tied to one subnet, and %s has %d."
              .formatted(group.name(), subnets.size()),
          "Name one subnet.");
    } else if (subnets.stream().anyMatch(subnet -> subnet.zone().isEmpty() && subnet.isShared())) {
      review.error(
          group,
          "subnets",
          "control-plane-subnets",
          "The zone of this control plane's subnet is not given, and its etcd volume needs it.",
          "Set the subnet's zone in the Cluster.");
    }
  }

  private void group(InstanceGroup group) {
    if (group.scaling().min() > group.scaling().max() && group.role() != GroupRole.CONTROL_PLANE) {
      review.error(
          group,
          "maxSize",
          "group-size-invalid",
          "maxSize is %d, which is less than minSize.".formatted(group.scaling().max()),
          "Raise it to " + group.scaling().min() + " or more.");
    }
    if (group.subnets().isEmpty()
        && !group.origins().isSet("subnets[0]")
        && !cluster.vpc().subnets().isEmpty()) {
      review.error(
          group,
          "subnets",
          "field-missing",
          "No subnet of the Cluster suits the group " + group.name() + ".",
          "Name its subnets.");
    }
    if (cluster.subnetsOf(group).stream().map(Subnet::isPublic).distinct().count() > 1) {
      review.error(
          group,
          "subnets",
          "subnets-mixed",
          "The group " + group.name() + " is in public and in private subnets.",
          "Keep to one kind.");
    }
  }

  private void machine(InstanceGroup group) {
    int securityGroups = group.machine().additionalSecurityGroups().size() + 1;
    if (securityGroups > USUAL_GROUP_QUOTA) {
      review.add(
          group,
          Finding.error(
                  "security-group-quota",
                  "additionalSecurityGroups",
                  "An instance would have %d security groups, and AWS allows %d at first."
                      .formatted(securityGroups, USUAL_GROUP_QUOTA),
                  "Name fewer, or have the quota raised.")
              .asJudgement());
    }
    if (group.machine().disks().stream().map(Machine.Disk::device).distinct().count()
        < group.machine().disks().size()) {
      review.error(
          group,
          "volumes",
          "volume-invalid",
          "Two volumes have the same device.",
          "Give each its own.");
    }
    if (group.role() == GroupRole.CONTROL_PLANE
        && group.machine().type().matches("t\\d[a-z]?\\.(nano|micro)")) {
      review.add(
          group,
          Finding.error(
                  "machine-too-small",
                  "machineType",
                  "A %s has at most 1 GiB of memory, and a control plane needs 2."
                      .formatted(group.machine().type()),
                  "Use t3.medium or larger.")
              .asJudgement());
    }
  }

  private void marks(InstanceGroup group) {
    group
        .node()
        .labels()
        .forEach(
            (key, value) -> {
              if (!Syntax.isLabelKey(key)
                  || !(Syntax.isLabelValue(value) || value.equals(group.name()))) {
                review.error(
                    group,
                    "nodeLabels." + Words.shown(key),
                    "label-invalid",
                    "Kubernetes would refuse this label's key or value.",
                    LABEL_FORM);
              }
            });
    for (Host.Taint taint : group.node().taints()) {
      if (!Syntax.isLabelKey(taint.key()) || !Syntax.isLabelValue(taint.value())) {
        review.error(
            group,
            "taints",
            "taint-invalid",
            "Kubernetes would refuse the key or value of the taint '%s'."
                .formatted(Words.shown(taint.key())),
            LABEL_FORM);
      } else if (!EFFECTS.contains(taint.effect())) {
        review.error(
            group,
            "taints",
            "taint-invalid",
            "'%s' is not a taint's effect.".formatted(taint.effect()),
            Words.didYouMean(taint.effect(), EFFECTS)
                + "Use one of "
                + String.join(", ", EFFECTS)
                + ".");
      }
    }
  }
}
