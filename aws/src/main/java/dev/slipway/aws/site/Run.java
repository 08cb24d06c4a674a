package dev.slipway.aws.site;

import dev.slipway.aws.cloud.Cloud;
import dev.slipway.aws.cloud.CloudPlan;
import dev.slipway.aws.roll.Census;
import dev.slipway.aws.roll.Member;
import dev.slipway.aws.roll.RollOptions;
import dev.slipway.aws.roll.Vigil;
import dev.slipway.aws.roll.Wholeness;
import dev.slipway.aws.roll.Wholeness.Depth;
import dev.slipway.aws.site.Audience.Change;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One plan, and its carrying out: the store and the cloud, the control planes, what is inside the
 * cluster, and then the workers.
 */
final class Run implements AutoCloseable {
  private static final Duration BOOT = Duration.ofMinutes(20);

  /** A balancer needs a few minutes for a new target, and its name for spreading. */
  private static final Duration ANSWER = Duration.ofMinutes(6);

  private final Grounds grounds;
  private final Lookout lookout;
  private final Survey survey;
  private final Inside inside;
  private final Rolling rolling;
  private final RollOptions options;
  private final List<Change> shown = new ArrayList<>();

  /** Looks at the cluster. The options' {@code cloudOnly} keeps the whole run from its API. */
  Run(Grounds grounds, Lookout lookout, RollOptions options, boolean withAddons)
      throws InterruptedException {
    this.grounds = grounds;
    this.lookout = lookout;
    this.options = options;
    survey = Survey.of(grounds, lookout, !options.cloudOnly());
    inside = new Inside(grounds, lookout, survey.deposit().charter(), withAddons);
    rolling = new Rolling(grounds, lookout, options);
  }

  Survey survey() {
    return survey;
  }

  /** Whether there is nothing to write to the store or the cloud, and so nothing to lock. */
  boolean isQuiet(Goal goal) {
    return survey.isApplied()
        && (goal != Goal.RECONCILE
            || survey.prospect().members().allMatch(it -> it.stale().isEmpty()));
  }

  /** Throws at an error. */
  List<Change> plan(Goal goal) throws InterruptedException {
    Census census = survey.census();
    grounds.heed(
        Stream.concat(survey.findings().stream(), Notices.of(survey, goal).stream()).toList());
    shown.addAll(survey.changes());
    if (census.answers() && (goal == Goal.RECONCILE || !survey.isUpgrading())) {
      shown.addAll(inside.changes());
    } else if (goal == Goal.RECONCILE && !survey.cloud().exists()) {
      shown.addAll(inside.preview());
    }
    if (goal == Goal.RECONCILE) {
      shown.addAll(rolling.preview(survey.prospect()));
    }
    return List.copyOf(shown);
  }

  void apply(Goal goal) throws InterruptedException {
    List<Change> changes = plan(goal);
    if (goal == Goal.RECONCILE && !survey.census().answers()) {
      grounds.heed(inside.rehearse());
    }
    grounds.audience().agree(grounds.name(), changes);
    grounds.run(
        survey.steps(new Departures(grounds, lookout, survey.census()).around(survey.cloud())));
    if (goal == Goal.RECONCILE) {
      reconcile();
    } else if (survey.census().answers() && !survey.isUpgrading()) {
      setUp();
    }
    Notices.conclude(grounds, goal, goal == Goal.RECONCILE ? lookout.look(true) : survey.census());
  }

  /** A spec that is ahead of the cloud has no part in it. Throws at an error. */
  List<Change> planRoll() {
    grounds.heed(Notices.beforeRoll(survey, options));
    return rolling.preview(survey.isApplied() ? survey.prospect() : survey.census());
  }

  void roll() throws InterruptedException {
    grounds.audience().agree(grounds.name(), planRoll());
    if (!rolling.isDue()) {
      return;
    }
    rolling.run(GroupRole.BASTION, GroupRole.CONTROL_PLANE);
    if (survey.isApplied()) {
      sequel();
      if (!options.cloudOnly()
          && survey.isUpgrading()
          && lookout
              .look(false)
              .membersIn(GroupRole.CONTROL_PLANE)
              .allMatch(it -> it.outdated().isEmpty())) {
        setUp();
      }
    }
    rollWorkers();
    if (survey.isApplied()) {
      sequel();
    }
  }

