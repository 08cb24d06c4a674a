package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.object.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Pods that a kubelet has evicted for the disk space or memory that they use. */
final class Evictions implements Rule {
  private static final Duration RECENT = Duration.ofMinutes(10);
  private static final Pattern EMPTY_DIR =
      Pattern.compile("EmptyDir volume \"([^\"]+)\" exceeds the limit \"([^\"]+)\"");
  private static final Pattern EPHEMERAL =
      Pattern.compile("(?:total limit of containers |ephemeral storage limit \")(\\w+)");
  private static final Pattern PRESSURE = Pattern.compile("low on resource: ([\\w-]+)");

  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (Pod pod : cluster.pods().all()) {
      if (Json.text(pod.object().status().path("reason")).equals("Evicted")) {
        String message = Json.text(pod.object().status().path("message"));
        Ref owner = cluster.topOwner(pod.object());
        overLimit(owner, message)
            .map(cause -> willRecur(cluster, pod) ? cause.always() : cause)
            .or(() -> underPressure(owner, pod, message))
            .ifPresent(cause -> notes.cause(cause.explains(pod.ref())));
        if (PRESSURE.matcher(message).find()) {
          notes.link(pod.ref(), Ref.of(Kinds.NODE, pod.node()));
        }
      }
    }
  }

  /** Its replacement looks well until it has filled up too. */
  private static boolean willRecur(Cluster cluster, Pod pod) {
    Instant evicted =
        Condition.find(pod.object(), "Ready")
            .flatMap(ready -> Times.of(ready.lastTransitionTime()))
            .orElseGet(() -> Times.created(pod.object()));
    return cluster.since(evicted).compareTo(RECENT) < 0
        && cluster
            .owner(pod.object())
            .flatMap(cluster::get)
            .filter(owner -> Json.number(owner.spec().path("replicas")) > 0)
            .isPresent();
  }

  private static Optional<Cause> overLimit(Ref owner, String message) {
    Matcher volume = EMPTY_DIR.matcher(message);
    if (volume.find()) {
      return Optional.of(
          Cause.of(
              "empty-dir-full",
              owner,
              "Pods of %s are evicted because they write more to emptyDir volume %s than its sizeLimit of %s."
                  .formatted(owner, volume.group(1), volume.group(2)),
              Suspect.edit(owner, "Raise sizeLimit, or make the program write less")));
    }
    return EPHEMERAL
        .matcher(message)
        .results()
        .findFirst()
        .map(
            limit ->
                Cause.of(
                    "ephemeral-storage-full",
                    owner,
                    "Pods of %s are evicted because their files and logs exceed resources.limits.ephemeral-storage of %s."
                        .formatted(owner, limit.group(1)),
                    Suspect.edit(owner, "Raise that limit, or write to a persistent volume")));
  }

  private static Optional<Cause> underPressure(Ref owner, Pod pod, String message) {
    return PRESSURE
        .matcher(message)
        .results()
        .findFirst()
        .map(
            resource ->
                Cause.of(
                        "evicted-by-node",
                        owner,
                        "A pod of %s was evicted when node %s ran low on %s."
                            .formatted(owner, pod.node(), resource.group(1)),
                        Suspect.edit(owner, "Free the node, or request what the pod really uses"))
                    .withEvidence(List.of(message))
                    .passing()
                    .lastResort());
  }
}
