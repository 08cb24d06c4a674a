package dev.slipway.doctor.view;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What events tell of a container that a probe is about to end. Its status shows that only after
 * the grace period, and until then it may count as ready.
 */
public final class Liveness {
  private static final int DEFAULT_PERIOD = 10;
  private static final Duration EVENT_DELAY = Duration.ofSeconds(10);

  /** In an older run, the count of failures may be that of rare slips. */
  private static final Duration YOUNG = Duration.ofMinutes(5);

  /** Unlike a timeout or a server error, these do not come and go with load. */
  private static final Pattern STEADY_FAILURE =
      Pattern.compile("statuscode: 40\\d|connection refused|HTTP response|not found");

  private Liveness() {}

  /** Whether its liveness probe is killing it, or keeps failing although it is ready. */
  public static boolean fails(Cluster cluster, Container container) {
    return container.spec().has("livenessProbe")
        && (isBeingKilled(cluster, container, "liveness probe")
            || keepsFailing(cluster, container));
  }

  /**
   * Whether the kubelet has begun to kill this run.
   *
   * @param by part of the kubelet's reason, such as "startup probe"
   */
  public static boolean isBeingKilled(Cluster cluster, Container container, String by) {
    return ofThisRun(cluster, container)
        .anyMatch(event -> event.reason().equals("Killing") && event.message().contains(by));
  }

  private static boolean keepsFailing(Cluster cluster, Container container) {
    long period =
        Math.max(DEFAULT_PERIOD, Json.number(container.spec().at("/livenessProbe/periodSeconds")));
    Instant readySince =
        Condition.find(container.pod().object(), "Ready")
            .flatMap(ready -> Times.of(ready.lastTransitionTime()))
            .orElse(Instant.EPOCH);
    return container.ready()
        && cluster.since(readySince).compareTo(YOUNG) < 0
        && ofThisRun(cluster, container)
            .filter(event -> event.count() > 1 && event.last().isAfter(readySince))
            .filter(
                event -> cluster.since(event.last()).compareTo(EVENT_DELAY.plusSeconds(period)) < 0)
            .map(Event::message)
            .anyMatch(
                message ->
                    message.startsWith("Liveness probe ")
                        && STEADY_FAILURE.matcher(message).find());
  }

  private static Stream<Event> ofThisRun(Cluster cluster, Container container) {
    return container.runningSince().stream()
        .flatMap(
            start ->
                cluster.events(container.pod().ref()).stream()
                    .filter(event -> event.concerns(container) && event.last().isAfter(start)));
  }
}
