package dev.slipway.fleet.binding;

import dev.slipway.fleet.api.policy.OverridePolicy;
import dev.slipway.kube.object.KubeObject;
import java.util.List;

/** What a cluster runs in place of the template, while a rollout holds it back. */
public sealed interface Pin {
  /** An earlier revision, with today's replicas. */
  record Earlier(KubeObject template, List<OverridePolicy> overrides) implements Pin {}

  /** An earlier revision that the hub does not have, so the copy is left as it is. */
  record Lost(String why) implements Pin {}
}
