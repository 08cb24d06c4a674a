package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Event;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.object.Condition;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a pod as a whole asks for and does not get: sysctls, a runtime, readiness gates. */
final class PodSetup implements Rule {
  private static final Pattern FORBIDDEN_SYSCTL = Pattern.compile("forbidden sysctl: \"([^\"]+)\"");
  private static final Pattern NO_HANDLER =
      Pattern.compile("no runtime for \"([^\"]+)\"|failed to find runtime handler (\\S+)");
  private static final Duration TIME_FOR_A_GATE = Duration.ofSeconds(10);

  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (Pod pod : cluster.pods().ailing()) {
      Ref owner = cluster.topOwner(pod.object());
      forbiddenSysctl(owner, pod)
          .or(() -> sandbox(cluster, owner, pod))
          .or(() -> gate(cluster, owner, pod))
          .ifPresent(cause -> notes.cause(cause.explains(pod.ref())));
    }
  }

  private static Optional<Cause> forbiddenSysctl(Ref owner, Pod pod) {
    return FORBIDDEN_SYSCTL
        .matcher(Json.text(pod.object().status().path("message")))
        .results()
        .findFirst()
        .map(
            name ->
                Cause.of(
                    "sysctl-forbidden",
                    owner,
                    "%s sets the unsafe sysctl %s in securityContext.sysctls, which the kubelet of node %s does not allow, so it rejects the pod."
                        .formatted(owner, name.group(1), pod.node()),
                    Suspect.edit(
                        owner, "Add it to the kubelets' allowedUnsafeSysctls, or remove it")));
  }

  /** Trouble with the pod network is the node's, to which every pod is linked. */
  private static Optional<Cause> sandbox(Cluster cluster, Ref owner, Pod pod) {
    if (!pod.phase().equals("Pending")
        || Condition.find(pod.object(), "PodReadyToStartContainers")
            .filter(Condition::holds)
            .isPresent()) {
      return Optional.empty();
    }
    return cluster.events(pod.ref()).stream()
        .filter(event -> event.reason().equals("FailedCreatePodSandBox"))
        .map(Event::message)
        .findFirst()
        .flatMap(
            error ->
                handler(owner, pod, error)
                    .or(() -> rejectedSysctl(owner, pod, error))
                    .map(cause -> cause.withEvidence(List.of(error))));
  }

  private static Optional<Cause> handler(Ref owner, Pod pod, String error) {
    return NO_HANDLER
        .matcher(error)
        .results()
        .findFirst()
        .map(
            name ->
                Cause.of(
                    "runtime-handler-missing",
                    owner,
                    "%s uses RuntimeClass %s, whose handler %s is not configured in the container runtime of node %s."
                        .formatted(
                            owner,
                            Json.text(pod.spec().path("runtimeClassName")),
                            name.group(name.group(1) == null ? 2 : 1),
                            pod.node()),
                    Suspect.edit(
                        owner, "Install that runtime on the nodes, or remove runtimeClassName")));
  }

  private static Optional<Cause> rejectedSysctl(Ref owner, Pod pod, String error) {
    return Json.items(pod.spec().at("/securityContext/sysctls"))
        .filter(sysctl -> error.replace('/', '.').contains(Json.text(sysctl.path("name"))))
        .findFirst()
        .map(
            sysctl ->
                Cause.of(
                    "sysctl-rejected",
                    owner,
                    "%s sets sysctl %s to %s, which the kernel of node %s rejects."
                        .formatted(
                            owner,
                            Json.text(sysctl.path("name")),
                            sysctl.path("value"),
                            pod.node()),
                    Suspect.edit(owner, "Correct or remove it in securityContext.sysctls")));
  }

  private static Optional<Cause> gate(Cluster cluster, Ref owner, Pod pod) {
    if (!pod.spec().has("readinessGates")
        || Condition.find(pod.object(), "ContainersReady")
            .filter(Condition::holds)
            .flatMap(ready -> Times.of(ready.lastTransitionTime()))
            .filter(time -> cluster.since(time).compareTo(TIME_FOR_A_GATE) >= 0)
            .isEmpty()) {
      return Optional.empty();
    }
    return Json.items(pod.spec().path("readinessGates"))
        .map(gate -> Json.text(gate.path("conditionType")))
        .filter(type -> Condition.find(pod.object(), type).isEmpty())
        .findFirst()
        .map(
            type ->
                Cause.of(
                        "readiness-gate-unset",
                        owner,
                        "The containers of %s are ready, but its pods are not: readinessGates names the condition %s, which no controller has set."
                            .formatted(owner, type),
                        Suspect.edit(
                            owner,
                            "Start the controller that sets it, or remove the readiness gate"))
                    .passing());
  }
}