  private void reconcile() throws InterruptedException {
    if (survey.census().hasStarted() && rolling.isDue()) {
      awaitApi();
      // The roll waits for pods, and the file may be what mends them.
      if (!survey.isUpgrading() || !inside.isSetUp()) {
        setUp();
      }
    }
    rolling.run(GroupRole.BASTION, GroupRole.CONTROL_PLANE);
    sequel();
    if (!lookout.look(false).hasStarted()) {
      await("boot", "the instances to boot", wholeness(Depth.BOOTED), BOOT);
    }
    awaitApi();
    setUp();
    rollWorkers();
    sequel();
    await(
        "whole",
        "the nodes and their critical pods",
        Wholeness.of(grounds.cluster(), Depth.SERVING, GroupRole.values()),
        BOOT);
    if (!isQuiet(Goal.RECONCILE)) {
      Leftovers.prune(grounds, lookout, survey.deposit().boot());
    }
  }

  /** Never without a drain, as they would be while no control plane is up. */
  private void rollWorkers() throws InterruptedException {
    if (!options.cloudOnly()) {
      awaitApi();
    }
    rolling.run(GroupRole.NODE);
  }

  /** Makes what is inside the cluster as the file says. */
  void setUp() throws InterruptedException {
    List<Change> due = inside.changes();
    if (due.isEmpty()) {
      return;
    }
    requireConsent(due, change -> change.details().stream().anyMatch(line -> line.startsWith("-")));
    Optional<Step> nodes =
        inside.isSetUp()
            ? Optional.empty()
            : Optional.of(waiting("nodes", "the nodes to be Ready", wholeness(Depth.READY), BOOT));
    grounds.run(inside.steps(nodes));
  }

  boolean isSetUp() {
    return inside.isSetUp();
  }

  /** What had to wait for instances to be replaced: the workers' templates, and then removals. */
  private void sequel() throws InterruptedException {
    if (!survey.cloud().hasSequel()) {
      return;
    }
    CloudPlan next = new Cloud(grounds.aws(), grounds.cluster()).plan(survey.deposit().launch());
    grounds.heed(next.findings().stream().filter(Finding::isError).toList());
    Set<String> destructive =
        next.changes().stream()
            .filter(it -> it.destructive())
            .map(it -> it.id())
            .collect(Collectors.toSet());
    requireConsent(Survey.changesOf(next), change -> destructive.contains(change.id()));
    grounds.run(next.steps());
  }

  private void requireConsent(List<Change> changes, Predicate<Change> destructive) {
    List<Change> surprises =
        changes.stream().filter(it -> !shown.contains(it) && destructive.test(it)).toList();
    if (!surprises.isEmpty()) {
      grounds.audience().agree(grounds.name(), surprises);
      shown.addAll(surprises);
    }
  }

  private void awaitApi() throws InterruptedException {
    await(
        "api",
        "the cluster's API to answer",
        new Wholeness(Depth.JOINED, Set.of(), Set.of()),
        ANSWER);
  }

  /** Of all groups, without the instances that are broken and about to be replaced. */
  private Wholeness wholeness(Depth depth) {
    Set<String> excused =
        survey
            .prospect()
            .members()
            .filter(it -> !it.stale().isEmpty() && !it.isUp())
            .map(Member::id)
            .collect(Collectors.toSet());
    return new Wholeness(
        depth, Wholeness.of(grounds.cluster(), depth, GroupRole.values()).groups(), excused);
  }

  /** In silence, if it is so already. */
  private void await(String id, String what, Wholeness wanted, Duration deadline)
      throws InterruptedException {
    if (!wanted.gaps(lookout.look(wanted.asksTheCluster())).isEmpty()) {
      grounds.run(List.of(waiting(id, what, wanted, deadline)));
    }
  }

  private Step waiting(String id, String what, Wholeness wanted, Duration deadline) {
    return Step.of(
        "wait/" + id,
        grounds.name(),
        "Wait for " + what,
        step -> new Vigil(lookout, wanted, Set.of()).await(step, what, deadline, 1));
  }

  @Override
  public void close() {
    inside.close();
  }
}
