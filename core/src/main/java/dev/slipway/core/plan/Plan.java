package dev.slipway.core.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Steps that can all be run: ids are unique, every need is there, and there is no cycle. */
public final class Plan {
  private final List<Step> steps;
  private final Map<String, List<Step>> needers = new HashMap<>();

  private Plan(List<Step> steps) {
    this.steps = List.copyOf(steps);
    for (Step step : steps) {
      if (needers.put(step.id(), new ArrayList<>()) != null) {
        throw new IllegalArgumentException("two steps have the id " + step.id());
      }
    }
    for (Step step : steps) {
      for (String need : step.needs()) {
        List<Step> others = needers.get(need);
        if (others == null) {
          throw new IllegalArgumentException(step.id() + " needs the unknown step " + need);
        }
        others.add(step);
      }
    }
    List<String> circular =
        steps.stream().map(Step::id).filter(id -> after(id).contains(id)).toList();
    if (!circular.isEmpty()) {
      throw new IllegalArgumentException("these steps need each other: " + circular);
    }
  }

  /** Throws IllegalArgumentException if the steps cannot all be run, which is a planner's bug. */
  public static Plan of(List<Step> steps) {
    return new Plan(steps);
  }

  /** In the order given. */
  public List<Step> steps() {
    return steps;
  }

  /**
   * Runs each step on a virtual thread as soon as its needs are met. A failure skips the steps that
   * need it and no others. No step outlives this call: an interrupt is passed on and waited for.
   */
  public Report run(Progress progress, Diagnoser diagnoser) throws InterruptedException {
    return new Execution(this, progress, diagnoser).run();
  }

  /** The ids of all steps that need this one, directly or not. */
  Set<String> after(String id) {
    Set<String> found = new HashSet<>();
    Deque<String> open = new ArrayDeque<>(List.of(id));
    while (!open.isEmpty()) {
      for (Step needer : needers.getOrDefault(open.pop(), List.of())) {
        if (found.add(needer.id())) {
          open.push(needer.id());
        }
      }
    }
    return found;
  }
}
