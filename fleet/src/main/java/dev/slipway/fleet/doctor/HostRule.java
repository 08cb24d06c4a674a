package dev.slipway.fleet.doctor;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.way.Addresses;
import java.util.List;
import java.util.Optional;

/** For a cluster that is no hub, but runs Karmada's components: its host, or a Pull member. */
final class HostRule implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    cluster.all(Kinds.DEPLOYMENT).stream()
        .filter(deployment -> deployment.name().endsWith("karmada-apiserver"))
        .forEach(server -> notes.cause(notTheHub(Ref.of(server))));
    for (HostFacts.Pointer pointer :
        cluster
            .exhibit(HostFacts.EXHIBIT, HostFacts.class)
            .map(HostFacts::pointers)
            .orElse(List.of())) {
      whyNowhere(cluster, pointer).ifPresent(why -> notes.cause(astray(cluster, pointer, why)));
    }
  }

  private static Cause notTheHub(Ref server) {
    return Cause.of(
            "host-not-hub",
            server,
            "This kubeconfig is of the cluster that hosts Karmada, not of the hub: Clusters, policies and bindings are in the API server that %s runs."
                .formatted(server),
            "To see or change those, use the hub's kubeconfig; `karmadactl init` writes it to /etc/karmada/karmada-apiserver.config.")
        .info()
        .always();
  }

  private static Optional<String> whyNowhere(Cluster cluster, HostFacts.Pointer pointer) {
    if (Addresses.isLoopback(pointer.host())) {
      return cluster
          .get(pointer.component())
          .filter(component -> !Json.isTrue(component.spec().at("/template/spec/hostNetwork")))
          .map(_ -> "In a pod, that address means the pod itself");
    }
    String[] labels = pointer.host().split("\\.", -1);
    if (labels.length < 2 || !Addresses.isService(pointer.host())) {
      return Optional.empty();
    }
    Ref service = Ref.of(Kinds.SERVICE, labels[1], labels[0]);
    return Optional.of(
            "That name exists only inside the cluster that has "
                + service
                + ", and this one does not")
        .filter(_ -> cluster.lacks(service));
  }

  private static Cause astray(Cluster cluster, HostFacts.Pointer pointer, String why) {
    return Cause.of(
            "hub-address-in-cluster-only",
            pointer.secret(),
            "The kubeconfig in %s gives %s the hub's address as %s. %s, so the hub is never reached."
                .formatted(pointer.secret(), pointer.component(), pointer.host(), why),
            "Set `server` in that kubeconfig to an address of the hub that is reachable from here and that its certificate names, then run `kubectl rollout restart %s`."
                .formatted(pointer.component().arguments()))
        .explains(pointer.component())
        .explains(cluster.pods().of(pointer.component()).stream().map(Pod::ref).toList())
        .always();
  }
}
