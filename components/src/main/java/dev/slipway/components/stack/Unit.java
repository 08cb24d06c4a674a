package dev.slipway.components.stack;

import dev.slipway.kube.object.Key;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * One Helm release as it should be. It is healthy once all its workloads are rolled out and ready,
 * its CRDs and API services are served, and its further checks hold.
 */
public record Unit(Key release, ChartSource source, ObjectNode values, List<Check> checks) {
  /**
   * An object of the release that must have a true condition, such as a Prometheus that is
   * Available.
   *
   * @param name "" for every object of the kind in the release
   */
  public record Check(String kind, String name, String condition) {}

  /** Without the values, which may hold secrets. */
  @Override
  public String toString() {
    return release.toString();
  }
}
