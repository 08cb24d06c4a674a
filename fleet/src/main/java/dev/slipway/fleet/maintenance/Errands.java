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
import dev.slipway.fleet.failover.Verdict;
import dev.slipway.fleet.template.Ref;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What is still to happen before replicas have left, or are back. Each is a line for the user. */
record Errands(Holdings fleet) {
  /**
   * Before these members may be upgraded.
   *
   * @param promised the workloads that the plan showed as running throughout
   */
  List<String> beforeUpgrade(List<String> members, Set<Ref> promised) {
    List<String> open =
        fleet.bindings().stream()
            .flatMap(
                binding ->
                    whyNotSafe(binding, members, promised).map(why -> line(binding, why)).stream())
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
            .map(binding -> line(binding, "the hub has not moved it yet"))
            .toList();
  }

  private Optional<String> whyNotSafe(Binding binding, List<String> members, Set<Ref> promised) {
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
          return Optional.of("its old copy is still on " + task.fromCluster());
        }
      }
    }
    return promised.contains(Ref.of(binding))
            && !served.isEmpty()
            && !fleet.outlives(members, binding)
        ? Optional.of("it is not healthy on any other Ready cluster")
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
  List<String> beforeNextStage(String member, Docket docket) {
    List<String> open =
        fleet.on(member).stream()
            .filter(docket::vouchesFor)
            .flatMap(
                binding -> whyNotSettled(binding, member).map(why -> line(binding, why)).stream())
            .toList();
    return !open.isEmpty()
        ? open
        : owed(member)
            .flatMap(binding -> whyNotBack(binding, docket).map(why -> line(binding, why)).stream())
            .limit(1)
            .toList();
  }

  /** What has not returned to the member, and why. */
  List<String> keptFrom(String member) {
    return owed(member)
        .map(
            binding ->
                line(
                    binding,
                    homecoming(binding) instanceof Verdict.Stay stay
                        ? stay.why()
                        : "an earlier move of it is unfinished"))
        .toList();
  }

  private Optional<String> whyNotSettled(Binding binding, String member) {
    if (!Holdings.isHealthyOn(member, binding)) {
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
    return borrowed ? Optional.of("the others still run its replicas too") : Optional.empty();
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

  private Stream<Binding> owed(String member) {
    return fleet.bindings().stream().filter(binding -> Loan.isOwed(binding, member));
  }

  private Optional<Docket> docketOf(String member) {
    return fleet.cluster(member).flatMap(Docket::on);
  }

  private static String whyNotHealthy(Binding binding, String member) {
    return "it is not healthy on "
        + member
        + Holdings.reportOf(member, binding)
            .filter(report -> !report.applied() && !report.appliedMessage().isEmpty())
            .map(report -> ", which says " + Prose.quote(report.appliedMessage()))
            .orElse("");
  }

  private static String line(Binding binding, String why) {
    return Ref.of(binding) + ": " + why;
  }
}
