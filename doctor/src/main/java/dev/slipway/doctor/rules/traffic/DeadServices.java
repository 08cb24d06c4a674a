package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Event;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;

/**
 * Finds Services that have ready pods and yet cannot work on any port, for the sake of users that
 * keep no log: webhooks, API services and Ingresses.
 */
final class DeadServices implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    TargetPorts targets = new TargetPorts(cluster);
    for (KubeObject service : cluster.all(Kinds.SERVICE)) {
      List<ServicePort> ports = ServicePort.of(service);
      List<Cause> faults =
          ports.stream()
              .flatMap(port -> targets.fault(service, port).stream())
              .filter(cause -> !cause.finding().code().equals("service-selects-foreign-pods"))
              .toList();
      if (!ports.isEmpty() && faults.size() == ports.size()) {
        Cause cause = faults.getFirst();
        notes.cause(cause.explains(Ref.of(service)));
        Listeners listeners = Listeners.of(cluster, targets.samples(service).getFirst());
        // A probe may use a port of its own; only the program's word shows where it serves.
        if (!listeners.announced().isEmpty()
            && listeners.declared().containsAll(listeners.ports())
            && ports.size() == 1
            && !isForMetrics(service, ports.getFirst())) {
          notes.cause(cause.warning().passing().always());
        }
      }
      pending(cluster, service).ifPresent(notes::cause);
    }
  }

  /** Charts often ship such a Service even where the metrics are turned off or kept local. */
  private static boolean isForMetrics(KubeObject service, ServicePort port) {
    return (service.name() + port.name() + port.target()).contains("metrics");
  }

  private static Optional<Cause> pending(Cluster cluster, KubeObject service) {
    Ref ref = Ref.of(service);
    if (!Json.text(service.spec().path("type")).equals("LoadBalancer")
        || !service.status().at("/loadBalancer/ingress").isEmpty()
        || !service.spec().path("externalIPs").isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        Cause.of(
                "load-balancer-pending",
                ref,
                "%s is of type LoadBalancer, and its external address is pending: no load balancer controller has given it one."
                    .formatted(ref),
                "Install a controller such as MetalLB or your cloud's, or use type NodePort.")
            .withEvidence(
                cluster.events(ref).stream()
                    .filter(Event::warning)
                    .limit(1)
                    .map(Event::toString)
                    .toList())
            .info()
            .passing()
            .always());
  }
}
