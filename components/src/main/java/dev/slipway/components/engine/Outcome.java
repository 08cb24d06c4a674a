package dev.slipway.components.engine;

import dev.slipway.components.stack.Component;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Report;
import dev.slipway.core.plan.StepResult;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a run ended.
 *
 * @param components by name: all that are on, and those that were being removed
 */
public record Outcome(Map<String, Standing> components) {
  /** How one component stands. */
  public enum State {
    HEALTHY,
    REMOVED,
    /** It belongs to a running KubeSphere. */
    LEFT_ALONE,
    /** It was not touched, since something that must come first has failed. */
    HELD_BACK,
    FAILED
  }

  /** One component's state, with the findings of its preflight and of its steps. */
  public record Standing(State state, List<Finding> findings) {}

  static Outcome of(Proposal proposal, Report report) {
    Set<String> wanted =
        proposal.stack.components().stream().map(Component::name).collect(Collectors.toSet());
    Set<String> names = new TreeSet<>(wanted);
    proposal.tasks.forEach(task -> names.add(task.component()));
    Map<String, Standing> components = new TreeMap<>();
    for (String name : names) {
      List<StepResult> results =
          report.results().stream().filter(result -> result.step().subject().equals(name)).toList();
      List<Finding> findings =
          Stream.concat(
                  proposal.findings.getOrDefault(name, List.of()).stream(),
                  results.stream().flatMap(result -> result.findings().stream()))
              .map(proposal.mask::over)
              .toList();
      State state;
      if (findings.stream().anyMatch(Finding::isError)) {
        state = State.FAILED;
      } else if (proposal.leftAlone.contains(name)) {
        state = State.LEFT_ALONE;
      } else if (proposal.heldBack.contains(name)
          || results.stream().anyMatch(result -> result.state() != StepResult.State.DONE)) {
        state = State.HELD_BACK;
      } else {
        state = wanted.contains(name) ? State.HEALTHY : State.REMOVED;
      }
      components.put(name, new Standing(state, findings));
    }
    return new Outcome(components);
  }

  public boolean succeeded() {
    return components.values().stream()
        .noneMatch(
            standing -> standing.state() == State.FAILED || standing.state() == State.HELD_BACK);
  }

  /** A cause that stopped several components comes once. */
  public List<Finding> findings() {
    return components.values().stream()
        .flatMap(standing -> standing.findings().stream())
        .distinct()
        .toList();
  }
}
