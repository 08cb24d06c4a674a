package dev.slipway.fleet.health;

import dev.slipway.fleet.member.Members;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Condition;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Probes one member again and again, and surveys it while it answers. One thread at a time looks.
 */
final class Checkup implements AutoCloseable {
  private final Caller caller;
  private final Pace pace;
  private final Runnable onNewFacts;
  private final Streak streak;
  private volatile @Nullable Survey survey;
  private boolean passed;
  private boolean lost;

  Checkup(Caller caller, Pace pace, Runnable onNewFacts) {
    this.caller = caller;
    this.pace = pace;
    this.onNewFacts = onNewFacts;
    streak = new Streak(pace.patience());
  }

  /**
   * Empty for a failure that may yet turn out to be a lost probe.
   *
   * @param patient whether the member has a good name to lose
   */
  Optional<Verdict> look(Members.Access access, boolean patient) {
    long started = System.nanoTime();
    Verdict found = examine(access);
    passed = found instanceof Verdict.Well;
    if (passed) {
      streak.passed();
    }
    lost = !passed && (streak.failed(started, System.nanoTime()) || !patient);
    return passed || lost ? Optional.of(found) : Optional.empty();
  }

  /** Until the next look. */
  Duration pause() {
    return passed ? pace.period() : pace.retry();
  }

  /** Ends the survey. A later look begins another. */
  @Override
  public void close() {
    Survey ended = survey;
    survey = null;
    if (ended != null) {
      ended.close();
    }
  }

  private Verdict examine(Members.Access access) {
    return switch (access) {
      case Members.Access.Missing(String why) -> away(Readiness.unreachable(why));
      case Members.Access.Granted(KubeClient client) ->
          switch (Probe.of(client, caller, pace.timeout())) {
            case Probe.Result.Failed(Condition ready) -> away(ready);
            case Probe.Result.Passed(String id) -> {
              Survey current = surveyThrough(client);
              yield current
                  .problem()
                  .<Verdict>map(
                      why -> new Verdict.Unwell(Readiness.unreadable(caller.subject() + " " + why)))
                  .orElseGet(
                      () -> new Verdict.Well(id, Members.digestOf(client.endpoint()), current));
            }
          };
    };
  }

  /** An outage can leave watches silent for good, so a member that returns is surveyed anew. */
  private Verdict away(Condition ready) {
    if (lost) {
      close();
    }
    return new Verdict.Unwell(ready);
  }

  private Survey surveyThrough(KubeClient client) {
    Survey current = survey;
    if (current != null && current.uses(client)) {
      return current;
    }
    close();
    Survey fresh = new Survey(client, onNewFacts);
    survey = fresh;
    fresh.start();
    return fresh;
  }
}
