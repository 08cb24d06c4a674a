package dev.slipway.doctor.rules.nodes;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A scheduler or controller manager that does not lead. Where one holds no election, as on many
 * small and managed clusters, there is no Lease and nothing to say.
 */
final class Leaders implements Rule {
  private static final Duration SLACK = Duration.ofSeconds(10);
  private static final Duration LONGEST_COLLECTION = Duration.ofSeconds(30);

  @Override
  public void examine(Cluster cluster, Notes notes) {
    examine(cluster, notes, Components.SCHEDULER, "no new pod gets a node");
    examine(
        cluster,
        notes,
        Components.CONTROLLER_MANAGER,
        "workloads get no pods, and endpoints and node states are not kept up");
    for (Workload workload : cluster.workloads()) {
      KubeObject object = workload.object();
      if (!workload.isBatch()
          && Json.number(object.status().path("observedGeneration")) < object.generation()) {
        notes.link(workload.ref(), Components.CONTROLLER_MANAGER);
      }
    }
  }

  private static void examine(Cluster cluster, Notes notes, Ref component, String harm) {
    List<Pod> pods = Components.pods(cluster, component);
    if (pods.stream()
        .anyMatch(
            pod -> pod.spec().path("containers").toString().contains("--leader-elect=false"))) {
      return;
    }
    Ref lease = Ref.of(Kinds.LEASE, Components.NAMESPACE, component.name());
    Optional<String> trouble =
        cluster.lacks(lease)
            ? Optional.of("it has never taken its Lease")
                .filter(_ -> pods.isEmpty() && showsSettledControlPlane(cluster))
            : cluster.get(lease).flatMap(found -> lapse(cluster, found));
    if (trouble.isEmpty()) {
      return;
    }
    notes.symptom(Symptom.acute(component, "has no leader, so " + harm));
    pods.forEach(pod -> notes.link(component, pod.ref()));
    notes.link(component, Components.API_SERVER);
    notes.cause(
        Cause.of(
                "component-not-leading",
                component,
                "No %s is running as leader: %s. So %s."
                    .formatted(component.name(), trouble.get(), harm),
                pods.isEmpty()
                    ? "On the control planes, see that %s is there and that the kubelet runs; `slipway doctor -f FILE` reads the hosts for you. On a managed cluster, ask its provider."
                        .formatted(Refusals.manifest(component.name()))
                    : "Read `kubectl logs %s`; `slipway doctor -f FILE` also checks its certificate."
                        .formatted(pods.getFirst().ref().arguments()))
            .explains(component)
            .lastResort()
            .passing());
  }

  private static boolean showsSettledControlPlane(Cluster cluster) {
    return Components.pods(cluster, Components.API_SERVER).stream()
        .anyMatch(
            pod -> cluster.since(Times.created(pod.object())).compareTo(Symptom.PATIENCE) > 0);
  }

  private static Optional<String> lapse(Cluster cluster, KubeObject lease) {
    Duration term = Duration.ofSeconds(Json.number(lease.spec().path("leaseDurationSeconds")));
    return Times.of(lease.spec().path("renewTime"))
        .filter(renewed -> renewed.plus(term).plus(SLACK).isBefore(leasesRead(cluster)))
        .map(
            renewed ->
                "its Lease in kube-system was last renewed %s ago"
                    .formatted(Prose.span(cluster.since(renewed))));
  }

  /** A slow collection must not make a Lease look old, so the newest of them tells the time. */
  private static Instant leasesRead(Cluster cluster) {
    Instant earliest = cluster.now().minus(LONGEST_COLLECTION);
    return cluster.all(Kinds.LEASE).stream()
        .flatMap(lease -> Times.of(lease.spec().path("renewTime")).stream())
        .filter(time -> time.isAfter(earliest))
        .map(time -> time.isAfter(cluster.now()) ? cluster.now() : time)
        .max(Comparator.naturalOrder())
        .orElse(earliest);
  }
}
