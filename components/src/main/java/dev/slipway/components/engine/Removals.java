package dev.slipway.components.engine;

import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Unit;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Plans the end of the releases that a stack no longer names, each after all that needed it. Pure.
 *
 * @param lastTasks by component that stays, the task after which it is healthy
 */
record Removals(Facts facts, Choices choices, Set<String> heldBack, Map<String, String> lastTasks) {
  List<Task> plan() {
    Set<Key> wanted = facts.stack().units().stream().map(Unit::release).collect(Collectors.toSet());
    List<Installed> going =
        facts.own().stream()
            .filter(release -> !wanted.contains(release.release()))
            .filter(
                release ->
                    heldBack.stream()
                        .noneMatch(
                            held -> held.equals(release.component()) || waitsFor(release, held)))
            .toList();
    List<Task> tasks =
        new ArrayList<>(going.stream().map(release -> remove(release, going)).toList());
    purges(going).forEach(tasks::add);
    return tasks;
  }

  private static String id(Installed release) {
    return "remove/" + release.release();
  }

  private Task remove(Installed release, List<Installed> going) {
    String component = release.component();
    Stream<String> removals =
        going.stream()
            .filter(
                other ->
                    other.component().equals(component)
                        ? other.index() > release.index()
                        : needs(other.component(), component)
                            && !needs(component, other.component()))
            .map(Removals::id);
    // Those that stay must first have turned to whatever replaces it.
    Stream<String> replacements =
        lastTasks.entrySet().stream()
            .filter(
                staying ->
                    staying.getKey().equals(component) || waitsFor(release, staying.getKey()))
            .map(Map.Entry::getValue)
            .sorted();
    return new Task(
        id(release),
        component,
        "Uninstall " + release.release(),
        Stream.concat(removals, replacements).toList(),
        Differences.removed(release.objects()),
        new Task.Work.Remove(release));
  }

  /** Whether a component that stays has needed the release, or is to take over an object of it. */
  private boolean waitsFor(Installed release, String staying) {
    Set<Ref> objects = release.objects().stream().map(Ref::of).collect(Collectors.toSet());
    return needs(staying, release.component())
        || facts.drafts().stream()
            .filter(draft -> draft.component().name().equals(staying))
            .flatMap(draft -> draft.rendered().objects().stream())
            .map(Ref::of)
            .anyMatch(objects::contains);
  }

  /** Whether the one was installed as needing the other, directly or not. */
  private boolean needs(String component, String other) {
    Set<String> reached = new HashSet<>();
    Deque<String> open = new ArrayDeque<>(List.of(component));
    while (!open.isEmpty()) {
      String next = open.pop();
      facts.own().stream()
          .filter(release -> release.component().equals(next))
          .flatMap(release -> release.needs().stream())
          .filter(reached::add)
          .forEach(open::push);
    }
    return reached.contains(other);
  }

  /** Only of components that are off as a whole, and only what nothing that stays has a use for. */
  private Stream<Task> purges(List<Installed> going) {
    Set<String> staying =
        new HashSet<>(facts.stack().components().stream().map(Component::name).toList());
    List<KubeObject> inUse =
        new ArrayList<>(
            facts.drafts().stream().flatMap(draft -> draft.rendered().all().stream()).toList());
    for (Installed release : facts.own().stream().filter(it -> !going.contains(it)).toList()) {
      staying.add(release.component());
      inUse.addAll(release.objects());
    }
    Map<String, Map<Ref, KubeObject>> doomed = new TreeMap<>();
    BiConsumer<String, KubeObject> offer =
        (component, object) -> {
          if (!staying.contains(component) && mayDelete(object, inUse)) {
            doomed.computeIfAbsent(component, _ -> new TreeMap<>()).put(Ref.of(object), object);
          }
        };
    facts.leftovers().forEach(object -> offer.accept(object.label(Marks.COMPONENT), object));
    for (Installed release : going) {
      facts.live().values().stream()
          .filter(object -> Lifetimes.isClaimOf(release.objects(), object))
          .forEach(object -> offer.accept(release.component(), object));
    }
    List<String> removals = going.stream().map(Removals::id).toList();
    return doomed.entrySet().stream()
        .map(
            entry ->
                new Task(
                    "purge/" + entry.getKey(),
                    entry.getKey(),
                    "Delete what " + entry.getKey() + " kept, with all its data",
                    removals,
                    entry.getValue().keySet().stream().map(ref -> "- " + ref).toList(),
                    new Task.Work.Purge(List.copyOf(entry.getValue().values()))));
  }

  private boolean mayDelete(KubeObject object, List<KubeObject> inUse) {
    Ref ref = Ref.of(object);
    boolean allowed =
        ref.is(Kinds.CLAIM) ? choices.deleteVolumes() : ref.is(Kinds.CRD) && choices.deleteCrds();
    // What could not be rendered may need any of it.
    return allowed && facts.troubles().isEmpty() && !Lifetimes.isClaimOf(inUse, object);
  }
}
