package dev.slipway.components.engine;

import dev.slipway.components.stack.Stack;
import dev.slipway.core.finding.Finding;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What applying a stack would do, and what speaks against it. It holds no secret that it shows. */
public final class Proposal {
  /**
   * One line of the plan.
   *
   * @param subject the component
   * @param objects what it makes (+), changes (~), deletes (-) and keeps (=)
   */
  public record Change(String id, String subject, String description, List<String> objects) {}

  final Stack stack;
  final List<Task> tasks;
  final Map<String, List<Finding>> findings;
  final Set<String> leftAlone;
  final Set<String> heldBack;
  final Mask mask;

  Proposal(
      Stack stack,
      List<Task> tasks,
      Map<String, List<Finding>> findings,
      Set<String> leftAlone,
      Set<String> heldBack,
      Mask mask) {
    this.heldBack = heldBack;
    this.stack = stack;
    this.tasks = tasks;
    this.findings = findings;
    this.leftAlone = leftAlone;
    this.mask = mask;
  }

  /** A component with an error has none, nor has one that needs it. */
  public List<Change> changes() {
    return tasks.stream()
        .filter(Task::isChange)
        .map(task -> new Change(task.id(), task.component(), task.description(), task.details()))
        .toList();
  }

  public List<Finding> findings() {
    return findings.values().stream().flatMap(List::stream).map(mask::over).distinct().toList();
  }

  /** For a cluster whose nodes are still to come: it makes the objects, and awaits no health. */
  public Proposal withoutWaiting() {
    return new Proposal(
        stack,
        tasks.stream()
            .map(
                task ->
                    task.isChange()
                        ? task
                        : new Task(
                            task.id(),
                            task.component(),
                            task.description(),
                            task.needs(),
                            List.of(),
                            new Task.Work.Pass()))
            .toList(),
        findings,
        leftAlone,
        heldBack,
        mask);
  }
}
