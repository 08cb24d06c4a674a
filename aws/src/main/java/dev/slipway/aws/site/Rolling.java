package dev.slipway.aws.site;

import dev.slipway.aws.roll.Census;
import dev.slipway.aws.roll.RollOptions;
import dev.slipway.aws.roll.RollPlan;
import dev.slipway.aws.roll.Roller;
import dev.slipway.aws.roll.Wave;
import dev.slipway.aws.site.Audience.Change;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.core.finding.Finding;
import dev.slipway.kube.drain.Drain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One run's rolling update. It is planned afresh for each kind of group, and asks again before it
 * ends an instance that it has not shown.
 */
final class Rolling {
  private final Grounds grounds;
  private final Lookout lookout;
  private final RollOptions options;
  private final Set<String> shown = new HashSet<>();

  Rolling(Grounds grounds, Lookout lookout, RollOptions options) {
    this.grounds = grounds;
    this.lookout = lookout;
    this.options = options;
  }

  /** What it would do to the cluster of this census. Throws if something is known to stop it. */
  List<Change> preview(Census census) {
    RollPlan plan = RollPlan.of(census, options);
    List<Finding> findings = new ArrayList<>(plan.findings());
    if (census.answers() && !plan.retired().isEmpty()) {
      findings.addAll(Drain.obstacles(lookout.api(), plan.retired()));
    }
    grounds.heed(findings);
    shown.addAll(plan.reasons().keySet());
    return changes(plan);
  }

  /** Whether the preview had an instance to replace. */
  boolean isDue() {
    return !shown.isEmpty();
  }

  void run(GroupRole... roles) throws InterruptedException {
    if (!isDue()) {
      return;
    }
    Census census = lookout.look(!options.cloudOnly());
    // An instance that this run has launched was not asked for, not even by --force.
    Set<String> named = options.force() || !options.instances().isEmpty() ? shown : Set.of();
    RollPlan plan = RollPlan.of(census, options.narrowedTo(named)).only(grounds.cluster(), roles);
    if (!shown.containsAll(plan.retired())) {
      grounds.audience().agree(grounds.name(), changes(plan));
    }
    grounds.run(new Roller(census, lookout, plan, options, grounds.audience().accepted()).steps());
  }

  private static List<Change> changes(RollPlan plan) {
    return plan.waves().stream()
        .map(
            wave ->
                new Change(
                    Roller.id(wave),
                    wave.group(),
                    Roller.describe(wave),
                    wave.instances().stream()
                        .filter(_ -> wave.action() == Wave.Action.RETIRE)
                        .map(
                            id ->
                                "- %s: %s"
                                    .formatted(
                                        id,
                                        String.join(
                                            "; ", plan.reasons().getOrDefault(id, List.of()))))
                        .toList()))
        .toList();
  }
}
