package dev.slipway.aws.cloud;

import dev.slipway.aws.cloud.design.Design;
import dev.slipway.aws.cloud.design.Launch;
import dev.slipway.aws.cloud.kinds.Groups;
import dev.slipway.aws.cloud.kinds.Templates;
import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Known;
import dev.slipway.aws.cloud.resource.Outline;
import dev.slipway.aws.cloud.resource.Runner;
import dev.slipway.aws.cloud.resource.Task;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Names;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Step;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What would be done to a cluster's resources. Its steps may be run once. */
public final class CloudPlan {
  /** The subject of all steps, by which progress is grouped. */
  public static final String SUBJECT = "AWS";

  private final AwsCluster cluster;
  private final Outline outline;
  private final List<Finding> findings;
  private final boolean exists;
  private final Runner runner;

  CloudPlan(
      Account account,
      AwsCluster cluster,
      Outline outline,
      List<Finding> findings,
      boolean exists) {
    this.cluster = cluster;
    this.outline = outline;
    this.findings = List.copyOf(findings);
    this.exists = exists;
    this.runner = new Runner(account, outline);
  }

  /** One for each step. */
  public List<Change> changes() {
    return outline.tasks().stream().map(Change::of).toList();
  }

  /** With an error among them that the user has not accepted, the steps must not be run. */
  public List<Finding> findings() {
    return findings;
  }

  /** Whether anything with the cluster's mark was found. */
  public boolean exists() {
    return exists;
  }

  /**
   * The workers' groups that get their new template only from a plan made after the control planes
   * are replaced.
   */
  public List<InstanceGroup> heldBack() {
    return cluster.groups().stream()
        .filter(it -> outline.held().contains(Templates.KIND.key(cluster.names().group(it))))
        .toList();
  }

  /**
   * Whether a plan made after a rolling update would do more: move workers, or remove what old
   * instances use.
   */
  public boolean hasSequel() {
    return !outline.held().isEmpty() || !outline.postponed().isEmpty();
  }

  /** For each instance group that is to go, the id of the step that ends its instances. */
  public Map<String, String> removedGroups() {
    Map<String, String> steps = new TreeMap<>();
    for (Task task : outline.tasks()) {
      if (task instanceof Task.Remove<?> it && it.key().kind().equals(Groups.KIND)) {
        steps.put(it.found().tags().getOrDefault(Names.GROUP_TAG, it.key().name()), it.id());
      }
    }
    return steps;
  }

  /**
   * Empty until the balancer and the members' interfaces exist, as they do once the steps have run.
   */
  public Optional<Launch.Late> late() {
    Known known = runner.known();
    Launch.Late late = Design.late(cluster, known);
    return known.isComplete() ? Optional.of(late) : Optional.empty();
  }

  public List<Step> steps() {
    return steps(List.of());
  }

  /** With the ids of the caller's steps that must succeed before a group may launch an instance. */
  public List<Step> steps(List<String> beforeLaunch) {
    return outline.tasks().stream()
        .map(
            task ->
                new Step(
                        task.id(),
                        SUBJECT,
                        Change.of(task).description(),
                        task.needs(),
                        context -> runner.run(task, context))
                    .after(
                        task instanceof Task.Converge<?> && task.key().kind().equals(Groups.KIND)
                            ? beforeLaunch
                            : List.of()))
        .toList();
  }
}
