package dev.slipway.doctor.rules.nodes;

import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.Pod;

/** The control plane's static pods that end over their settings, or over what they need. */
final class ControlPlanePods implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (Ref component : Components.ALL) {
      for (Pod pod : Components.pods(cluster, component)) {
        notes.link(pod.ref(), Components.on(pod.node(), component.name()));
        if (!component.equals(Components.ETCD)) {
          notes.link(pod.ref(), Components.ETCD);
        }
        for (Container container : pod.containers()) {
          Refusals.of(cluster, container)
              .map(
                  line ->
                      Refusals.cause(
                          pod.node(), component.name(), line, Refusals.manifest(component.name())))
              .ifPresent(cause -> notes.cause(cause.explains(pod.ref())));
        }
      }
    }
  }
}
