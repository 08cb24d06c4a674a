package dev.slipway.aws.roll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class RollPlanTest {
  private static final List<String> STATES =
      List.of("", "stale", "stale,unready", "cordoned", "stale,failed", "unready");

  private static List<String> told(RollPlan plan) {
    return plan.waves().stream().map(Roller::describe).toList();
  }

  private static RollOptions options(boolean force, Set<String> groups, Set<String> instances) {
    return new RollOptions(
        force, false, groups, Set.of(), instances, Duration.ZERO, Duration.ZERO, 1);
  }

  @Test
  void controlPlanesGoFirstAndABrokenOneBeforeTheOthers() {
    RollPlan plan =
        RollPlan.of(
            Censuses.of("w1:stale", "c1:stale", "c2", "c3:stale,noetcd"), RollOptions.USUAL);

    assertThat(told(plan))
        .containsExactly("Replace c3", "Replace c1", "Launch a spare for w1", "Replace w1");
  }

  @Test
  void whatAKilledRunLeftIsTakenUp() {
    RollPlan plan =
        RollPlan.of(Censuses.of("c1", "w1:detached", "w2:cordoned", "w3"), RollOptions.USUAL);

    assertThat(told(plan)).containsExactly("Replace w2", "Replace w1");
    assertThat(plan.reasons().get("w1"))
        .containsExactly("an interrupted rolling update has detached it");
  }

  @Test
  void currentInstancesGoOnlyWhenAskedFor() {
    Census census = Censuses.of("c1", "w1", "w2");

    assertThat(RollPlan.of(census, RollOptions.USUAL).waves()).isEmpty();
    assertThat(RollPlan.of(census, options(true, Set.of("a-workers"), Set.of())).retired())
        .containsExactly("w1", "w2");
    assertThat(RollPlan.of(census, options(false, Set.of(), Set.of("w2"))).retired())
        .containsExactly("w2");
    assertThat(RollPlan.of(census, options(true, Set.of("a-worker"), Set.of())).findings())
        .extracting(Finding::fix)
        .containsExactly("Did you mean a-workers?");
  }

  @Test
  void theQuorumMustNotRestOnTheOneThatGoes() {
    Census census = Censuses.of("c1", "c2", "c3:noetcd");

    assertThat(RollPlan.quorumRisk(census, "c1")).map(Finding::code).contains("quorum-at-risk");
    assertThat(RollPlan.quorumRisk(census, "c3")).isEmpty();
    assertThat(RollPlan.quorumRisk(Censuses.of("c1"), "c1")).isEmpty();
  }

  @Property(seed = "7", tries = 200)
  void replacesExactlyTheStaleWithControlPlanesFirstAndAlone(
      @ForAll @Size(min = 3, max = 9) List<@IntRange(max = 5) Integer> states) {
    Census census =
        Censuses.of(
            IntStream.range(0, states.size())
                .mapToObj(i -> (i < 3 ? "c" : "w") + i + ":" + STATES.get(states.get(i)))
                .toArray(String[]::new));

    RollPlan plan = RollPlan.of(census, RollOptions.USUAL);

    assertThat(plan.retired())
        .containsExactlyInAnyOrderElementsOf(
            census.members().filter(it -> !it.stale().isEmpty()).map(Member::id).toList())
        .isSortedAccordingTo(Comparator.comparingInt(id -> id.charAt(0)));
    assertThat(plan.waves())
        .filteredOn(wave -> wave.group().startsWith("group-c"))
        .allMatch(wave -> wave.action() == Wave.Action.RETIRE && wave.instances().size() == 1);
  }
}
