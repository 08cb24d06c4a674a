package dev.slipway.components.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.spec.Version;
import dev.slipway.components.stack.ChartSource;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Stack;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Step;
import dev.slipway.kube.helm.Rendered;
import dev.slipway.kube.object.Key;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random graphs of components, of which some are installed, some wanted, and some held back. */
class PlannerTest {
  private static final int COMPONENTS = 7;
  private static final Mask NO_SECRETS = new Mask(List.of(), List.of());

  private record World(Facts facts, Set<String> heldBack) {
    List<Task> plan() {
      return Planner.plan(facts, Choices.NONE, heldBack, Pause.of(facts, Set.of()), NO_SECRETS);
    }
  }

  @Property(tries = 300, seed = "5")
  void everyPlanCanRunAndNothingGoesBeforeWhatItNeeds(@ForAll long seed) {
    World world = world(new Random(seed));
    List<Task> tasks = world.plan();

    assertThat(
            Plan.of(
                    tasks.stream()
                        .map(task -> new Step(task.id(), "", "", task.needs(), _ -> {}))
                        .toList())
                .steps())
        .hasSameSizeAs(tasks);
    for (Task task : tasks) {
      if (task.work() instanceof Task.Work.Install(Draft draft, _)) {
        for (String need : draft.component().needs()) {
          assertThat(before(task, tasks)).contains("verify/" + need + "/unit-1");
        }
      }
    }
  }

  @Property(tries = 300, seed = "6")
  void onlyWhatIsOursAndUnwantedIsRemovedAndOnlyAfterItsUsers(@ForAll long seed) {
    World world = world(new Random(seed));
    List<Task> tasks = world.plan();
    List<Key> wanted = world.facts().stack().units().stream().map(Unit::release).toList();

    for (Task task : tasks) {
      assertThat(task.component()).isNotIn(world.heldBack());
      if (task.work() instanceof Task.Work.Remove(Installed going)) {
        assertThat(going.stack()).isEqualTo("ours");
        assertThat(wanted).doesNotContain(going.release());
        world.facts().own().stream()
            .filter(user -> user.needs().contains(going.component()))
            .forEach(
                user ->
                    assertThat(before(task, tasks))
                        .containsAnyOf("remove/" + user.release(), "verify/" + user.release()));
      }
    }
  }

  @Property(tries = 100, seed = "7")
  void whatRunsAsAskedNeedsNoChange(@ForAll long seed) {
    Stack stack = stack(new Random(seed));

    assertThat(new World(facts(stack, drafts(stack)), Set.of()).plan()).noneMatch(Task::isChange);
  }

  @Property(tries = 200, seed = "8")
  void aPausedComponentIsCheckedButNeitherChangedNorRobbedOfWhatItUses(@ForAll long seed) {
    Facts facts = world(new Random(seed)).facts();
    Pause pause = Pause.of(facts, Set.of("c2", "c4"));
    List<Task> tasks = Planner.plan(facts, Choices.NONE, Set.of(), pause, NO_SECRETS);

    for (Draft draft : pause.drafts()) {
      assertThat(tasks)
          .extracting(Task::id)
          .contains("verify/" + draft)
          .doesNotContain("install/" + draft);
      List<String> uses = facts.installed(draft).orElseThrow().needs();
      assertThat(tasks)
          .noneMatch(
              task -> task.work() instanceof Task.Work.Remove && uses.contains(task.component()));
    }
  }

  private static World world(Random random) {
    List<Draft> installed = drafts(stack(random));
    Stack stack = stack(random);
    Set<String> stopped =
        stack.components().stream()
            .map(Component::name)
            .filter(_ -> random.nextInt(6) == 0)
            .collect(Collectors.toSet());
    return new World(facts(stack, installed), stack.withDependents(stopped));
  }

  private static Stack stack(Random random) {
    List<Component> components = new ArrayList<>();
    for (int number = 0; number < COMPONENTS; number++) {
      String name = "c" + number;
      List<String> needs =
          components.stream().map(Component::name).filter(_ -> random.nextInt(3) == 0).toList();
      List<Unit> units =
          Stream.of("unit-0", "unit-1")
              .map(
                  unit ->
                      new Unit(
                          new Key(name, unit),
                          new ChartSource.Objects(List.of()),
                          Json.object().put("value", random.nextInt(2)),
                          List.of()))
              .toList();
      if (random.nextInt(3) > 0) {
        components.add(new Component(name, needs, units, List.of(), null));
      }
    }
    return new Stack("ours", components);
  }

  private static List<Draft> drafts(Stack stack) {
    Rendered nothing = new Rendered(List.of(), List.of(), List.of());
    return stack.components().stream()
        .flatMap(
            component ->
                Stream.of(0, 1).map(index -> new Draft("ours", component, index, "chart", nothing)))
        .toList();
  }

  private static Facts facts(Stack stack, List<Draft> installed) {
    Map<Key, Installed> releases = new TreeMap<>();
    installed.forEach(
        draft ->
            releases.put(
                draft.release(),
                new Installed(
                    draft.release(),
                    1,
                    "deployed",
                    draft.labels(),
                    "1.0.0",
                    draft.unit().values(),
                    List.of())));
    Key foreign = new Key("other", "theirs");
    releases.put(
        foreign,
        new Installed(foreign, 1, "deployed", Map.of(), "1.0.0", Json.object(), List.of()));
    return new Facts(
        stack,
        Served.offline(new Version(1, 34, 0)),
        drafts(stack),
        releases,
        Map.of(),
        List.of(),
        false,
        Map.of());
  }

  private static Set<String> before(Task task, List<Task> tasks) {
    Set<String> ids = new HashSet<>();
    Deque<String> open = new ArrayDeque<>(task.needs());
    while (!open.isEmpty()) {
      String id = open.pop();
      if (ids.add(id)) {
        tasks.stream()
            .filter(other -> other.id().equals(id))
            .forEach(other -> open.addAll(other.needs()));
      }
    }
    return ids;
  }
}
