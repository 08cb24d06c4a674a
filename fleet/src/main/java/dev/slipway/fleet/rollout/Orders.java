package dev.slipway.fleet.rollout;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.template.Ref;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Carries out users' orders on a rollout's progress. Pure; a refusal is a {@link Failure}. */
public final class Orders {
  private final String subject;
  private final Progress progress;
  private final Standing standing;
  private final List<String> clusters;

  Orders(String subject, Progress progress, List<Stage> stages) {
    this.subject = subject;
    this.progress = progress;
    standing = progress.standing();
    clusters = Stage.clustersOf(stages);
  }

  /**
   * The binding to store, which has a rollout. The write conflicts if anything has happened since.
   */
  public static ObjectNode carryOut(Order order, Binding binding, List<Cluster> fleet) {
    Progress progress = Progress.of(binding).orElseThrow();
    Orders orders =
        new Orders(
            Ref.of(binding).toString(),
            progress,
            Stage.of(progress.rules(), binding.spec(), fleet));
    ObjectNode changed = binding.object().copy();
    changed
        .withObject("/metadata/annotations")
        .put(Progress.ANNOTATION, orders.carryOut(order).text());
    return changed;
  }

  Progress carryOut(Order order) {
    return switch (order) {
      case Order.Promote _ -> promote();
      case Order.Skip(List<String> named) -> skip(named);
      case Order.Finish _ -> finish();
      case Order.Retry _ -> retry();
      case Order.Undo _ -> undo();
    };
  }

  private Progress promote() {
    String stage = standing.stage();
    return switch (standing.phase()) {
      case AWAITING_PROMOTION ->
          progress.marks().containsKey(stage)
              ? passed(stage)
              : saying(progress.marked(stage, Stage.Mark.OPENED), "may enter stage " + stage);
      case SOAKING -> passed(stage);
      case AWAITING_MEMBERS -> skip(standing.waitingFor());
      case COMPLETE -> progress;
      case PROGRESSING, HALTED, FAILED ->
          throw refusal(
              "rollout-not-waiting",
              "It does not wait for a promotion.",
              "Wait for it, go on without a cluster with --skip CLUSTER, or give all clusters the revision at once with --full.");
      case ROLLING_BACK, ROLLED_BACK -> throw rolledBack();
    };
  }

  private Progress passed(String stage) {
    return saying(progress.marked(stage, Stage.Mark.PASSED), "has passed stage " + stage);
  }

  /** No other may be skipped, since it would get the revision ahead of its stage. */
  private Progress skip(List<String> named) {
    List<String> others =
        named.stream().filter(cluster -> !standing.waitingFor().contains(cluster)).toList();
    if (!others.isEmpty()) {
      throw refusal(
          "rollout-not-waiting",
          "It does not wait for " + Prose.list(others) + ".",
          "Name only clusters that it waits for; `slipway fleet rollout status` shows them.");
    }
    Progress skipped = progress.skip(named);
    return progress.rejected() ? skipped : saying(skipped, "goes on without " + Prose.list(named));
  }

  private Progress finish() {
    if (progress.rejected()) {
      throw rolledBack();
    }
    return progress.history().level()
        ? progress
        : saying(
            progress
                .send(clusters.stream().filter(cluster -> !progress.hasGoal(cluster)).toList())
                .advanced(),
            "goes to every cluster at once");
  }

  private Progress retry() {
    if (!progress.rejected()) {
      throw refusal(
          "rollout-not-rolled-back", "There is nothing to try again.", "Leave out --retry.");
    }
    return progress.retried();
  }

  private Progress undo() {
    if (progress.rejected()) {
      return progress;
    }
    if (!progress.canRollBack()) {
      throw refusal(
          "rollout-no-earlier-revision",
          "The hub has no earlier revision to return to.",
          "Change the template back yourself.");
    }
    return progress.rolledBack("a user undid it", clusters);
  }

  /** It stands until the hub has looked again, and keeps the same order from acting twice. */
  private static Progress saying(Progress next, String words) {
    return next.with(
        Standing.of(Phase.PROGRESSING, "Revision %d %s.".formatted(next.number(), words)));
  }

  private Failure rolledBack() {
    return refusal(
        "rollout-rolled-back",
        "It cannot be promoted.",
        "Correct the template, or start this revision again with --retry.");
  }

  private Failure refusal(String code, String cause, String fix) {
    return new Failure(Finding.error(code, subject, cause + " " + standing.message(), fix));
  }
}
