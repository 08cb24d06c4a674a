package dev.slipway.aws.kops;

import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.RollingUpdate;
import dev.slipway.aws.spec.Scaling;
import dev.slipway.core.yaml.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads what a group's auto scaling group says, and how it is rolled. */
final class ScalingReader {
  private static final int MOST_INSTANCES = 100_000;

  private ScalingReader() {}

  static Scaling read(Field group, GroupRole role) {
    int usual = role == GroupRole.NODE ? 2 : 1;
    OptionalLong least = group.get("minSize").number(MOST_INSTANCES);
    OptionalLong most = group.get("maxSize").number(MOST_INSTANCES);
    int min = (int) least.orElse(Math.min(usual, most.orElse(usual)));
    List<String> targetGroups = new ArrayList<>();
    List<String> classic = new ArrayList<>();
    for (Field balancer : group.get("externalLoadBalancers").items()) {
      targetGroups.add(
          Forms.arn(balancer.get("targetGroupArn"), "elasticloadbalancing", "targetgroup"));
      classic.add(
          Forms.matching(
              balancer.get("loadBalancerName"),
              "[A-Za-z0-9-]{1,32}",
              "a balancer's name",
              "my-balancer"));
    }
    return new Scaling(
        min,
        (int) most.orElse(Math.max(min, usual)),
        group.get("autoscale").bool().orElse(true),
        mixed(group.get("mixedInstancesPolicy")),
        Forms.each(
            group.get("suspendProcesses"),
            process ->
                process.choice(
                    "",
                    "Launch",
                    "Terminate",
                    "AddToLoadBalancer",
                    "AlarmNotification",
                    "AZRebalance",
                    "HealthCheck",
                    "InstanceRefresh",
                    "ReplaceUnhealthy",
                    "ScheduledActions")),
        group.get("instanceProtection").isTrue(),
        group.get("capacityRebalance").isTrue(),
        lifetime(group.get("maxInstanceLifetime")),
        given(targetGroups),
        given(classic));
  }

  private static List<String> given(List<String> texts) {
    return texts.stream().filter(text -> !text.isEmpty()).distinct().toList();
  }

  private static int lifetime(Field field) {
    Duration span = Forms.duration(field).orElse(Duration.ZERO);
    if (!span.isZero() && (span.toDays() < 1 || span.compareTo(Duration.ofDays(365)) > 0)) {
      field.error(
          "value-invalid",
          "AWS allows a lifetime from one day to one year.",
          "Write it like 168h, or 0 for no limit.");
      return 0;
    }
    return (int) span.toSeconds();
  }

  private static Scaling.@Nullable Mixed mixed(Field policy) {
    if (policy.get("instanceRequirements").isSet()) {
      Unbuilt.lacks(policy.get("instanceRequirements"), "List the types under instances instead.");
    }
    Field pools = policy.get("spotInstancePools");
    Field strategy = policy.get("spotAllocationStrategy");
    Scaling.Mixed mixed =
        new Scaling.Mixed(
            Forms.each(policy.get("instances"), MachineReader::type),
            policy.get("onDemandBase").integer(0, MOST_INSTANCES),
            (int) policy.get("onDemandAboveBase").number(100).orElse(100),
            policy
                .get("onDemandAllocationStrategy")
                .choice("prioritized", "prioritized", "lowest-price"),
            strategy.choice(
                "lowest-price",
                "lowest-price",
                "capacity-optimized",
                "capacity-optimized-prioritized",
                "price-capacity-optimized"),
            pools.integer(0, 20));
    if (mixed.spotPools() > 0 && !mixed.spotStrategy().equals("lowest-price")) {
      pools.error(
          "value-invalid",
          "AWS takes a number of pools only for the strategy lowest-price.",
          "Remove it.");
    }
    return policy.isSet() ? mixed : null;
  }

  /** A control plane cannot have a spare, since its etcd member has one volume. */
  static RollingUpdate rollingUpdate(Field ofCluster, Field ofGroup, GroupRole role) {
    String surge = amount(ofGroup.get("maxSurge"), amount(ofCluster.get("maxSurge"), "1"));
    String unavailable =
        amount(ofGroup.get("maxUnavailable"), amount(ofCluster.get("maxUnavailable"), "0"));
    boolean drain = ofCluster.get("drainAndTerminate").bool().orElse(true);
    if (role == GroupRole.CONTROL_PLANE && !ofGroup.get("maxSurge").isOff()) {
      Unbuilt.warn(
          ofGroup.get("maxSurge"), "control planes are replaced one at a time, with no spare");
    }
    if (role == GroupRole.CONTROL_PLANE
        && !ofGroup.get("maxUnavailable").typed().matches("[01]?")) {
      Unbuilt.warn(ofGroup.get("maxUnavailable"), "control planes are replaced one at a time");
    }
    return new RollingUpdate(
        role == GroupRole.CONTROL_PLANE ? "0" : surge,
        unavailable,
        ofGroup.get("drainAndTerminate").bool().orElse(drain));
  }

  private static String amount(Field field, String unset) {
    String amount =
        Forms.matching(field, "\\d{1,5}|(100|\\d{1,2})%", "a number or a percentage", "2 or 25%");
    return amount.isEmpty() ? unset : amount;
  }
}
