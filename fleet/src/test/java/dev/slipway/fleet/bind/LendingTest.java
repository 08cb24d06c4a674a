package dev.slipway.fleet.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.binding.Loan;
import dev.slipway.fleet.binding.Moves;
import dev.slipway.fleet.failover.Maintenance;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** Replicas leave a cluster for its maintenance, and return. */
class LendingTest {
  private static final String EQUAL = "placement: {replicaScheduling: {}}";
  private static final String WEIGHTED =
      "placement: {replicaScheduling: {weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [a]}, weight: 3}, {targetCluster: {clusterNames: [b, c, d]}, weight: 1}]}}}";
  private static final String BY_ROOM =
      "placement: {replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}}";
  private static final String PACKED =
      "placement: {replicaScheduling: {replicaDivisionPreference: Aggregated}}";
  private static final String TWO =
      "placement: {replicaScheduling: {}, spreadConstraints: [{minGroups: 2, maxGroups: 2}]}";
  private static final String BACKUP =
      "placement: {replicaScheduling: {}, clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: backup, clusterNames: [b, c]}]}";
  private static final Taint CORDON = new Taint(Marks.CORDON_TAINT, "", Taint.NO_SCHEDULE, "");

  private static Stage begin(Stage stage, String names) {
    for (Maintenance phase : Maintenance.values()) {
      Stream.of(names.split("")).forEach(name -> stage.taint(name, phase.taint()));
    }
    return stage;
  }

  private static Stage end(Stage stage, String name) {
    return stage.untaint(name, Marks.MAINTENANCE_TAINT);
  }

  @Provide
  Arbitrary<String> placements() {
    return Arbitraries.of(EQUAL, WEIGHTED, BY_ROOM, PACKED, TWO, BACKUP);
  }

  @Property(tries = 30, seed = "11")
  void afterAnyStagesTheSharesAreWhatTheyWere(
      @ForAll("placements") String placement,
      @ForAll @IntRange(min = 2, max = 30) int replicas,
      @ForAll long seed) {
    Random random = new Random(seed);
    Stage stage = new Stage("abcd", replicas, placement);
    String before = stage.placed();
    List<String> order = new ArrayList<>(List.of("a", "b", "c", "d"));
    Collections.shuffle(order, random);
    for (List<String> together :
        order.stream().gather(Gatherers.windowFixed(1 + random.nextInt(3))).toList()) {
      order.forEach(name -> stage.room(name, 30 + random.nextInt(60)));
      begin(stage, String.join("", together));
      if (stage.whyItStays().isEmpty()) {
        together.forEach(name -> assertThat(stage.running()).doesNotContain(name + "="));
      }
      stage.restartHub();
      together.forEach(name -> end(stage, name));
      assertThat(stage.running()).isEqualTo(before);
      assertThat(Moves.of(stage.binding())).isEqualTo(Moves.NONE);
    }
    assertThat(stage.unreplaced()).isEmpty();
  }

  @Test
  void eachSideKeepsItsReplicasUntilTheOtherIsHealthy() {
    Stage stage = begin(new Stage("ab", 4, EQUAL).sicken("b"), "a");
    assertThat(stage.running()).isEqualTo("a=2 b=4");
    assertThat(stage.heal("b").running()).isEqualTo("b=4");
    assertThat(end(stage.sicken("a"), "a").running()).isEqualTo("a=2 b=4");
    assertThat(stage.heal("a").running()).isEqualTo("a=2 b=2");
  }

  @Test
  void aSecondReturnWaitsUntilTheFirstIsHealthy() {
    Stage stage = begin(new Stage("abc", 6, EQUAL), "ab").sicken("a");
    assertThat(end(end(stage, "a"), "b").running()).isEqualTo("a=3 c=6");
    assertThat(stage.heal("a").running()).isEqualTo("a=2 b=2 c=2");
  }

  @Test
  void sharesThatTheWeightsWouldNotGiveComeBackToo() {
    Stage stage = new Stage("abc", 6, EQUAL).taint("c", "out").untaint("c", "out").policy(EQUAL);
    assertThat(stage.placed()).isEqualTo("a=3 b=3");
    assertThat(begin(stage, "a").running()).isEqualTo("b=3 c=3");
    assertThat(end(stage, "a").running()).isEqualTo("a=3 b=3");
  }

