package dev.slipway.fleet.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.EvictionTask;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.binding.Moves;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class MovingTest {
  private static final String FAILOVER = "failover: {cluster: {}}";
  private static final String FAILBACK = "failover: {cluster: {failback: {afterSeconds: 120}}}";
  private static final String EQUAL = "placement: {replicaScheduling: {}}";
  private static final String BY_ROOM =
      "placement: {replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}}";
  private static final String ONE = "placement: {spreadConstraints: [{maxGroups: 1}]}";
  private static final String TWO = "placement: {spreadConstraints: [{maxGroups: 2}]}";
  private static final String BACKUP =
      "placement: {clusterAffinities: [{affinityName: first, clusterNames: [a, b]}, {affinityName: backup, clusterNames: [c]}]}";

  @Test
  void nothingMovesUnlessThePolicyOrTheFleetAsks() {
    Stage stage = new Stage("abc", 6, EQUAL).kill("b").after(9999);
    assertThat(stage.placed()).isEqualTo("a=2 b=2 c=2");
    assertThat(stage.settings("clusterFailover: {tolerationSeconds: 60}").placed())
        .isEqualTo("a=3 c=3");
  }

  @Test
  void replicasMoveAfterAMinuteAndTheOldCopyGoesWhenItsMemberIsBack() {
    Stage stage = new Stage("abc", 6, EQUAL, FAILOVER).kill("b").after(59);
    assertThat(stage.placed()).isEqualTo("a=2 b=2 c=2");
    assertThat(stage.nextLook()).contains(Duration.ofSeconds(1));
    assertThat(stage.after(1).running()).isEqualTo("a=3 b=2 c=3");
    assertThat(stage.binding().spec().gracefulEvictionTasks())
        .extracting(EvictionTask::reason)
        .containsExactly("ClusterFailure");
    assertThat(stage.revive("b").after(9999).running()).isEqualTo("a=3 c=3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "key: cluster.karmada.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300 | a=2 b=2 c=2 | a=3 c=3",
        "key: cluster.karmada.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 5 | a=3 c=3 | a=3 c=3",
        "key: cluster.karmada.io/not-ready, operator: Exists | a=2 b=2 c=2 | a=2 b=2 c=2",
        "operator: Exists, effect: NoExecute, tolerationSeconds: 9223372036854775807 | a=2 b=2 c=2 | a=2 b=2 c=2",
        "key: other, operator: Exists | a=3 c=3 | a=3 c=3"
      })
  void aTolerationSetsTheTime(String toleration, String after100, String after300) {
    Stage stage =
        new Stage(
                "abc",
                6,
                FAILOVER,
                "placement: {replicaScheduling: {}, clusterTolerations: [{%s}]}"
                    .formatted(toleration))
            .kill("b");
    assertThat(stage.after(100).placed()).isEqualTo(after100);
    assertThat(stage.after(200).placed()).isEqualTo(after300);
  }

  @Test
  void whatHasNowhereToGoStaysUntilThereIsAPlace() {
    Stage everywhere = new Stage("abc", 2, FAILOVER).kill("b").after(60);
    assertThat(everywhere.placed()).isEqualTo("a=2 b=2 c=2");

    Stage full = new Stage("ab", 6, BY_ROOM, FAILOVER).room("a", 2).kill("b").after(60);
    assertThat(full.placed()).isEqualTo("a=3 b=3");
    assertThat(full.whyItStays()).contains("room for 5 of 6");
    assertThat(full.nextLook()).isPresent();
    assertThat(full.room("a", 3).after(1).placed()).isEqualTo("a=6");
  }

  @Test
  void onlyAsManyCopiesLeaveAsThereArePlacesFor() {
    Stage stage = new Stage("abc", 1, TWO, FAILOVER).kill("a").after(40).kill("b").after(60);
    assertThat(stage.placed()).isEqualTo("b=1 c=1");
  }

  @Test
  void theBackupGroupIsUsedOnceTheFirstIsAllGone() {
    Stage stage = new Stage("abc", 1, BACKUP, FAILBACK).kill("a").after(60);
    assertThat(stage.placed()).isEqualTo("a=1 b=1");
    assertThat(stage.kill("b").after(60).placed()).isEqualTo("c=1");
    assertThat(stage.revive("a").revive("b").after(120).running()).isEqualTo("a=1 b=1");
  }

  @Test
  void aQueuedDeletionIsJudgedByWhatRunsWhenTheMemberReturns() {
    Stage stage = new Stage("abc", 1, ONE, FAILOVER).kill("a").after(60);
    assertThat(stage.running()).isEqualTo("a=1 b=1");
    assertThat(stage.sicken("b").revive("a").after(9999).running()).isEqualTo("a=1 b=1");
    assertThat(stage.heal("b").running()).isEqualTo("b=1");
  }

  @Test
  void soIsOneThatAnEditQueued() {
    Stage stage = new Stage("ab", 1, "placement: {clusterAffinity: {clusterNames: [a]}}").kill("a");
    stage.policy("placement: {clusterAffinity: {clusterNames: [b]}}").after(9999).sicken("b");
    assertThat(stage.revive("a").running()).isEqualTo("a=1 b=1");
    assertThat(stage.heal("b").running()).isEqualTo("b=1");
  }

  @Test
  void aHubThatWasDownOrRestoredCountsTheGraceAnew() {
    Stage stage =
        new Stage("ab", 1, "placement: {clusterAffinity: {clusterNames: [a]}}").sicken("b");
    stage.policy("placement: {clusterAffinity: {clusterNames: [b]}}").after(599).restartHub();
    assertThat(stage.after(599).running()).isEqualTo("a=1 b=1");
    assertThat(stage.after(1).running()).isEqualTo("b=1");
  }

  @Test
  void whenMostVanishAtOnceNothingMovesAndEachGetsTimeToReturn() {
    Stage stage = new Stage("abc", 6, EQUAL, FAILOVER).kill("a").after(8).kill("b").after(9999);
    assertThat(stage.placed()).isEqualTo("a=2 b=2 c=2");
    assertThat(stage.revive("a").after(29).placed()).isEqualTo("a=2 b=2 c=2");
    assertThat(stage.after(1).placed()).isEqualTo("a=3 c=3");
  }

  @Test
  void aTaintOnADoubtedMemberWaitsButADrainDoesNot() {
    Stage stage = new Stage("abc", 1, ONE).kill("ab").taint("a", "by-a-policy").after(9999);
    assertThat(stage.placed()).isEqualTo("a=1");
    assertThat(stage.taint("a", Marks.DRAINED_TAINT).placed()).isEqualTo("c=1");
  }

  @ParameterizedTest
  @CsvSource({"ab, a, b=12", "abcd, ab, c=6 d=6", "abcde, ab, c=4 d=4 e=4"})
  void halfOrFewerAreBelieved(String fleet, String dead, String placed) {
    assertThat(new Stage(fleet, 12, EQUAL, FAILOVER).kill(dead).after(60).placed())
        .isEqualTo(placed);
  }

  @Test
  void membersLongGoneCountOnNeitherSide() {
    Stage stage = new Stage("abcde", 15, EQUAL, FAILOVER).kill("ab").after(9999);
    assertThat(stage.kill("cd").after(9999).placed()).isEqualTo("c=5 d=5 e=5");
  }

  @Test
  void aNoExecuteTaintMovesAnyWorkloadWhichThenKeepsOff() {
    Stage stage =
        new Stage(
            "ab",
            1,
            "placement: {spreadConstraints: [{maxGroups: 1}], clusterTolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 30}]}");
    assertThat(stage.taint("a", "repair").after(29).running()).isEqualTo("a=1");
    assertThat(stage.after(1).running()).isEqualTo("b=1");
    assertThat(stage.taint("b", "other").running()).isEqualTo("b=1");
  }

  @Test
  void directlyStartsNoCopyWhileTheOldMayRun() {
    Stage stage =
        new Stage("ab", 1, ONE, "failover: {cluster: {purgeMode: Directly}}").kill("a").after(9999);
    assertThat(stage.placed()).isEqualTo("b=1");
    assertThat(stage.running()).isEqualTo("a=1");
    assertThat(stage.revive("a").running()).isEqualTo("b=1");
  }

  @Test
  void failbackRestoresTheSharesAndShrinksTheOthersLast() {
    Stage stage =
        new Stage("abc", 9, BY_ROOM, FAILBACK).kill("b").after(60).room("a", 3).revive("b");
    assertThat(stage.after(119).running()).as("the old copy waits for it").isEqualTo("a=5 b=3 c=4");
    assertThat(stage.room("b", 0).sicken("b").after(1).running()).isEqualTo("a=5 b=3 c=4");
    assertThat(stage.heal("b").running()).isEqualTo("a=3 b=3 c=3");
    assertThat(Moves.of(stage.binding())).isEqualTo(Moves.NONE);
  }

  @Test
  void aFailbackNeedsRoomAndKeepsTheHealthyCopyUntilItsOwnWorks() {
    Stage full =
        new Stage("abc", 9, BY_ROOM, FAILBACK).taint("b", Marks.DRAINED_TAINT).room("b", 2);
    assertThat(full.untaint("b", Marks.DRAINED_TAINT).whyItStays()).contains("no room");

    Stage sick = new Stage("ab", 1, ONE, FAILBACK).kill("a").after(60).sicken("a").revive("a");
    assertThat(sick.after(120).placed()).isEqualTo("a=1");
    assertThat(sick.after(9999).running()).isEqualTo("a=1 b=1");
    assertThat(sick.heal("a").running()).isEqualTo("a=1");
  }

  @Test
  void aPolicysTaintDoesNotActOnThePartitionThatItFollows() {
    Stage stage =
        new Stage("abc", 1, ONE).kill("a").taint("a", "down").after(8).kill("b").after(9999);
    assertThat(
            stage
                .revive("b")
                .after(5)
                .revive("a")
                .after(5)
                .untaint("a", "down")
                .after(9999)
                .placed())
        .isEqualTo("a=1");
    assertThat(stage.kill("a").taint("a", "down").after(10).placed()).isEqualTo("b=1");
  }

  @ParameterizedTest
  @ValueSource(strings = {EQUAL, BY_ROOM})
  void aMemberThatIsAwayGainsNothingAndBlocksNoOtherMove(String placement) {
    Stage stage = new Stage("abc", 6, placement).kill("b").taint("a", Marks.DRAINED_TAINT);
    assertThat(stage.running()).isEqualTo("b=2 c=4");
  }

  @Test
  void aJobsCompletionsAreNotDividedAnew() {
    Stage shared = new Stage("ab", 2, EQUAL, FAILOVER).asJob(10).kill("a").after(9999);
    assertThat(shared.placed()).isEqualTo("a=1 b=1");
    assertThat(shared.whyItStays()).contains("completions");
    assertThat(new Stage("ab", 2, ONE, FAILOVER).asJob(10).kill("a").after(60).placed())
        .isEqualTo("b=2");
  }

  @Test
  void theOldCopyOutlivesAReplacementThatLeavesTheFleet() {
    Stage stage =
        new Stage("abc", 8, BY_ROOM).taint("c", Marks.DRAINED_TAINT).room("b", 0).room("a", 0);
    assertThat(stage.running()).isEqualTo("a=4 b=4");
    stage.sicken("c").untaint("c", Marks.DRAINED_TAINT).taint("a", Marks.DRAINED_TAINT);
    assertThat(stage.running()).isEqualTo("a=4 b=4 c=4");
    assertThat(stage.unjoin("c").after(9999).running()).isEqualTo("a=4 b=4");
  }

  @Test
  void suppressDeletionSavesAnyOldCopy() {
    Stage stage = new Stage("ab", 1, ONE, FAILOVER).kill("a").after(60);
    stage.edit(spec -> spec.withObject("/gracefulEvictionTasks/0").put("suppressDeletion", true));
    assertThat(stage.revive("a").after(9999).running()).isEqualTo("a=1 b=1");
  }

  @Test
  void scalingIsNotHeldBackByAHandover() {
    Stage stage =
        new Stage("ab", 4, EQUAL, FAILBACK)
            .taint("b", Marks.DRAINED_TAINT)
            .sicken("b")
            .untaint("b", Marks.DRAINED_TAINT);
    assertThat(stage.running()).isEqualTo("a=4 b=2");
    assertThat(stage.scale(2).running()).isEqualTo("a=1 b=1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "purgeMode: Gracefully | a=1 b=1 | a=1 b=1",
        "purgeMode: Gracefully, gracePeriodSeconds: 20 | a=1 b=1 | b=1",
        "purgeMode: Directly | b=1 | b=1",
        "purgeMode: Never | a=1 b=1 | a=1 b=1"
      })
  void anUnhealthyCopyIsPurgedByItsMode(String mode, String atOnce, String later) {
    Stage stage = new Stage("ab", 1, ONE, application(mode)).sicken("a").sicken("b");
    assertThat(stage.after(29).running()).isEqualTo("a=1");
    assertThat(stage.after(1).running()).isEqualTo(atOnce);
    assertThat(stage.after(300).running()).as("it does not go round").isEqualTo(later);
  }

  @Test
  void neverKeepsTheOldCopyUntilSomeoneLetsItGo() {
    Stage stage = new Stage("ab", 1, ONE, application("purgeMode: Never")).sicken("a").after(9999);
    assertThat(stage.running()).isEqualTo("a=1 b=1");
    stage.edit(spec -> spec.withObject("/gracefulEvictionTasks/0").put("suppressDeletion", false));
    assertThat(stage.running()).isEqualTo("b=1");
  }

  @Test
  void replicasAreNotPiledOnAClusterWhereTheyFailToo() {
    Stage stage =
        new Stage("ab", 4, EQUAL, application("purgeMode: Directly"))
            .sicken("a")
            .after(5)
            .sicken("b");
    assertThat(stage.after(25).after(9999).running()).isEqualTo("a=2 b=2");
  }

  @Test
  void replicasWithNoNodeMoveAndAreNotSentBack() {
    Stage stage = new Stage("ab", 8, BY_ROOM).strand("a", 3);
    assertThat(stage.after(299).placed()).isEqualTo("a=4 b=4");
    assertThat(stage.after(1).running()).isEqualTo("a=1 b=7");
    assertThat(stage.scale(10).running()).isEqualTo("a=1 b=9");
    assertThat(new Stage("ab", 8, EQUAL).strand("a", 3).after(300).placed()).isEqualTo("a=4 b=4");
    assertThat(
            new Stage("ab", 8, BY_ROOM)
                .settings("unschedulableSeconds: 0")
                .strand("a", 3)
                .after(300)
                .placed())
        .isEqualTo("a=4 b=4");
  }

  @Test
  void theStoredRecordOfMovesStillReads() {
    ObjectNode binding = Json.object();
    binding
        .withObject("/metadata/annotations")
        .put(
            Moves.ANNOTATION,
            """
        {"version":1,"home":[{"name":"a","replicas":2}],"homeAffinity":"first",
         "avoided":[{"cluster":"b","full":true,"untilEpochSecond":7}],
         "handover":{"from":[{"name":"c","replicas":3}],"to":["a"]},"claimsOn":["d"]}""");
    assertThat(Moves.of(Binding.of(new KubeObject(binding))))
        .isEqualTo(
            new Moves(
                1,
                List.of(new Target("a", 2)),
                "first",
                List.of(new Moves.Avoided("b", true, 7)),
                new Moves.Handover(List.of(new Target("c", 3)), List.of("a")),
                List.of("d")));
  }

  @Provide
  Arbitrary<String> placements() {
    return Arbitraries.of(EQUAL, BY_ROOM, ONE, TWO, BACKUP, "placement: {}");
  }

  @Provide
  Arbitrary<List<Tuple.Tuple2<String, String>>> faults() {
    return Combinators.combine(
            Arbitraries.of(
                "kill", "kill", "revive", "drain", "uncordon", "wait", "wait", "sicken", "heal"),
            Arbitraries.of("a", "b", "c", "d"))
        .as(Tuple::of)
        .list()
        .ofMaxSize(14);
  }

  @Property(seed = "6", tries = 150)
  void noRunOfFailuresLosesReplicasAndRecoveryBringsThemHome(
      @ForAll("placements") String placement,
      @ForAll("faults") List<Tuple.Tuple2<String, String>> faults) {
    Stage stage = new Stage("abcd", 12, placement, FAILBACK);
    String home = stage.placed();
    boolean everSick = faults.stream().anyMatch(fault -> fault.get1().equals("sicken"));
    for (Tuple.Tuple2<String, String> fault : faults) {
      String name = fault.get2();
      switch (fault.get1()) {
        case "kill" -> stage.kill(name);
        case "revive" -> stage.revive(name);
        case "drain" -> stage.untaint(name, Marks.DRAINED_TAINT).taint(name, Marks.DRAINED_TAINT);
        case "uncordon" -> stage.untaint(name, Marks.DRAINED_TAINT);
        case "sicken" -> stage.sicken(name);
        case "heal" -> stage.heal(name);
        default -> stage.after(70);
      }
      int total = stage.binding().spec().clusters().stream().mapToInt(Target::replicas).sum();
      assertThat(total)
          .isEqualTo(
              placement.contains("replicaScheduling")
                  ? 12
                  : 12 * stage.binding().spec().clusters().size())
          .isPositive();
    }
    // Only a copy that is known not to work may go before a healthy one runs.
    assertThat(stage.unreplaced())
        .allMatch(name -> everSick && faults.contains(Tuple.of("sicken", name)));
    Stream.of("a", "b", "c", "d")
        .forEach(name -> stage.heal(name).untaint(name, Marks.DRAINED_TAINT).revive(name));
    assertThat(stage.after(120).running()).isEqualTo(home);
    assertThat(stage.binding().spec().gracefulEvictionTasks()).isEmpty();
  }

  private static String application(String mode) {
    return "failover: {application: {decisionConditions: {tolerationSeconds: 30}, %s}}"
        .formatted(mode);
  }
}
