package dev.slipway.aws.cloud.resource;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Finding;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** From what is wanted and what is found to tasks. Pure. */
public final class Planner {
  /**
   * What must wait until instances have been replaced.
   *
   * @param held resources to leave as they are, if they exist
   * @param oldInstances whether some will still run on an earlier revision
   */
  public record Restraint(Set<Key> held, boolean oldInstances) {
    public static final Restraint NONE = new Restraint(Set.of(), false);
  }

  private final Mark mark;
  private final List<Found<?>> found;
  private final Restraint restraint;
  private final List<Task> tasks = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();
  private final Map<Key, Found<?>> kept = new LinkedHashMap<>();
  private final List<Key> held = new ArrayList<>();
  private final List<Key> postponed = new ArrayList<>();

  /** For each resource planned so far, the tasks after which it and all that it needs are done. */
  private final Map<Key, List<String>> readyAfter = new HashMap<>();

  private Planner(Mark mark, List<Found<?>> found, Restraint restraint) {
    this.mark = mark;
    this.found = found;
    this.restraint = restraint;
  }

  /**
   * Everything new is made before anything old goes.
   *
   * @param wanted each after those that it needs
   * @param stages the kinds in the order in which they can be removed
   */
  public static Outline apply(
      Mark mark,
      List<Wanted<?>> wanted,
      List<Found<?>> found,
      List<List<Kind<?>>> stages,
      Restraint restraint) {
    Planner planner = new Planner(mark, found, restraint);
    wanted.forEach(planner::converge);
    planner.remove(stages, planner::mayGo);
    return planner.outline();
  }

  public static Outline delete(Mark mark, List<Found<?>> found, List<List<Kind<?>>> stages) {
    Planner planner = new Planner(mark, found, Restraint.NONE);
    planner.remove(stages, _ -> true);
    return planner.outline();
  }

  private Outline outline() {
    return new Outline(tasks, findings, kept, held, postponed);
  }

  private <S extends Record> void converge(Wanted<S> wanted) {
    Known known = new Known(kept);
    S state = wanted.state().apply(known);
    List<String> needs =
        Stream.concat(known.read().stream(), wanted.after().stream())
            .flatMap(need -> requireNonNull(readyAfter.get(need), need::toString).stream())
            .distinct()
            .toList();
    Optional<Task> task =
        choose(wanted, state)
            .map(there -> update(wanted, there, state, needs))
            .orElseGet(
                () ->
                    Optional.of(
                        new Task.Converge<>(
                            wanted,
                            null,
                            told(wanted.kind(), Fields.between(null, state)),
                            false,
                            needs)));
    task.ifPresent(tasks::add);
    if (readyAfter.put(wanted.key(), task.map(it -> List.of(it.id())).orElse(needs)) != null) {
      throw new IllegalArgumentException("the " + wanted.key() + " is wanted twice");
    }
  }

  private <S extends Record> Optional<Task> update(
      Wanted<S> wanted, Found<S> there, S asked, List<String> needs) {
    Kind<S> kind = wanted.kind();
    S state = kind.lenient(asked, there.state());
    List<Difference> fields = Fields.between(there.state(), state);
    if (!fields.isEmpty() && restraint.held().contains(wanted.key())) {
      held.add(wanted.key());
      kept.put(wanted.key(), there);
      return Optional.empty();
    }
    if (fields.isEmpty() || !kind.is(Trait.REVISED)) {
      kept.put(wanted.key(), there);
    }
    Refusals.ofFixed(there, fields).ifPresent(findings::add);
    if (kind.is(Trait.ADDED_TO)) {
      Refusals.ofAdditions(there, Fields.between(asked, state)).ifPresent(findings::add);
    }
    List<Difference> tags = mark.retagging(there, wanted);
    List<Difference> shown =
        Stream.concat(
                told(kind, fields).stream(), tags.stream().filter(tag -> !Mark.isBookkeeping(tag)))
            .toList();
    return fields.isEmpty() && tags.isEmpty() && there.output(Found.PENDING).isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Task.Converge<>(wanted, there, shown, kind.destroys(there, state), needs));
  }

  private static List<Difference> told(Kind<?> kind, List<Difference> differences) {
    return differences.stream().flatMap(it -> kind.told(it).stream()).toList();
  }

  /** A killed run may have left twins, and a revised kind has its earlier revisions. */
  private <S extends Record> Optional<Found<S>> choose(Wanted<S> wanted, S state) {
    List<Found<S>> namesakes = namesakes(wanted);
    namesakes.stream()
        .filter(it -> !mark.isOn(it.tags()))
        .forEach(it -> findings.add(Refusals.ofTaken(it)));
    boolean byRevision =
        wanted.kind().is(Trait.REVISED) && !restraint.held().contains(wanted.key());
    return namesakes.stream()
        .filter(it -> mark.isOn(it.tags()))
        .min(
            Comparator.<Found<S>, Boolean>comparing(it -> byRevision && !matches(it, state))
                .thenComparing(it -> it.output(Found.IN_USE).isEmpty())
                .thenComparing(Found::id));
  }

  static <S extends Record> boolean matches(Found<S> found, S state) {
    return Fields.between(found.state(), found.kind().lenient(state, found.state())).isEmpty();
  }

  @SuppressWarnings("unchecked") // The key holds the kind, and so the type of the state.
  private <S extends Record> List<Found<S>> namesakes(Wanted<S> wanted) {
    return found.stream()
        .filter(it -> it.key().equals(wanted.key()))
        .map(it -> (Found<S>) it)
        .toList();
  }

  private boolean mayGo(Found<?> unwanted) {
    if (unwanted.kind().is(Trait.PRECIOUS)) {
      findings.add(Refusals.ofPrecious(unwanted));
      return false;
    }
    if (restraint.oldInstances() && unwanted.kind().is(Trait.SERVES_INSTANCES)) {
      postponed.add(unwanted.key());
      return false;
    }
    return true;
  }

  private void remove(List<List<Kind<?>>> stages, Predicate<Found<?>> mayGo) {
    List<String> needs = tasks.stream().map(Task::id).toList();
    for (List<Kind<?>> stage : stages) {
      List<String> ids = new ArrayList<>();
      for (Found<?> it : found) {
        if (stage.contains(it.kind())
            && mark.covers(it)
            && !it.equals(kept.get(it.key()))
            && mayGo.test(it)) {
          boolean superseded = it.kind().is(Trait.REVISED) && readyAfter.containsKey(it.key());
          Task task = new Task.Remove<>(it, !superseded, needs);
          tasks.add(task);
          ids.add(task.id());
        }
      }
      needs = ids.isEmpty() ? needs : List.copyOf(ids);
    }
  }
}
