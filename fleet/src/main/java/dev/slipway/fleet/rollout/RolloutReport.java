package dev.slipway.fleet.rollout;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.OverridePolicy;
import dev.slipway.fleet.api.policy.Rollout;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingStatus;
import dev.slipway.fleet.override.Overrides;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.object.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@code fleet rollout status}. Its JSON form is part of the command-line contract.
 *
 * @param revision what the template and its overrides say
 * @param stableRevision what a cluster runs until its turn; 0 if the hub never saw it
 * @param undoable whether there is a revision that an undo would bring back
 * @param stage the one that the phase is about, or ""
 * @param due the end of the soak, or the next deadline
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record RolloutReport(
    String subject,
    Phase phase,
    String message,
    int revision,
    int stableRevision,
    boolean undoable,
    String stage,
    List<String> waitingFor,
    @Nullable Instant due,
    List<StageReport> stages) {
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record StageReport(String name, List<ClusterReport> clusters) {}

  /**
   * One cluster's part in it.
   *
   * @param message why the member does not have its revision, or ""
   */
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record ClusterReport(String name, int revision, String state, String message) {}

  /** Empty if the binding has no rollout. */
  public static Optional<RolloutReport> of(Binding binding, List<Cluster> fleet) {
    return Progress.of(binding)
        .map(
            progress -> {
              Standing standing = progress.standing();
              return new RolloutReport(
                  Ref.of(binding).toString(),
                  standing.phase(),
                  standing.message(),
                  progress.number(),
                  progress.history().get(progress.history().stable()).number(),
                  !progress.rejected() && progress.canRollBack(),
                  standing.stage(),
                  standing.waitingFor(),
                  standing.due(),
                  Stage.of(progress.rules(), binding.spec(), fleet).stream()
                      .filter(
                          stage ->
                              !stage.clusters().isEmpty() || !stage.name().equals(Rollout.REST))
                      .map(
                          stage ->
                              new StageReport(
                                  stage.name(),
                                  stage.clusters().stream()
                                      .map(cluster -> describe(cluster, progress, binding))
                                      .toList()))
                      .toList());
            });
  }

  /** Whether the binding's rollout is of the template and overrides as they are now. */
  public static boolean isCurrent(
      Binding binding, KubeObject template, List<OverridePolicy> overrides) {
    String digest = Revision.of(template, Overrides.matching(template, overrides)).digest();
    return Progress.of(binding)
        .filter(progress -> progress.history().target().equals(digest))
        .isPresent();
  }

  /** What a user should know or do, unless the rollout simply goes its way. */
  public Optional<Finding> finding(Ref template) {
    String promote = "`%s`".formatted(command("promote", template));
    String orUndo = undoable ? ", or go back with `%s`.".formatted(command("undo", template)) : ".";
    return Optional.ofNullable(
        switch (phase) {
          case PROGRESSING, SOAKING, COMPLETE -> null;
          case AWAITING_PROMOTION ->
              Finding.info(
                  "rollout-awaits-promotion", subject, message, "Go on with " + promote + orUndo);
          case AWAITING_MEMBERS ->
              Finding.warning(
                  "rollout-awaits-members",
                  subject,
                  message,
                  "Bring it back or lift its suspension, or go on without it with %s."
                      .formatted(promote));
          case HALTED ->
              Finding.warning(
                  "rollout-halted",
                  subject,
                  message,
                  "It goes on if that mends; `slipway doctor` names the cause. Otherwise correct the template"
                      + orUndo);
          case FAILED ->
              Finding.error(
                  "rollout-failed",
                  subject,
                  message,
                  "`slipway doctor` names the cause. Correct the template" + orUndo);
          case ROLLING_BACK, ROLLED_BACK ->
              Finding.error(
                  "rollout-rolled-back",
                  subject,
                  message,
                  "The template still says revision %d. Correct or revert it, or try again with `%s --retry`."
                      .formatted(revision, command("promote", template)));
        });
  }

  /** Names the revision, so that it does nothing if it is run after the next edit. */
  private String command(String verb, Ref template) {
    String kind =
        template.kind().toLowerCase(Locale.ROOT)
            + (template.group().isEmpty() ? "" : "." + template.group());
    return "slipway fleet rollout %s %s%s --revision %d"
        .formatted(
            verb,
            Prose.shell(kind + "/" + template.name()),
            template.namespace().isEmpty() ? "" : " -n " + Prose.shell(template.namespace()),
            revision);
  }

  private static ClusterReport describe(String cluster, Progress progress, Binding binding) {
    Step step = progress.stepOf(cluster);
    String state =
        progress.hasGoal(cluster)
            ? Json.text(Json.tree(step.state()))
            : step.revision().equals(progress.goal()) ? "Done" : "Pending";
    String message =
        binding.status().aggregatedStatus().stream()
            .filter(member -> member.clusterName().equals(cluster))
            .map(BindingStatus.MemberStatus::appliedMessage)
            .findFirst()
            .orElse("");
    return new ClusterReport(
        cluster, progress.history().get(step.revision()).number(), state, message);
  }
}
