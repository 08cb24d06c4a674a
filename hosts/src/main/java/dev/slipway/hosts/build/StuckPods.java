package dev.slipway.hosts.build;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the cluster's own pods that cannot start. */
final class StuckPods {
  private static final Set<String> OWN_NAMESPACES =
      Set.of("kube-system", "kube-flannel", "tigera-operator", "calico-system");

  private StuckPods() {}

  /** None ends a wait: such a pod may be a user's, or an old one that is being replaced. */
  static List<Diagnoser.Cause> in(List<KubeObject> pods) {
    return pods.stream()
        .filter(pod -> OWN_NAMESPACES.contains(pod.namespace()) && !pod.terminating())
        .flatMap(
            pod ->
                trouble(pod)
                    .map(
                        words ->
                            Finding.error(
                                "pod-stuck",
                                pod.key().toString(),
                                "The pod %s cannot start: %s".formatted(pod.key(), words),
                                "`kubectl describe` and `kubectl logs --previous` on it tell more. Mend that, then run the same command again."))
                    .stream())
        .map(Diagnoser.Cause::passing)
        .toList();
  }

  private static Optional<String> trouble(KubeObject pod) {
    return Stream.of("initContainerStatuses", "containerStatuses")
        .flatMap(field -> Json.items(pod.status().path(field)))
        .map(container -> container.at("/state/waiting"))
        .filter(waiting -> waiting.has("message"))
        .map(
            waiting ->
                Json.text(waiting.path("reason")) + ": " + Json.text(waiting.path("message")))
        .findFirst()
        .or(
            () ->
                Condition.find(pod, "PodScheduled")
                    .filter(scheduled -> !scheduled.holds())
                    .map(Condition::message));
  }
}
