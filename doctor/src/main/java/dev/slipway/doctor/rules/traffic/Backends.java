package dev.slipway.doctor.rules.traffic;

import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.KubeObject;
import java.util.HashSet;
import java.util.Set;

/** Whether anything stands behind a Service. */
final class Backends {
  private final Set<Ref> withEndpoints = new HashSet<>();

  private Backends(Cluster cluster) {
    for (KubeObject slice : cluster.all(Kinds.ENDPOINT_SLICE)) {
      if (!slice.json().path("endpoints").isEmpty()) {
        withEndpoints.add(
            Ref.of(Kinds.SERVICE, slice.namespace(), slice.label("kubernetes.io/service-name")));
      }
    }
  }

  /** Whether it is certain that nothing ready does. */
  static boolean areMissing(Cluster cluster, KubeObject service) {
    if (service.spec().has("externalName")) {
      return false;
    }
    if (Directory.selectorOf(service).isEmpty()) {
      return cluster.knows(Kinds.ENDPOINT_SLICE, service.namespace())
          && !cluster
              .derived(Backends.class, Backends::new)
              .withEndpoints
              .contains(Ref.of(service));
    }
    return cluster.knows(Kinds.POD, service.namespace())
        && Directory.of(cluster).behind(service).stream().noneMatch(Pod::ready);
  }
}
