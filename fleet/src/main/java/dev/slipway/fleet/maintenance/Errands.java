package dev.slipway.fleet.maintenance;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.EvictionTask;
import dev.slipway.fleet.bind.Forecast;
import dev.slipway.fleet.binding.Cause;
import dev.slipway.fleet.binding.Loan;
import dev.slipway.fleet.binding.Moves;
import dev.slipway.fleet.binding.Notes;
import dev.slipway.fleet.binding.Reach;
import dev.slipway.fleet.failover.Maintenance;
import dev.slipway.fleet.failover.Verdict;
import dev.slipway.fleet.template.Ref;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What is still to happen before replicas have left, or are back. */
record Errands(Holdings fleet) {
  /**
   * What one workload is waited for.
   *
   * @param unhealthyOn the member whose copy is in the way, or ""
   */
  record Errand(Ref workload, String why, String unhealthyOn) {
    String line() {
      return workload + ": " + why;
    }
  }

  /**
   * Before these members may be upgraded.
   *
   * @param promised the workloads that the plan showed as running throughout
   */
  List<Errand> beforeUpgrade(List<String> members, Set<Ref> promised) {
    List<Errand> open =
        fleet.bindings().stream()
            .flatMap(binding -> whyNotSafe(binding, members, promised).stream())
            .toList();
    // Asking the rules takes calls for each workload, so it waits until nothing else is left.
    return !open.isEmpty()
        ? open
        : fleet.bindings().stream()
            .filter(
                binding ->
                    members.stream().anyMatch(member -> Holdings.isPlacedOn(member, binding)))
            .filter(binding -> fleet.lending(binding) instanceof Verdict.Move)
            .limit(1)
            .map(binding -> errand(binding, "the hub has not moved it yet"))
            .toList();
  }

  private Optional<Errand> whyNotSafe(Binding binding, List<String> members, Set<Ref> promised) {
    List<String> served =
        members.stream()
            .filter(member -> Loan.isOwed(binding, member) || Holdings.isPlacedOn(member, binding))
            .filter(member -> !isLostAnyway(binding, member))
            .toList();
    for (EvictionTask task : binding.spec().gracefulEvictionTasks()) {
      if (served.contains(task.fromCluster())) {
        List<String> lagging =
            Reach.gainingFrom(task, binding.spec()).stream()
                .filter(other -> !Holdings.isHealthyOn(other, binding))
                .toList();
        if (!lagging.isEmpty()) {
          return Optional.of(whyNotHealthy(binding, lagging.getFirst()));
        }
        if (goes(task, binding)) {
          return Optional.of(errand(binding, "its old copy is still on " + task.fromCluster()));
        }
      }
    }
    return promised.contains(Ref.of(binding))
            && !served.isEmpty()
            && !fleet.outlives(members, binding)
        ? Optional.of(errand(binding, "it is not healthy on any other Ready cluster"))
        : Optional.empty();
  }

  /** It was not healthy there, and has no pod that serves. */
  private boolean isLostAnyway(Binding binding, String member) {
    return docketOf(member).filter(docket -> !docket.vouchesFor(binding)).isPresent()
        && binding
            .status()
            .statusOn(member)
            .filter(status -> Json.number(status.path("readyReplicas")) > 0)
            .isEmpty();
  }

  /** Whether the hub is going to delete the task's copy without anything else happening. */
  private boolean goes(EvictionTask task, Binding binding) {
    return Notes.of(binding).divided()
        && fleet.isReady(task.fromCluster())
        && !Boolean.TRUE.equals(task.suppressDeletion());
  }

  /** Before the member's maintenance is over. What a person's word keeps away is not waited for. */
  List<Errand> beforeNextStage(String member, Docket docket) {
    List<Errand> open =
        fleet.on(member).stream()
            .filter(docket::vouchesFor)
            .flatMap(binding -> whyNotSettled(binding, member).stream())
            .toList();
    return !open.isEmpty() || isKeptOut(member)
        ? open
        : owed(member)
            .flatMap(
                binding -> whyNotBack(binding, docket).map(why -> errand(binding, why)).stream())
            .limit(1)
            .toList();
  }

  /** What has not returned to the member, and why. */
  List<String> keptFrom(String member) {
    return owed(member)
        .map(
            binding ->
                errand(
                        binding,
                        homecoming(binding) instanceof Verdict.Stay stay
                            ? stay.why()
                            : isKeptOut(member)
                                ? "an operator has the cluster under maintenance"
                                : "an earlier move of it is unfinished")
                    .line())
        .toList();
  }

  private Optional<Errand> whyNotSettled(Binding binding, String member) {
    if (!fleet.isReady(member) || !Holdings.isHealthyOn(member, binding)) {
      return Optional.of(whyNotHealthy(binding, member));
    }
    Moves.Handover handover = Moves.of(binding).handover();
    boolean borrowed =
        (handover != null && handover.to().contains(member))
            || binding.spec().gracefulEvictionTasks().stream()
                .anyMatch(
                    task ->
                        Cause.isUnasked(task)
                            && Cause.of(task).isEmpty()
                            && goes(task, binding)
                            && Reach.gainingFrom(task, binding.spec()).contains(member));
    return borrowed
        ? Optional.of(errand(binding, "the others still run its replicas too"))
        : Optional.empty();
  }

  private Optional<String> whyNotBack(Binding binding, Docket docket) {
    return switch (homecoming(binding)) {
      case Verdict.Stay stay -> Optional.of(stay.why()).filter(_ -> !stay.covered());
      case Verdict.Move _ -> Optional.of("the hub has not moved it back yet");
      case Verdict.Settled _, Verdict.Later _ ->
          Optional.of("it is not back yet").filter(_ -> docket.vouchesFor(binding));
    };
  }

  private Verdict homecoming(Binding binding) {
    return fleet
        .forecast(binding)
        .map(Forecast::homecoming)
        .orElseGet(() -> new Verdict.Stay(List.of(), "its template is gone", true));
  }

  private boolean isKeptOut(String member) {
    return fleet.cluster(member).flatMap(Maintenance::of).isPresent();
  }

  private Stream<Binding> owed(String member) {
    return fleet.bindings().stream().filter(binding -> Loan.isOwed(binding, member));
  }

  private Optional<Docket> docketOf(String member) {
    return fleet.cluster(member).flatMap(Docket::on);
  }

  private static Errand whyNotHealthy(Binding binding, String member) {
    String why =
        "it is not healthy on "
            + member
            + Holdings.reportOf(member, binding)
                .filter(report -> !report.applied() && !report.appliedMessage().isEmpty())
                .map(report -> ", which says " + Prose.quote(report.appliedMessage()))
                .orElse("");
    return new Errand(Ref.of(binding), why, member);
  }

  private static Errand errand(Binding binding, String why) {
    return new Errand(Ref.of(binding), why, "");
  }
}
