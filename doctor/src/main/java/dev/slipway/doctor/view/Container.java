package dev.slipway.doctor.view;

import dev.slipway.core.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One container of a pod.
 *
 * @param status missing until a kubelet has reported on it
 */
public record Container(Pod pod, JsonNode spec, JsonNode status, boolean init) {
  /** How much longer than its last run a restarted container must live to count as recovered. */
  private static final Duration PROOF_OF_RECOVERY = Duration.ofSeconds(10);

  /** More than waiting for a neighbour at start-up takes. */
  private static final int HABITUAL_RESTARTS = 4;

  private static final Duration PROOF_AFTER_HABIT = Duration.ofMinutes(1);

  /** A run that lasted longer than this was no crash on start-up. */
  private static final Duration LONGEST_SUSPICION = Duration.ofMinutes(10);

  /** How a run ended. */
  public record Exit(long code, String reason, String message, Instant started, Instant finished) {}

  public String name() {
    return Json.text(spec.path("name"));
  }

  public String image() {
    return Json.text(spec.path("image"));
  }

  public boolean ready() {
    return Json.isTrue(status.path("ready"));
  }

  public boolean running() {
    return status.path("state").has("running");
  }

  /** Empty unless it runs. */
  public Optional<Instant> runningSince() {
    return Times.of(status.path("state").path("running").path("startedAt"));
  }

  /** Whether it was meant to end, and has ended well. */
  public boolean completed() {
    JsonNode end = status.path("state").path("terminated");
    return runsToCompletion() && end.isObject() && Json.number(end.path("exitCode")) == 0;
  }

  public long restarts() {
    return Json.number(status.path("restartCount"));
  }

  /** Such as {@code ImagePullBackOff}; "" unless it is waiting. */
  public String waitingReason() {
    return Json.text(status.path("state").path("waiting").path("reason"));
  }

  public String waitingMessage() {
    return Json.text(status.path("state").path("waiting").path("message"));
  }

  /** Whether it is meant to end: an init container that is no sidecar, or a job's. */
  public boolean runsToCompletion() {
    return init
        ? !Json.text(spec.path("restartPolicy")).equals("Always")
        : Set.of("Never", "OnFailure").contains(Json.text(pod.spec().path("restartPolicy")));
  }

  /** The end of the latest run that has ended. */
  public Optional<Exit> lastExit() {
    return Stream.of(
            status.path("state").path("terminated"), status.path("lastState").path("terminated"))
        .filter(JsonNode::isObject)
        .findFirst()
        .map(
            end ->
                new Exit(
                    Json.number(end.path("exitCode")),
                    Json.text(end.path("reason")),
                    Json.text(end.path("message")),
                    Times.of(end.path("startedAt")).orElse(Instant.EPOCH),
                    Times.of(end.path("finishedAt")).orElse(Instant.EPOCH)));
  }

  /**
   * The unwanted end from which it has not recovered. A container that crashes in a loop is often
   * caught running, so running proves nothing until it has outlived its last run.
   */
  public Optional<Exit> crash(Instant now) {
    return lastExit()
        .filter(exit -> exit.code() != 0 || !runsToCompletion())
        .filter(exit -> !running() || !hasOutlived(exit, now));
  }

  private boolean hasOutlived(Exit exit, Instant now) {
    Instant started = runningSince().orElse(Instant.EPOCH);
    // A container that never started has no time of start.
    Duration lastRun =
        exit.started().equals(Instant.EPOCH)
            ? Duration.ZERO
            : Duration.between(exit.started(), exit.finished());
    Duration proof = lastRun.compareTo(LONGEST_SUSPICION) > 0 ? Duration.ZERO : lastRun;
    boolean habitual = restarts() >= HABITUAL_RESTARTS && lastRun.compareTo(LONGEST_SUSPICION) <= 0;
    return started.plus(proof).plus(habitual ? PROOF_AFTER_HABIT : PROOF_OF_RECOVERY).isBefore(now);
  }

  /** As in a sentence, such as "init container prepare". */
  @Override
  public String toString() {
    return (init ? "init container " : "container ") + name();
  }
}
