package dev.slipway.components.engine;

import dev.slipway.components.chart.ChartStore;
import dev.slipway.components.stack.Component;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Derives the tasks from the facts. Pure. */
final class Planner {
  private final Facts facts;
  private final Choices choices;
  private final Mask mask;
  private final List<Task> tasks = new ArrayList<>();

  /** By component, the task after which it is healthy. */
  private final Map<String, String> lastTasks = new HashMap<>();

  private Planner(Facts facts, Choices choices, Mask mask) {
    this.facts = facts;
    this.choices = choices;
    this.mask = mask;
  }

  /**
   * Plans for all components but some.
   *
   * @param heldBack those to leave as they are, with all that need them
   */
  static List<Task> plan(
      Facts facts, Choices choices, Set<String> heldBack, Pause pause, Mask mask) {
    Planner planner = new Planner(facts, choices, mask);
    List<Draft> drafts =
        facts.drafts().stream()
            .filter(draft -> !heldBack.contains(draft.component().name()))
            .toList();
    drafts.forEach(
        draft -> planner.lastTasks.put(draft.component().name(), verifyId(draft.release())));
    drafts.forEach(draft -> planner.converge(draft, pause));
    planner.tasks.addAll(
        new Removals(facts, choices, pause.plus(heldBack), planner.lastTasks).plan());
    return planner.tasks;
  }

  private static String verifyId(Key release) {
    return "verify/" + release;
  }

  private void converge(Draft draft, Pause pause) {
    Component component = draft.component();
    List<String> before =
        draft.index() > 0
            ? List.of(verifyId(component.units().get(draft.index() - 1).release()))
            : component.needs().stream().flatMap(this::healthOf).distinct().toList();
    Optional<Task> change =
        facts.isDue(draft) && !pause.covers(draft)
            ? Optional.of(install(draft, before))
            : restore(draft);
    change.ifPresent(tasks::add);
    tasks.add(
        new Task(
            verifyId(draft.release()),
            component.name(),
            "Check that " + draft.release().name() + " is healthy",
            Stream.concat(before.stream(), change.map(Task::id).stream()).toList(),
            List.of(),
            new Task.Work.Verify(draft)));
  }

  /** A component without units stands for what it needs. */
  private Stream<String> healthOf(String name) {
    String last = lastTasks.get(name);
    return last != null
        ? Stream.of(last)
        : facts.stack().components().stream()
            .filter(it -> it.name().equals(name))
            .flatMap(it -> it.needs().stream())
            .flatMap(this::healthOf);
  }

  private Task install(Draft draft, List<String> before) {
    Optional<Installed> installed = facts.installed(draft);
    String verb =
        switch (installed.map(Installed::status).orElse("uninstalled")) {
          case "uninstalled" -> "Install";
          case "deployed" -> "Upgrade";
          case String status -> "Recover from " + status + ":";
        };
    List<String> details = new ArrayList<>(Differences.created(missing(draft.rendered().crds())));
    details.addAll(
        Differences.between(
            installed.map(Installed::objects).orElse(List.of()), draft.rendered().objects(), mask));
    return new Task(
        "install/" + draft.release(),
        draft.component().name(),
        "%s %s (%s)".formatted(verb, draft.release(), ChartStore.describe(draft.unit().source())),
        before,
        details,
        new Task.Work.Install(draft, choices.takeOver().contains(draft.component().name())));
  }

  /** It needs nothing: what comes before it may be unhealthy for want of these very objects. */
  private Optional<Task> restore(Draft draft) {
    List<KubeObject> objects =
        missing(
                Stream.concat(
                        facts.installed(draft).orElseThrow().objects().stream(),
                        draft.rendered().hooks().stream().filter(Lifetimes::isLastingHook))
                    .toList())
            .stream()
            .filter(object -> !Lifetimes.isFleeting(object))
            .toList();
    List<KubeObject> crds = missing(draft.rendered().crds());
    List<KubeObject> all = Stream.concat(crds.stream(), objects.stream()).toList();
    return all.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Task(
                "restore/" + draft.release(),
                draft.component().name(),
                "Restore %s of %s"
                    .formatted(Prose.count(all.size(), "deleted object"), draft.release()),
                List.of(),
                Differences.created(all),
                new Task.Work.Restore(draft, objects, crds)));
  }

  private List<KubeObject> missing(List<KubeObject> objects) {
    return objects.stream()
        .filter(object -> !facts.served().unanswered().contains(object.kind().apiVersion()))
        .filter(object -> !facts.live().containsKey(Ref.of(object)))
        .toList();
  }
}
