package dev.slipway.doctor.view;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A Node, as its conditions tell of it. */
public record Node(KubeObject object) {
  private static final Duration TIME_TO_JOIN = Duration.ofMinutes(2);

  public static List<Node> all(Cluster cluster) {
    return cluster.all(Kinds.NODE).stream().map(Node::new).toList();
  }

  public Ref ref() {
    return Ref.of(Kinds.NODE, name());
  }

  public String name() {
    return object.name();
  }

  public boolean ready() {
    return Condition.find(object, "Ready").filter(Condition::holds).isPresent();
  }

  /** Whether the control plane has given up hearing from its kubelet. */
  public boolean silent() {
    return Condition.find(object, "Ready").filter(it -> it.status().equals("Unknown")).isPresent();
  }

  /** What its Ready condition says. */
  public String complaint() {
    return Condition.find(object, "Ready").map(Condition::message).orElse("");
  }

  /** When it last became Ready, or ceased to be. */
  public Instant changed() {
    return Condition.find(object, "Ready")
        .flatMap(ready -> Times.of(ready.lastTransitionTime()))
        .orElseGet(() -> Times.created(object));
  }

  public boolean lacksRuntime() {
    return !ready()
        && Stream.of(
                "container runtime is down", "container runtime not ready", "PLEG is not healthy")
            .anyMatch(complaint()::contains);
  }

  /** Whether it could run pods, but not give them a network. */
  public boolean lacksNetwork() {
    return !ready() && !lacksRuntime() && complaint().contains("NetworkReady=false");
  }

  public boolean hasTaint(String key) {
    return Json.items(object.spec().path("taints"))
        .anyMatch(taint -> Json.text(taint.path("key")).equals(key));
  }

  /** Whether trouble with this node could be why a pod on it ails. */
  public boolean mayHinder(Pod pod) {
    if (lacksNetwork()) {
      // Above all the plugin's own pods, for which the node waits in turn.
      return !Json.isTrue(pod.spec().path("hostNetwork"));
    }
    return !ready()
        || pod.containers().stream().noneMatch(it -> it.running() || it.lastExit().isPresent());
  }

  /** So new that its agents may still be starting. */
  public boolean isJoining(Cluster cluster) {
    return cluster.since(Times.created(object)).compareTo(TIME_TO_JOIN) < 0;
  }
}
