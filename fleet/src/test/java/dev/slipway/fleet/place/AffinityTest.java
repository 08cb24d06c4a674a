package dev.slipway.fleet.place;

import static dev.slipway.fleet.place.Site.named;
import static dev.slipway.fleet.place.Site.withRoom;
import static dev.slipway.fleet.place.Workload.AGGREGATED;
import static dev.slipway.fleet.place.Workload.DYNAMIC;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AffinityTest {
  static final String A_THEN_OVERFLOW =
      """
      'clusterAffinities': [{'affinityName': 'own', 'clusterNames': ['a'], 'overflowAffinities': [
        {'affinityName': 'near', 'clusterNames': ['b']}, {'affinityName': 'rest'}]}]
      """;
  private static final String A_OR_B =
      """
      'clusterAffinities': [{'affinityName': 'main', 'clusterNames': ['a']},
        {'affinityName': 'spare', 'clusterNames': ['b']}]
      """;

  @Test
  void theFirstGroupThatFitsWins() {
    Workload workload = new Workload(3, DYNAMIC, A_OR_B);

    assertThat(workload.on(withRoom(3, 9))).isEqualTo("a=3");
    assertThat(workload.decide(withRoom(2, 9)))
        .isInstanceOfSatisfying(
            Decision.Placed.class, placed -> assertThat(placed.affinityName()).isEqualTo("spare"));
    assertThat(workload.verdicts(withRoom(2, 9, 9)))
        .containsExactly(
            "-a: in group main, it is eligible with room for 2, but there is room for 2 of 3 replicas on 1 eligible cluster",
            "+b: in group spare, it gets 3 of 3 replicas, with room for 9",
            "-c: in group spare, it is not in clusterNames");
  }

  @Test
  void aWorkloadReturnsToAnEarlierGroupOnlyAfresh() {
    Workload workload = new Workload(3, A_OR_B).now("b=3").inGroup("spare");

    assertThat(workload.on(withRoom(9, 9))).isEqualTo("b=3");
    assertThat(workload.verdicts(withRoom(9, 9)).getFirst()).contains("does not return");
    assertThat(workload.afresh().on(withRoom(9, 9))).isEqualTo("a=3");
  }

  @Test
  void aGroupThatIsGoneRestartsAtTheFirst() {
    assertThat(new Workload(3, A_OR_B).inGroup("old").on(withRoom(9, 9))).isEqualTo("a=3");
  }

  @Test
  void aFailureNamesEveryGroup() {
    assertThat(new Workload(3, DYNAMIC, A_OR_B).on(named("a", 1)))
        .isEqualTo(
            "Unschedulable: in group main, there is room for 1 of 3 replicas on 1 eligible cluster;"
                + " in group spare, 0 of 1 cluster fit (a: it is not in clusterNames)");
  }

  @ParameterizedTest
  @ValueSource(strings = {DYNAMIC, AGGREGATED})
  void tiersFillInOrderAndEmptyFromTheLast(String strategy) {
    Workload workload = new Workload(4, strategy, A_THEN_OVERFLOW);

    assertThat(workload.on(withRoom(5, 3, 99))).isEqualTo("a=4");
    assertThat(workload.scaledTo(10).on(withRoom(5, 3, 99))).isEqualTo("a=5 b=3 c=2");
    assertThat(workload.now("a=5 b=3 c=2").scaledTo(6).on(withRoom(0, 0, 97))).isEqualTo("a=5 b=1");
    assertThat(workload.scaledTo(12).on(withRoom(1, 0, 97))).isEqualTo("a=6 b=3 c=3");
  }

  @Test
  void overflowIsOnlyForReplicasThatNeedRoom() {
    assertThat(new Workload(4, A_THEN_OVERFLOW).on(withRoom(0, 9))).isEqualTo("a=4");
    assertThat(new Workload(0, DYNAMIC, A_THEN_OVERFLOW).on(withRoom(9, 9))).isEqualTo("a=0");
  }
}
