package dev.slipway.aws.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a group's auto scaling group says.
 *
 * @param autoscale whether the cluster autoscaler, if there is one, may resize it
 * @param maxLifetimeSeconds 0 for no limit
 * @param targetGroupArns the user's own, to register instances with; so are the Classic balancers
 */
public record Scaling(
    int min,
    int max,
    boolean autoscale,
    @Nullable Mixed mixed,
    List<String> suspendedProcesses,
    boolean protectsInstances,
    boolean capacityRebalance,
    int maxLifetimeSeconds,
    List<String> targetGroupArns,
    List<String> classicBalancers) {

  /**
   * Several instance types, on demand and spot.
   *
   * @param onDemandAboveBase in percent
   * @param spotPools 0 if unset
   */
  public record Mixed(
      List<String> types,
      int onDemandBase,
      int onDemandAboveBase,
      String onDemandStrategy,
      String spotStrategy,
      int spotPools) {}
}
