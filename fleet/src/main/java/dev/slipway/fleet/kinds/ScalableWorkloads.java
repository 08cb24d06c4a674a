package dev.slipway.fleet.kinds;

import dev.slipway.fleet.api.work.Target;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.OptionalInt;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Workloads that have {@code spec.replicas}. */
abstract class ScalableWorkloads extends Workloads {
  ScalableWorkloads(Counters counters) {
    super(counters);
  }

  static int desired(JsonNode spec) {
    return Shares.orOne(spec.path("replicas"));
  }

  @Override
  public OptionalInt replicas(KubeObject template) {
    return OptionalInt.of(desired(template.spec()));
  }

  @Override
  public void assign(ObjectNode manifest, String cluster, List<Target> targets) {
    manifest.withObjectProperty("spec").put("replicas", Shares.of(cluster, targets));
  }

  @Override
  public void retain(ObjectNode manifest, KubeObject observed) {
    Shares.retainIfAsked(manifest, observed, "replicas");
  }
}
