package dev.slipway.fleet.failover;

import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.common.Taint;
import java.util.Optional;

/**
 * How far a cluster's maintenance has come, as the value of its taint. The effect is NoSchedule, so
 * a hub that knows nothing of maintenance moves nothing.
 */
public enum Maintenance {
  /** It takes no new workloads. Clusters that go together all get this first, so none gains. */
  ANNOUNCED("announced"),
  /** It lends its replicas to the others. */
  UNDER_WAY("under-way");

  private final Taint taint;

  Maintenance(String value) {
    taint = new Taint(Marks.MAINTENANCE_TAINT, value, Taint.NO_SCHEDULE, "");
  }

  public Taint taint() {
    return taint;
  }

  public static boolean is(Taint taint) {
    return ANNOUNCED.taint.takesPlaceOf(taint);
  }

  public static Optional<Maintenance> of(Cluster cluster) {
    return cluster.spec().taints().stream()
        .filter(Maintenance::is)
        .findFirst()
        .map(found -> found.value().equals(ANNOUNCED.taint.value()) ? ANNOUNCED : UNDER_WAY);
  }
}
