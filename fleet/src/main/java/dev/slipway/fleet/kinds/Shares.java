package dev.slipway.fleet.kinds;

import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One cluster's part of a workload. */
final class Shares {
  private Shares() {}

  /** A number of replicas, with Kubernetes' default. */
  static int orOne(JsonNode replicas) {
    return replicas.isNumber() ? replicas.numberValue().intValue() : 1;
  }

  static int of(String cluster, List<Target> targets) {
    return targets.stream()
        .filter(target -> target.name().equals(cluster))
        .mapToInt(Target::replicas)
        .sum();
  }

  /**
   * The cluster's part of a total that is split like the replicas, or evenly if there are none.
   * Rounding the running sum, rather than each part, makes the parts add up exactly.
   */
  static int proportional(int total, String cluster, List<Target> targets) {
    boolean even = targets.stream().allMatch(target -> target.replicas() == 0);
    long all = 0;
    long before = 0;
    long own = 0;
    for (Target target : targets) {
      long weight = even ? 1 : target.replicas();
      all += weight;
      before += target.name().compareTo(cluster) < 0 ? weight : 0;
      own += target.name().equals(cluster) ? weight : 0;
    }
    return all == 0 ? 0 : (int) (total * (before + own) / all - total * before / all);
  }

  /** Leaves the count to the member, whose autoscaler sets it, if the manifest's label says so. */
  static void retainIfAsked(ObjectNode manifest, KubeObject observed, String field) {
    if (new KubeObject(manifest).label(Marks.RETAIN_REPLICAS).equals("true")) {
      Trees.copy(observed.spec(), manifest.path("spec"), field);
    }
  }
}
