package dev.slipway.fleet.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class StageTest {
  private static Candidate member(String name, String region) {
    return new Candidate(
        name, Map.of("region", region), "1.34.3", Candidate.Need.ALL, false, name.equals("host"));
  }

  private static List<String> planned(List<Candidate> candidates, UpgradeSpec.Selection... stages) {
    return Stage.plan(candidates, new UpgradeSpec(List.of(stages), Duration.ZERO)).stream()
        .map(stage -> stage.title() + " " + stage.names())
        .toList();
  }

  @Test
  void byDefaultOneAtATimeWithTheHubsHostLast() {
    assertThat(planned(List.of(member("host", "eu"), member("b", "eu"), member("a", "us"))))
        .containsExactly("stage 1 [b]", "stage 2 [a]", "stage 3 [host]");
  }

  @Test
  void aNameCountsForMoreThanLabelsAndOnlyANameMovesTheHubsHost() {
    List<Candidate> fleet =
        List.of(
            member("host", "eu"),
            member("a", "eu"),
            member("b", "eu"),
            member("c", "eu"),
            member("d", "us"));
    var europe = new UpgradeSpec.Selection("eu", List.of(), Map.of("region", "eu"));
    assertThat(
            planned(
                fleet, europe, new UpgradeSpec.Selection("late", List.of("b", "absent"), Map.of())))
        .containsExactly(
            "stage 1 (eu) [a, c]", "stage 2 (late) [b]", "stage 3 [d]", "stage 4 [host]");
    assertThat(
            planned(fleet, new UpgradeSpec.Selection("first", List.of("host"), Map.of()), europe))
        .containsExactly("stage 1 (first) [host]", "stage 2 (eu) [a, b, c]", "stage 3 [d]");
  }

  @Property(tries = 300, seed = "11")
  void eachMemberHasOneTurnAndARerunKeepsTheOrder(@ForAll long seed) {
    Random random = new Random(seed);
    int host = random.nextInt(10);
    List<Candidate> fleet =
        IntStream.range(0, random.nextInt(9))
            .mapToObj(
                i ->
                    new Candidate(
                        "m" + i,
                        Map.of("zone", "z" + random.nextInt(3)),
                        "1.34.3",
                        List.of(Candidate.Need.values()).get(random.nextInt(3)),
                        random.nextInt(6) == 0,
                        i == host))
            .toList();
    UpgradeSpec spec =
        new UpgradeSpec(
            IntStream.range(0, random.nextInt(4))
                .mapToObj(
                    i ->
                        new UpgradeSpec.Selection(
                            "s" + i,
                            random.ints(random.nextInt(3), 0, 9).mapToObj(n -> "m" + n).toList(),
                            random.nextBoolean()
                                ? Map.of()
                                : Map.of("zone", "z" + random.nextInt(3))))
                .toList(),
            Duration.ZERO);
    List<Stage> stages = Stage.plan(fleet, spec);

    assertThat(stages.stream().flatMap(stage -> stage.members().stream()))
        .containsExactlyInAnyOrderElementsOf(
            fleet.stream().filter(each -> each.upgrades() || each.unfinished()).toList());
    for (Stage stage : stages) {
      assertThat(stage.number()).isEqualTo(stages.indexOf(stage) + 1);
      if (stage.members().stream().anyMatch(Candidate::unfinished)) {
        assertThat(stage.number()).isOne();
        assertThat(stage.members()).allMatch(Candidate::unfinished);
      } else if (stage.name().isEmpty()) {
        assertThat(stage.members()).hasSize(1);
        assertThat(!stage.members().getFirst().hostsHub() || stage.equals(stages.getLast()))
            .isTrue();
      }
      assertThat(groups(Stage.plan(killedIn(stage, stages, fleet), spec)))
          .isEqualTo(groups(stages.subList(stage.number() - 1, stages.size())));
    }
  }

  /** The fleet as the next run finds it. */
  private static List<Candidate> killedIn(Stage stage, List<Stage> stages, List<Candidate> fleet) {
    return fleet.stream()
        .map(
            each -> {
              boolean done =
                  stages.subList(0, stage.number() - 1).stream()
                      .anyMatch(past -> past.members().contains(each));
              return new Candidate(
                  each.name(),
                  each.labels(),
                  each.release(),
                  done ? Candidate.Need.NOTHING : each.need(),
                  stage.members().contains(each),
                  each.hostsHub());
            })
        .toList();
  }

  private static List<List<String>> groups(List<Stage> stages) {
    return stages.stream().map(Stage::names).toList();
  }
}
