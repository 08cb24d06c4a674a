package dev.slipway.components.operator;

import dev.slipway.components.engine.Outcome;
import dev.slipway.components.engine.Outcome.Standing;
import dev.slipway.components.engine.Outcome.State;
import dev.slipway.core.finding.Finding;
import dev.slipway.kube.control.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The changes that have failed, and when each gets another try. Every try disturbs what runs. They
 * are in memory only, so a new leader tries each once more.
 */
final class Holds {
  static final Backoff ROLLED_BACK = new Backoff(Duration.ofMinutes(30), Duration.ofHours(12));
  static final Backoff OTHERWISE = new Backoff(Duration.ofSeconds(30), Duration.ofMinutes(30));

  /** Causes that say nothing against the change itself. */
  private static final Set<String> MISHAPS = Set.of("object-gone", "release-gone");

  private record Hold(List<Finding> cause, int failures, Instant until) {}

  private final Map<String, Hold> holds = new TreeMap<>();
  private String digest = "";

  /** The components not to change now. Whatever the user changes ends all holds. */
  Set<String> paused(String storedDigest, Instant now) {
    if (!storedDigest.equals(digest)) {
      digest = storedDigest;
      holds.clear();
    }
    return holds.entrySet().stream()
        .filter(hold -> hold.getValue().until().isAfter(now))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  /**
   * Learns from a run, and returns its outcome with the cause of each change that it left out.
   *
   * @param changed the components for which it ran Helm
   */
  Outcome record(Outcome outcome, Set<String> changed, Instant now) {
    holds.keySet().retainAll(outcome.components().keySet());
    Map<String, Standing> told = new TreeMap<>(outcome.components());
    outcome
        .components()
        .forEach(
            (name, standing) -> {
              Hold hold = holds.get(name);
              if (standing.state() == State.HEALTHY || standing.state() == State.REMOVED) {
                holds.remove(name);
              } else if (standing.state() == State.FAILED
                  && (changed.contains(name) || wasRolledBack(standing))) {
                int failures = hold == null ? 1 : hold.failures() + 1;
                Duration pause = backoffFor(standing).after(failures);
                holds.put(name, new Hold(standing.findings(), failures, now.plus(pause)));
              } else if (hold != null && standing.state() == State.HELD_BACK) {
                told.put(name, new Standing(State.FAILED, hold.cause()));
              }
            });
    return new Outcome(told);
  }

  /** How long it is until the next hold ends. */
  Optional<Duration> nextEnd(Instant now) {
    return holds.values().stream()
        .map(hold -> Duration.between(now, hold.until()))
        .filter(Duration::isPositive)
        .min(Comparator.naturalOrder());
  }

  private static Backoff backoffFor(Standing standing) {
    return wasRolledBack(standing)
            && standing.findings().stream().map(Finding::code).noneMatch(MISHAPS::contains)
        ? ROLLED_BACK
        : OTHERWISE;
  }

  private static boolean wasRolledBack(Standing standing) {
    return standing.findings().stream()
        .map(Finding::code)
        .anyMatch(Set.of("rolled-back", "rollback-failed")::contains);
  }
}
