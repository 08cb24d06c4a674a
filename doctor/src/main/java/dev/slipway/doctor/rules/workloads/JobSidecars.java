package dev.slipway.doctor.rules.workloads;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.Pod;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Job whose work is done, but whose pod lives on for the sake of a helper. */
final class JobSidecars implements Rule {
  private static final Duration TIME_TO_FOLLOW = Duration.ofSeconds(12);
  private static final Pattern HELPER =
      Pattern.compile(
          "proxy|sidecar|envoy|agent|shipper|forwarder|fluent|filebeat|collector|metrics|tunnel");
  private static final Pattern SERVES =
      Pattern.compile("(?i)listening on|ready for new connections");

  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (Pod pod : cluster.pods().ailing()) {
      List<Container> main = pod.containers().stream().filter(it -> !it.init()).toList();
      List<Container> done = main.stream().filter(it -> isLongDone(cluster, it)).toList();
      List<Container> left = main.stream().filter(Container::running).toList();
      if (cluster.owner(pod.object()).filter(owner -> owner.is(Kinds.JOB)).isEmpty()
          || done.isEmpty()
          || left.isEmpty()
          || done.size() + left.size() < main.size()
          || !left.stream().allMatch(it -> isHelper(cluster, it))) {
        continue;
      }
      Ref owner = cluster.topOwner(pod.object());
      notes.cause(
          Cause.of(
                  "job-held-by-sidecar",
                  owner,
                  "%s never completes: its %s has finished, but the sidecar %s keeps running, and a pod ends only when all its containers have."
                      .formatted(owner, Prose.list(done), Prose.list(left)),
                  "Move the sidecar to initContainers with `restartPolicy: Always`, then delete the Job and run it again.")
              .explains(pod.ref())
              .passing()
              .always());
    }
  }

  private static boolean isLongDone(Cluster cluster, Container container) {
    return container.completed()
        && container
            .lastExit()
            .filter(it -> cluster.since(it.finished()).compareTo(TIME_TO_FOLLOW) >= 0)
            .isPresent();
  }

  /** A second worker that merely takes longer is none. */
  private static boolean isHelper(Cluster cluster, Container container) {
    return Stream.of("ports", "readinessProbe").anyMatch(container.spec()::has)
        || HELPER.matcher(container.name()).find()
        || cluster.log(container).stream().anyMatch(line -> SERVES.matcher(line.text()).find());
  }
}
