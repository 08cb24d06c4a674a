package dev.slipway.fleet.rollout;

import dev.slipway.core.text.Prose;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides a rollout's next step from what its members say. It is pure, and it keeps to these:
 *
 * <ul>
 *   <li>A cluster gets the target only while every cluster of every earlier stage is healthy on it
 *       or was skipped, after their soaks, and once every gate before it is open.
 *   <li>No more clusters of a stage are changing than its limit allows.
 *   <li>No cluster gets the target while another is in trouble with it.
 *   <li>A member that is away is not healthy, and never causes a rollback.
 * </ul>
 */
final class Pacer {
  /** A Deployment may repeat an old ProgressDeadlineExceeded for a moment after it is changed. */
  static final Duration STALL_GRACE = Duration.ofSeconds(5);

  /** What crashes again and again never stays unhealthy up to the deadline. */
  static final int MOST_RELAPSES = 3;

  private final List<Stage> stages;
  private final Map<String, Sighting> sightings;
  private final Instant now;
  private Progress progress;

  private Pacer(
      Progress progress, List<Stage> stages, Map<String, Sighting> sightings, Instant now) {
    this.progress = progress;
    this.stages = stages;
    this.sightings = sightings;
    this.now = now;
  }

  /** The sightings are of every cluster, and of the revisions that this progress gives them. */
  static Progress decide(
      Progress progress, List<Stage> stages, Map<String, Sighting> sightings, Instant now) {
    Pacer pacer = new Pacer(progress, stages, sightings, now);
    pacer.observe();
    Standing standing =
        progress.goal().equals(progress.history().stable()) ? pacer.settle() : pacer.advance();
    return pacer.progress.with(standing);
  }

  private void observe() {
    Map<String, Step> steps = new TreeMap<>(progress.steps());
    steps.replaceAll(
        (cluster, step) ->
            step.revision().equals(progress.goal()) ? step.after(seen(cluster), now) : step);
    progress = progress.withSteps(steps);
  }

  /** Every cluster has been given the stable revision, and some may have yet to take it up. */
  private Standing settle() {
    Map<String, Step> steps = new TreeMap<>(progress.steps());
    steps.values().removeIf(step -> step.done() && step.from().isEmpty());
    progress = progress.withSteps(steps);
    List<String> busy = changing(steps.keySet());
    if (progress.rejected()) {
      return returning(busy);
    }
    if (busy.isEmpty()) {
      String skipped =
          steps.isEmpty() ? "" : ", except on " + Prose.list(steps.keySet()) + " (skipped)";
      return Standing.of(Phase.COMPLETE, revision() + " is rolled out" + skipped + ".");
    }
    return trouble(Phase.FAILED, this::failure).orElseGet(() -> waiting("", busy));
  }

  private Standing returning(List<String> busy) {
    int stable = progress.history().get(progress.goal()).number();
    return busy.isEmpty()
        ? Standing.of(
            Phase.ROLLED_BACK,
            "%s was rolled back: %s. The clusters run revision %d."
                .formatted(revision(), progress.rejection(), stable))
        : new Standing(
            Phase.ROLLING_BACK,
            "",
            busy,
            "%s is being rolled back: %s. Waiting for revision %d on %s."
                .formatted(revision(), progress.rejection(), stable, Prose.list(busy)),
            null);
  }

  private Standing advance() {
    Optional<String> failure =
        changing(followed()).stream().flatMap(cluster -> failure(cluster).stream()).findFirst();
    if (failure.isPresent() && progress.rules().autoRollback() && progress.canRollBack()) {
      progress = progress.rolledBack(failure.get(), Stage.clustersOf(stages));
      return progress.standing();
    }
    return trouble(Phase.FAILED, this::failure)
        .or(() -> trouble(Phase.HALTED, this::setback))
        .orElseGet(this::walk);
  }

  private Standing walk() {
    for (int i = 0; i < stages.size(); i++) {
      Stage stage = stages.get(i);
      List<String> reached = Stage.clustersOf(stages.subList(0, i + 1));
      boolean anyAhead = !Stage.clustersOf(stages.subList(i, stages.size())).isEmpty();
      Optional<Standing> held =
          gate(stage).filter(_ -> anyAhead).or(() -> update(stage)).or(() -> soak(stage, reached));
      if (held.isPresent()) {
        return held.get();
      }
      progress = progress.marked(stage.name(), Stage.Mark.PASSED);
    }
    progress = progress.advanced();
    return settle();
  }

  /** A gate holds even without clusters of its own: a selector's typo must not open it. */
  private Optional<Standing> gate(Stage stage) {
    Stage.Mark mark = progress.marks().get(stage.name());
    boolean counted =
        mark == null ? progress.staffed().contains(stage.name()) : mark == Stage.Mark.BEGUN;
    if (counted && stage.clusters().isEmpty()) {
      return awaitingPromotion(stage, "%s is unproven, since stage %s has lost all its clusters.");
    }
    return mark == null && stage.gated()
        ? awaitingPromotion(stage, "%s waits at the gate of stage %s.")
        : Optional.empty();
  }

  private Optional<Standing> awaitingPromotion(Stage stage, String words) {
    return Optional.of(
        new Standing(
            Phase.AWAITING_PROMOTION,
            stage.name(),
            List.of(),
            words.formatted(revision(), stage.name()),
            null));
  }

