package dev.slipway.fleet.rollout;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's move to a revision.
 *
 * @param from the revisions of which it may still run pods
 * @param healthySince it lasts through scaling, so that an autoscaler does not restart a soak
 * @param waitingSince when it was first seen to have the revision and not be healthy; time in which
 *     the member was away does not count
 * @param generation of its copy, when that was last healthy
 */
record Step(
    String revision,
    List<String> from,
    State state,
    @Nullable Instant healthySince,
    @Nullable Instant waitingSince,
    int relapses,
    long generation) {
  private static final int MOST_REMEMBERED = 4;

  enum State {
    @JsonProperty("Changing")
    CHANGING,
    @JsonProperty("Healthy")
    HEALTHY,
    @JsonProperty("Scaling")
    SCALING,
    @JsonProperty("Relapsed")
    RELAPSED,
    /** The workload was unhealthy with the revision, and application failover took it away. */
    @JsonProperty("Evicted")
    EVICTED,
    /** It has been given the revision, and nothing waits for it. */
    @JsonProperty("Skipped")
    SKIPPED
  }

  Step {
    requireNonNull(state);
  }

  static Step first(String revision) {
    return new Step(revision, List.of(), State.CHANGING, null, null, 0, 0);
  }

  Step onTo(String next) {
    List<String> left =
        Stream.concat(from.stream(), Stream.of(revision))
            .filter(digest -> !digest.equals(next))
            .distinct()
            .toList();
    return new Step(
        next,
        left.subList(Math.max(0, left.size() - MOST_REMEMBERED), left.size()),
        State.CHANGING,
        null,
        null,
        0,
        0);
  }

  Step evicted() {
    return new Step(revision, from, State.EVICTED, null, null, 0, 0);
  }

  Step skipped() {
    return new Step(revision, from, State.SKIPPED, null, null, 0, 0);
  }

  /** Whether the rollout need not wait for it. */
  boolean done() {
    return state == State.HEALTHY || state == State.SKIPPED;
  }

  Step after(Sighting seen, Instant now) {
    if (state == State.EVICTED) {
      return this;
    }
    if (state == State.SKIPPED) {
      return seen.state() == Sighting.State.READY ? first(revision).skipped() : this;
    }
    return switch (seen.state()) {
      case READY ->
          new Step(
              revision,
              List.of(),
              State.HEALTHY,
              Objects.requireNonNullElse(healthySince, now),
              null,
              relapses,
              seen.generation());
      case AWAY -> new Step(revision, from, State.CHANGING, null, null, relapses, 0);
      case REFUSED -> waiting(State.CHANGING, now);
      case UNREADY, STALLED -> waiting(state == State.HEALTHY ? whyUnready(seen) : state, now);
    };
  }

  private State whyUnready(Sighting seen) {
    return seen.generation() == generation ? State.RELAPSED : State.SCALING;
  }

  private Step waiting(State next, Instant now) {
    return new Step(
        revision,
        from,
        next,
        next == State.SCALING ? healthySince : null,
        Objects.requireNonNullElse(waitingSince, now),
        relapses + (next == State.RELAPSED && state != next ? 1 : 0),
        generation);
  }
}