  @Test
  void scalingAndEditsMeanwhileAreKept() {
    assertThat(end(begin(new Stage("ab", 4, EQUAL), "a").scale(8), "a").running())
        .isEqualTo("a=4 b=4");
    assertThat(end(begin(new Stage("ab", 4, EQUAL), "a").policy(WEIGHTED), "a").running())
        .isEqualTo("a=3 b=1");
    Stage narrowed =
        begin(new Stage("ab", 4, EQUAL), "a")
            .policy("placement: {replicaScheduling: {}, clusterAffinity: {clusterNames: [b]}}");
    assertThat(end(narrowed, "a").running()).isEqualTo("b=4");
    assertThat(Moves.of(narrowed.binding())).isEqualTo(Moves.NONE);
    assertThat(Moves.of(begin(new Stage("ab", 4, EQUAL), "a").unjoin("a").binding()))
        .isEqualTo(Moves.NONE);
  }

  @Test
  void anOlderCordonLetsThemBackAndANewerOneDoesNot() {
    assertThat(end(begin(new Stage("ab", 4, EQUAL).taint("a", CORDON), "a"), "a").running())
        .isEqualTo("a=2 b=2");
    Stage stage = end(begin(new Stage("ab", 4, EQUAL), "a").taint("a", CORDON), "a");
    assertThat(stage.running()).isEqualTo("b=4");
    assertThat(stage.whyItStays()).isEqualTo("a taint keeps it off a");
    assertThat(stage.untaint("a", CORDON.key()).running()).isEqualTo("a=2 b=2");
  }

  @Test
  void whatADrainOrAFailureMovedStaysAway() {
    Stage drained =
        new Stage("abc", 6, EQUAL)
            .taint("c", Marks.DRAINED_TAINT)
            .untaint("c", Marks.DRAINED_TAINT);
    assertThat(end(begin(drained, "c"), "c").running()).isEqualTo("a=3 b=3");
  }

  @Test
  void aFailureMeanwhileEndsWithAllAtHome() {
    Stage stage =
        new Stage("abc", 6, BY_ROOM, "failover: {cluster: {failback: {afterSeconds: 10}}}");
    assertThat(begin(stage, "a").kill("b").after(60).placed()).isEqualTo("c=6");
    assertThat(end(stage, "a").placed()).startsWith("a=").doesNotContain("b=");
    assertThat(stage.revive("b").after(10).running()).isEqualTo("a=2 b=2 c=2");
  }

  @Test
  void theyWaitForRoomAndForAReadyMember() {
    Stage stage = end(begin(new Stage("ab", 4, BY_ROOM), "a").kill("a").room("a", 1), "a");
    assertThat(stage.revive("a").whyItStays()).isEqualTo("there is no room for it on a");
    assertThat(stage.room("a", 2).after(15).running()).isEqualTo("a=2 b=2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "placement: {spreadConstraints: [{maxGroups: 1}]}",
        "placement: {replicaScheduling: {}, clusterAffinity: {clusterNames: [a]}}",
        "placement: {replicaScheduling: {}, clusterTolerations: [{key: slipway.dev/drained, operator: Exists}]}",
        "placement: {replicaScheduling: {}, clusterTolerations: [{key: slipway.dev/maintenance, operator: Exists}]}",
        "placement: {replicaScheduling: {}, workloadAffinity: {affinity: {groupByLabelKey: app}}}",
        EQUAL + ", failover: {cluster: {purgeMode: Directly}}",
        EQUAL + ", suspension: {dispatchingOnClusters: {clusterNames: [b]}}"
      })
  void somePoliciesKeepAWorkloadWhereItIs(String policy) {
    Stage stage = new Stage("ab", 4, policy);
    String before = stage.placed();
    assertThat(before).contains("a=");
    assertThat(begin(stage, "a").placed()).isEqualTo(before);
  }

  @Test
  void dataAndJobsStay() {
    Stage claiming =
        new Stage("ab", 4, EQUAL)
            .withSpec(
                "template: {spec: {volumes: [{name: d, persistentVolumeClaim: {claimName: d}}]}}");
    assertThat(begin(claiming, "a").placed()).isEqualTo("a=2 b=2");
    assertThat(begin(new Stage("ab", 4, BACKUP).asJob(8), "a").placed()).isEqualTo("a=4");
  }

  @Test
  void theStoredRecordOfALoanStillReads() {
    ObjectNode binding = Json.object();
    binding
        .withObject("/metadata/annotations")
        .put(
            Moves.ANNOTATION,
            """
        {"version":1,"loan":{"before":[{"name":"a","replicas":2},{"name":"b","replicas":1}],"affinity":"first",
         "placement":"0123456789abcdef","lenders":["a"],"cordoned":["b"]}}""");
    assertThat(Moves.of(Binding.of(new KubeObject(binding))).loan())
        .isEqualTo(
            new Loan(
                List.of(new Target("a", 2), new Target("b", 1)),
                "first",
                "0123456789abcdef",
                List.of("a"),
                List.of("b")));
  }
}
