package dev.slipway.fleet.rollout;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.policy.Rollout;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.kinds.Dependency;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/**
 * All that is remembered of a binding's rollout. It is an annotation, stored in the same write as
 * the binding's clusters and before any member is told of it, so a hub may be killed at any moment.
 *
 * @param rules the policy's, which outlive it like the binding's other settings
 * @param staffed the stages that have had clusters since the last rollout was complete
 * @param steps by cluster; one without a step runs the stable revision
 * @param marks by stage, for the target
 * @param rejection why the target was rolled back, or ""
 */
record Progress(
    int version,
    Rollout rules,
    List<String> staffed,
    History history,
    Map<String, Step> steps,
    Map<String, Stage.Mark> marks,
    String rejection,
    Standing standing) {
  static final String ANNOTATION = "slipway.dev/rollout";
  private static final int VERSION = 1;

  Progress {
    requireNonNull(rules);
    requireNonNull(history);
    requireNonNull(standing.phase());
    steps = Collections.unmodifiableMap(new TreeMap<>(steps));
    marks = Collections.unmodifiableMap(new TreeMap<>(marks));
  }

  /** A first revision has no other to wait on, so all clusters get it at once. */
  static Progress first(Rollout rules, History.Entry revision, Collection<String> clusters) {
    Map<String, Step> steps = new TreeMap<>();
    clusters.forEach(cluster -> steps.put(cluster, Step.first(revision.digest())));
    return new Progress(
        VERSION,
        rules,
        List.of(),
        History.of(revision),
        steps,
        Map.of(),
        "",
        Standing.of(Phase.PROGRESSING, "Revision 1 goes to every cluster."));
  }

  /** Empty if the binding has none, or one that cannot be read. */
  static Optional<Progress> of(Binding binding) {
    return parse(binding.object().annotation(ANNOTATION));
  }

  static Optional<Progress> parse(String text) {
    try {
      return Optional.of(text)
          .filter(it -> it.startsWith("{"))
          .map(it -> Json.read(Json.parse(it), Progress.class))
          .filter(read -> read.version == VERSION);
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }

  String text() {
    return Json.tree(this).toString();
  }

  /** The target's number. */
  int number() {
    return history.get(history.target()).number();
  }

  boolean rejected() {
    return !rejection.isEmpty();
  }

  /** The revision that all clusters are to have in the end. */
  String goal() {
    return rejected() ? history.stable() : history.target();
  }

  String revisionOf(String cluster) {
    return stepOf(cluster).revision();
  }

  /** Whether the cluster has been given the goal, and is still followed. */
  boolean hasGoal(String cluster) {
    return steps.containsKey(cluster) && revisionOf(cluster).equals(goal());
  }

  Step stepOf(String cluster) {
    return steps.getOrDefault(cluster, Step.first(history.stable()));
  }

  /** Whether only an edit or a user's order can change it. */
  boolean atRest() {
    return steps.isEmpty()
        && (standing.phase() == Phase.COMPLETE || standing.phase() == Phase.ROLLED_BACK);
  }

  /** What any revision needs that may be running somewhere. */
  Stream<Dependency> dependencies() {
    return running().stream().flatMap(digest -> history.get(digest).dependencies().stream());
  }

  /** Takes up what the template says now. A new revision starts again at the first stage. */
  Progress aimedAt(History.Entry revision) {
    History next = history.aimedAt(revision);
    if (revision.digest().equals(history.target())) {
      return with(next);
    }
    Progress aimed = new Progress(version, rules, staffed, next, steps, Map.of(), "", standing);
    // A change that is taken back by hand is as urgent as a rollback.
    List<String> moving =
        steps.keySet().stream()
            .filter(cluster -> next.level() || revisionOf(cluster).equals(next.target()))
            .toList();
    return aimed.send(moving).restarted();
  }

  /**
   * Follows the binding's clusters. One that gains the workload gets the target if its stage has
   * passed and all is well, and otherwise the stable revision until its turn.
   *
   * @param evicted those that the workload has left because it was unhealthy there
   */
  Progress over(List<Stage> stages, Set<String> before, Set<String> evicted) {
    Set<String> clusters = Set.copyOf(Stage.clustersOf(stages));
    Map<String, Step> next = new TreeMap<>();
    steps.forEach(
        (cluster, step) -> {
          boolean wasEvicted = step.state() == Step.State.EVICTED;
          if (clusters.contains(cluster)) {
            next.put(cluster, wasEvicted ? Step.first(step.revision()) : step);
          } else if (isOnTrial(step) && (wasEvicted || evicted.contains(cluster))) {
            next.put(cluster, step.evicted());
          }
        });
    boolean well = standing.phase() != Phase.HALTED && !standing.phase().isFailure();
    for (Stage stage : stages) {
      if (well && marks.get(stage.name()) == Stage.Mark.PASSED) {
        stage.clusters().stream()
            .filter(cluster -> !before.contains(cluster))
            .forEach(cluster -> next.putIfAbsent(cluster, Step.first(history.target())));
      }
    }
    List<String> known =
        stages.stream()
            .filter(stage -> !stage.clusters().isEmpty() || staffed.contains(stage.name()))
            .map(Stage::name)
            .toList();
    return new Progress(version, rules, known, history, next, marks, rejection, standing);
  }

  /** Whether the step is to a target that has yet to prove itself there. */
  private boolean isOnTrial(Step step) {
    return !step.done() && step.revision().equals(goal()) && !goal().equals(history.stable());
  }

  /** Gives these clusters the goal. */
  Progress send(Collection<String> clusters) {
    Map<String, Step> next = new TreeMap<>(steps);
    clusters.forEach(cluster -> next.put(cluster, stepOf(cluster).onTo(goal())));
    return withSteps(next);
  }

  /** Gives these clusters the goal, for whenever they can take it, and waits for them no more. */
  Progress skip(Collection<String> clusters) {
    Map<String, Step> next = new TreeMap<>(steps);
    clusters.forEach(cluster -> next.put(cluster, stepOf(cluster).onTo(goal()).skipped()));
    return withSteps(next);
  }

  /** Makes the target the stable revision. Every cluster must have been given it. */
  Progress advanced() {
    return new Progress(
        version, rules, List.of(), history.advanced(), steps, Map.of(), "", standing);
  }

  boolean canRollBack() {
    return !history.get(history.fallback()).lost();
  }

  /** Returns every cluster that has left the fallback to it, all at once. */
  Progress rolledBack(String why, Collection<String> clusters) {
    History next = history.fallenBack();
    Map<String, Step> back = new TreeMap<>();
    clusters.stream()
        .filter(cluster -> !revisionOf(cluster).equals(next.stable()) || steps.containsKey(cluster))
        .forEach(cluster -> back.put(cluster, stepOf(cluster).onTo(next.stable())));
    String message = "Revision %d is being rolled back: %s.".formatted(number(), why);
    return new Progress(
        version,
        rules,
        staffed,
        next,
        back,
        Map.of(),
        why,
        Standing.of(Phase.ROLLING_BACK, message));
  }

  /** Gives the target another chance, from the first stage. */
  Progress retried() {
    return new Progress(version, rules, staffed, history, steps, Map.of(), "", standing)
        .restarted();
  }

  /** Forgets the revisions that nothing refers to any more. */
  Progress trimmed() {
    return with(history.keeping(running()));
  }

  Progress marked(String stage, Stage.Mark mark) {
    Map<String, Stage.Mark> next = new TreeMap<>(marks);
    next.put(stage, mark);
    return new Progress(version, rules, staffed, history, steps, next, rejection, standing);
  }

  Progress withSteps(Map<String, Step> next) {
    return new Progress(version, rules, staffed, history, next, marks, rejection, standing);
  }

  Progress with(Rollout next) {
    return new Progress(version, next, staffed, history, steps, marks, rejection, standing);
  }

  Progress with(History next) {
    return new Progress(version, rules, staffed, next, steps, marks, rejection, standing);
  }

  Progress with(Standing next) {
    return new Progress(version, rules, staffed, history, steps, marks, rejection, next);
  }

  private Progress restarted() {
    return with(
        Standing.of(Phase.PROGRESSING, "Revision %d is about to start.".formatted(number())));
  }

  private Set<String> running() {
    Set<String> digests = new TreeSet<>(List.of(history.stable(), history.target()));
    for (Step step : steps.values()) {
      digests.add(step.revision());
      digests.addAll(step.from());
    }
    return digests;
  }
}
