package dev.slipway.fleetfile.plan;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.fleet.api.work.BindingStatus;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.fleet.bind.Placing;
import dev.slipway.fleet.binding.Notes;
import dev.slipway.fleet.binding.Reach;
import dev.slipway.fleet.policy.Inert;
import dev.slipway.fleet.rollout.Phase;
import dev.slipway.fleet.rollout.RolloutReport;
import dev.slipway.fleet.template.Content;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleetfile.folder.Stage;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** How far an object of the folder has got on its members. */
public sealed interface Standing {
  /** It works on these clusters, which are none for what stays on the hub. */
  record Settled(List<String> clusters) implements Standing {}

  /** The hub or a member is still at it. The reason is a clause about the object. */
  record Waiting(String why) implements Standing {}

  /** No cluster can take it as things are. */
  record Unplaced(String why) implements Standing {}

  /** Its rollout has stopped, or takes longer than a command should wait. */
  record Staged(Finding finding) implements Standing {}

  /**
   * Judges by what the hub has stored.
   *
   * @param claimed whether a policy selects it, or it goes everywhere
   * @param ready the members that are Ready. Any other holds nothing up
   */
  static Standing of(
      KubeObject template, Optional<Binding> stored, boolean claimed, Set<String> ready) {
    Binding binding = stored.orElse(null);
    if (binding == null) {
      return claimed ? new Waiting("has no binding yet") : new Settled(List.of());
    }
    return Optional.of(binding)
        .filter(it -> claimed && isPlacedByTheHub(it.spec()))
        .flatMap(it -> placing(template, it))
        .or(() -> rolling(binding))
        .orElseGet(() -> running(template, binding, ready));
  }

  private static boolean isPlacedByTheHub(BindingSpec spec) {
    return Inert.isOwnScheduler(spec.schedulerName())
        && (spec.suspension() == null || !spec.suspension().scheduling());
  }

  private static Optional<Standing> placing(KubeObject template, Binding binding) {
    Optional<Condition> scheduled =
        Condition.find(binding.status().conditions(), Placing.SCHEDULED);
    if (binding.object().terminating()
        || !Notes.of(binding).templateDigest().equals(Content.editDigest(template))
        || scheduled.isEmpty()
        || binding.status().schedulerObservedGeneration() < binding.object().generation()) {
      return Optional.of(new Waiting("is being placed"));
    }
    return scheduled
        .filter(it -> !it.holds() && !template.kind().equals(Resource.NAMESPACES.kind()))
        .map(it -> new Unplaced(it.message()));
  }

  private static Optional<Standing> rolling(Binding binding) {
    return RolloutReport.of(binding, List.of())
        .filter(it -> it.phase() != Phase.COMPLETE)
        .map(
            rollout ->
                switch (rollout.phase()) {
                  case PROGRESSING, HALTED -> new Waiting("is rolling out: " + rollout.message());
                  default ->
                      new Staged(
                          rollout
                              .finding(Ref.of(binding))
                              .orElse(
                                  Finding.info(
                                      "rollout-soaks",
                                      rollout.subject(),
                                      rollout.message(),
                                      "It goes on by itself; `slipway fleet rollout status` follows it.")));
                });
  }

  private static Standing running(KubeObject template, Binding binding, Set<String> ready) {
    BindingSpec.Suspension suspension = binding.spec().suspension();
    Set<String> wanted = Reach.wanted(binding.spec());
    List<String> due =
        wanted.stream()
            .filter(it -> ready.contains(it) && (suspension == null || !suspension.holds(it)))
            .toList();
    for (String cluster : due) {
      Optional<BindingStatus.MemberStatus> said =
          binding.status().aggregatedStatus().stream()
              .filter(it -> it.clusterName().equals(cluster))
              .findFirst();
      if (said.filter(BindingStatus.MemberStatus::applied).isEmpty()) {
        return new Waiting(
            "is not applied on "
                + cluster
                + said.map(it -> it.appliedMessage().isEmpty() ? "" : ": " + it.appliedMessage())
                    .orElse(""));
      }
      if (mustBeHealthy(template) && said.get().health() != Health.HEALTHY) {
        return new Waiting("is not healthy on " + cluster + " yet");
      }
    }
    // Until then, the members' health may be that of the version before.
    boolean behind =
        template.kind().group().equals("apps")
            && !due.isEmpty()
            && due.size() == wanted.size()
            && Json.number(template.status().path("observedGeneration")) < template.generation();
    return behind ? new Waiting("is not yet seen by every member") : new Settled(due);
  }

  /**
   * An address, a volume or a budget may rightly wait for something that the folder does not bring.
   */
  private static boolean mustBeHealthy(KubeObject template) {
    return Stage.of(template.kind()) == Stage.WORKLOADS
        && !Set.of("Ingress", "PodDisruptionBudget").contains(template.kind().name());
  }
}