  private Optional<Standing> update(Stage stage) {
    // Those that an earlier change left behind go first, since they may be broken already.
    List<String> pending =
        stage.clusters().stream()
            .filter(cluster -> !progress.hasGoal(cluster))
            .sorted(Comparator.comparing(cluster -> !progress.steps().containsKey(cluster)))
            .toList();
    int room = Math.max(0, stage.limit() - changing(stage.clusters()).size());
    progress =
        progress.send(
            pending.stream().filter(cluster -> seen(cluster).open()).limit(room).toList());
    if (!stage.clusters().isEmpty() && progress.marks().get(stage.name()) != Stage.Mark.PASSED) {
      progress = progress.marked(stage.name(), Stage.Mark.BEGUN);
    }
    List<String> busy = changing(stage.clusters());
    List<String> awaited = busy.isEmpty() ? pending : busy;
    return awaited.isEmpty() ? Optional.empty() : Optional.of(waiting(stage.name(), awaited));
  }

  /** A soak starts again whenever a cluster of this or an earlier stage comes back to health. */
  private Optional<Standing> soak(Stage stage, List<String> reached) {
    if (progress.marks().get(stage.name()) == Stage.Mark.PASSED
        || healthySince(stage.clusters()).isEmpty()) {
      return Optional.empty();
    }
    return healthySince(reached)
        .map(since -> since.plus(stage.soak()))
        .filter(now::isBefore)
        .map(
            end ->
                new Standing(
                    Phase.SOAKING,
                    stage.name(),
                    List.of(),
                    "%s is healthy in stage %s, and soaks for %s."
                        .formatted(revision(), stage.name(), Prose.span(stage.soak())),
                    end));
  }

  private Optional<Instant> healthySince(List<String> clusters) {
    return clusters.stream()
        .flatMap(cluster -> Stream.ofNullable(progress.stepOf(cluster).healthySince()))
        .max(Comparator.naturalOrder());
  }

  private Standing waiting(String stage, List<String> clusters) {

    boolean away =
        clusters.stream()
            .allMatch(
                cluster ->
                    progress.hasGoal(cluster)
                        ? seen(cluster).state() == Sighting.State.AWAY
                        : !seen(cluster).open());
    String words =
        away ? "%s waits%s for what is away or suspended: %s." : "%s waits%s to be healthy on %s.";
    return new Standing(
        away ? Phase.AWAITING_MEMBERS : Phase.PROGRESSING,
        stage,
        clusters,
        words.formatted(revision(), within(stage), Prose.list(clusters)),
        nextDeadline());
  }

  private Optional<Standing> trouble(Phase phase, Function<String, Optional<String>> test) {
    List<String> troubled =
        changing(followed()).stream().filter(cluster -> test.apply(cluster).isPresent()).toList();
    if (troubled.isEmpty()) {
      return Optional.empty();
    }
    String stage =
        stages.stream()
            .filter(it -> it.clusters().contains(troubled.getFirst()))
            .findFirst()
            .map(Stage::name)
            .orElse("");
    String message =
        "%s %s%s: %s."
            .formatted(
                revision(),
                phase == Phase.FAILED ? "has failed" : "is halted",
                within(stage),
                Prose.list(
                    troubled.stream().flatMap(cluster -> test.apply(cluster).stream()).toList()));
    return Optional.of(new Standing(phase, stage, troubled, message, nextDeadline()));
  }

  private Optional<String> setback(String cluster) {
    if (seen(cluster).state() == Sighting.State.REFUSED) {
      return Optional.of("it cannot be applied to " + cluster);
    }
    return Optional.of(cluster + " was healthy and no longer is")
        .filter(_ -> progress.stepOf(cluster).state() == Step.State.RELAPSED);
  }

  private Optional<String> failure(String cluster) {
    Step step = progress.stepOf(cluster);
    if (step.state() == Step.State.EVICTED) {
      return Optional.of("application failover has taken the workload off " + cluster);
    }
    if (step.state() == Step.State.RELAPSED && step.relapses() >= MOST_RELAPSES) {
      return Optional.of("%s has lost its health %d times".formatted(cluster, step.relapses()));
    }
    String limit = Prose.span(Duration.ofSeconds(progress.rules().progressDeadlineSeconds()));
    return deadline(cluster)
        .filter(end -> !now.isBefore(end))
        .map(
            _ ->
                switch (seen(cluster).state()) {
                  case STALLED -> cluster + " reports ProgressDeadlineExceeded";
                  case REFUSED -> "it could not be applied to " + cluster + " within " + limit;
                  case READY, UNREADY, AWAY -> cluster + " was not healthy within " + limit;
                });
  }

  private Optional<Instant> deadline(String cluster) {
    Duration limit = Duration.ofSeconds(progress.rules().progressDeadlineSeconds());
    boolean stalled =
        seen(cluster).state() == Sighting.State.STALLED && STALL_GRACE.compareTo(limit) < 0;
    return Optional.ofNullable(progress.stepOf(cluster).waitingSince())
        .map(since -> since.plus(stalled ? STALL_GRACE : limit));
  }

  private @Nullable Instant nextDeadline() {
    return changing(progress.steps().keySet()).stream()
        .flatMap(cluster -> deadline(cluster).stream())
        .filter(now::isBefore)
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  /** Those that have been given the goal, and are still waited for. */
  private List<String> changing(Collection<String> clusters) {
    return clusters.stream()
        .filter(cluster -> progress.hasGoal(cluster) && !progress.stepOf(cluster).done())
        .toList();
  }

  /** In the order of the stages, and then those that were evicted from them. */
  private List<String> followed() {
    return Stream.concat(Stage.clustersOf(stages).stream(), progress.steps().keySet().stream())
        .distinct()
        .toList();
  }

  private Sighting seen(String cluster) {
    return sightings.getOrDefault(cluster, Sighting.AWAY);
  }

  private static String within(String stage) {
    return stage.isEmpty() ? "" : " in stage " + stage;
  }

  private String revision() {
    return "Revision " + progress.number();
  }
}
