package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.KubeObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Follows each failed call as a packet would go, and names the first thing in its way. */
final class CallFaults implements Rule {
  /** Replicas that fail alike are examined once. */
  private record Alike(Ref owner, String container, Address address, Failure failure) {}

  @Override
  public void examine(Cluster cluster, Notes notes) {
    List<Function<FailedCall, Optional<Cause>>> checks =
        List.of(
            new Detours(cluster)::check,
            new Names(cluster)::check,
            new Policies(cluster)::checkLookup,
            new Dialling(cluster)::check,
            new TargetPorts(cluster)::check,
            new Policies(cluster)::checkRoute);
    Map<Alike, Optional<Cause>> known = new HashMap<>();
    for (FailedCall call : FailedCalls.in(cluster)) {
      Pod pod = call.pod();
      Ref owner = cluster.owner(pod.object()).orElseGet(pod::ref);
      known
          .computeIfAbsent(
              new Alike(owner, call.container().name(), call.address(), call.failure()),
              _ -> checks.stream().flatMap(check -> check.apply(call).stream()).findFirst())
          .or(() -> call.service().flatMap(service -> noLocalPod(cluster, call, service)))
          .ifPresent(cause -> call.blame(cause, notes));
    }
  }

  private static Optional<Cause> noLocalPod(Cluster cluster, FailedCall call, KubeObject service) {
    if (!Json.text(service.spec().path("internalTrafficPolicy")).equals("Local")
        || !call.failure().allowsBadRoute()) {
      return Optional.empty();
    }
    List<Pod> pods = Directory.of(cluster).behind(service);
    if (pods.stream().noneMatch(Pod::ready)
        || pods.stream().anyMatch(pod -> pod.node().equals(call.pod().node()))) {
      return Optional.empty();
    }
    Ref ref = Ref.of(service);
    return Optional.of(
        Cause.of(
            "service-no-local-pod",
            ref,
            "%s has internalTrafficPolicy Local, and none of its pods runs on node %s, from where %s. Such traffic is dropped."
                .formatted(ref, call.pod().node(), call.sentence()),
            "Set spec.internalTrafficPolicy to Cluster with `kubectl edit %s`, or run a pod on every node."
                .formatted(ref.arguments())));
  }
}
