package dev.slipway.aws.cloud.resource;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.spec.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Seeded designs against seeded accounts, with a kind that lives in a list. */
class PlannerTest {
  private static final Names NAMES = new Names("a.example.com");
  private static final Mark MARK = new Mark(NAMES, "us-east-1");
  private static final Things KIND = new Things();
  private static final List<List<Kind<?>>> STAGES = List.of(List.of(KIND));

  /** The parent is another thing's id. */
  public record Thing(int size, String parent) {}

  @Test
  void aPlanReachesTheDesignInOrderAndSparesWhatIsNotOurs() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      List<Wanted<?>> design = design(random);
      List<Found<?>> account = account(random);
      List<Found<?>> others = account.stream().filter(it -> !MARK.isOn(it.tags())).toList();

      carryOut(
          Planner.apply(MARK, design, List.copyOf(account), STAGES, Planner.Restraint.NONE),
          account);

      assertThat(Planner.apply(MARK, design, account, STAGES, Planner.Restraint.NONE).tasks())
          .as("seed %d", seed)
          .isEmpty();
      assertThat(account)
          .as("seed %d", seed)
          .containsAll(others)
          .hasSize(others.size() + design.size());

      carryOut(Planner.delete(MARK, List.copyOf(account), STAGES), account);

      assertThat(account).as("seed %d", seed).isEqualTo(others);
    }
  }

  private static List<Wanted<?>> design(Random random) {
    List<Wanted<?>> design = new ArrayList<>();
    for (int i = random.nextInt(8); i > 0; i--) {
      int size = random.nextInt(2);
      Optional<Key> parent = design.stream().skip(random.nextInt(4)).map(Wanted::key).findFirst();
      design.add(
          new Wanted<>(
              KIND,
              "t" + i,
              NAMES.tags("t" + i, Map.of()),
              known -> new Thing(size, parent.map(known::id).orElse("")),
              List.of()));
    }
    return design;
  }

  /** With twins, things that are no longer wanted, and those of a cluster with a longer name. */
  private static List<Found<?>> account(Random random) {
    List<Found<?>> account = new ArrayList<>();
    for (int i = random.nextInt(12); i > 0; i--) {
      boolean ours = random.nextInt(3) > 0;
      String name = (ours ? "t" : "other") + random.nextInt(10);
      Names owner = ours ? NAMES : new Names(NAMES.cluster() + ".au");
      account.add(
          Found.named(
              KIND, name, "old" + i, new Thing(random.nextInt(2), ""), owner.tags(name, Map.of())));
    }
    return account;
  }

  /** Always the last task that may run, so that a need which is missing shows. */
  private static void carryOut(Outline outline, List<Found<?>> account) {
    Map<Key, Found<?>> values = new HashMap<>(outline.kept());
    List<Task> left = new ArrayList<>(outline.tasks());
    Set<String> done = new HashSet<>();
    while (!left.isEmpty()) {
      Task task =
          left.reversed().stream()
              .filter(it -> done.containsAll(it.needs()))
              .findFirst()
              .orElseThrow();
      left.remove(task);
      done.add(task.id());
      switch (task) {
        case Task.Remove<?> it -> {
          assertThat(left).allMatch(Task.Remove.class::isInstance);
          account.remove(it.found());
        }
        case Task.Converge<?> it -> {
          Thing state = (Thing) it.wanted().state().apply(new Known(values));
          Found<Thing> made =
              Found.named(
                  KIND,
                  it.key().name(),
                  it.found() == null ? it.id() : it.found().id(),
                  state,
                  MARK.tagsOf(it.wanted()));
          account.remove(it.found());
          account.add(made);
          values.put(it.key(), made);
        }
      }
    }
  }

  private static final class Things extends Kind<Thing> {
    Things() {
      super("thing", Set.of());
    }

    @Override
    public List<Found<Thing>> find(Survey survey) {
      throw new AssertionError("planning reads nothing");
    }

    @Override
    public void delete(Account account, Found<Thing> found) {
      throw new AssertionError("planning writes nothing");
    }
  }
}
