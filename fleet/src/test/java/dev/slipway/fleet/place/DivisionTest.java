package dev.slipway.fleet.place;

import static dev.slipway.fleet.place.Site.withRoom;
import static dev.slipway.fleet.place.Workload.AGGREGATED;
import static dev.slipway.fleet.place.Workload.DUPLICATED;
import static dev.slipway.fleet.place.Workload.DYNAMIC;
import static dev.slipway.fleet.place.Workload.EQUAL;
import static dev.slipway.fleet.place.Workload.weights;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DivisionTest {
  @Test
  void onlyKindsWithReplicasAreDivided() {
    assertThat(Scheduler.divides(new Workload(1, EQUAL).request())).isTrue();
    assertThat(Scheduler.divides(new Workload(1, DUPLICATED).request())).isFalse();
    assertThat(Scheduler.divides(new Workload(1).request())).isFalse();
    Workload config = new Workload(1, weights("a=1")).withoutReplicas();
    assertThat(Scheduler.divides(config.request())).isFalse();
    assertThat(config.on(withRoom(0, 0))).isEqualTo("a=0 b=0");
  }

  @ParameterizedTest
  @ValueSource(strings = {EQUAL, DYNAMIC, AGGREGATED})
  void scalingToZeroKeepsTheObject(String strategy) {
    Workload workload = new Workload(0, strategy);

    assertThat(workload.on(withRoom(0, 0))).isEqualTo("a=0 b=0");
    assertThat(workload.now("a=2 b=1").on(withRoom(0, 0, 9))).isEqualTo("a=0 b=0");
    assertThat(workload.barredFrom("a").on(withRoom(0, 0, 9))).isEqualTo("b=0");
    assertThat(workload.now("b=0").scaledTo(2).on(withRoom(9, 9))).isEqualTo("b=2");
  }

  @Test
  void aggregatedScalesUpFromZeroWhereTheObjectIs() {
    assertThat(new Workload(2, AGGREGATED).now("b=0").on(withRoom(9, 5))).isEqualTo("b=2");
  }

  @Test
  void weightsThatMatchNothingAreEqual() {
    assertThat(new Workload(4, weights("z=9")).on(withRoom(0, 0))).isEqualTo("a=2 b=2");
  }

  @Test
  void afreshRedividesByAllTheRoomThatTheWorkloadCouldHave() {
    Workload workload = new Workload(6, DYNAMIC).now("a=6");

    assertThat(workload.on(withRoom(0, 12))).isEqualTo("a=6");
    assertThat(workload.afresh().on(withRoom(0, 12))).isEqualTo("a=2 b=4");
  }

  @Test
  void theLargestCountsDivideExactly() {
    int most = Integer.MAX_VALUE;
    String heaviest =
        "'replicaScheduling': {'weightPreference': {'staticWeightList': [{'targetCluster': {}, 'weight': %d}]}}"
            .formatted(Long.MAX_VALUE);

    assertThat(new Workload(most, heaviest).on(withRoom(0, 0)))
        .isEqualTo("a=1073741824 b=1073741823");
    assertThat(new Workload(most, DYNAMIC).now("a=1").on(withRoom(most, most)))
        .isEqualTo("a=1073741824 b=1073741823");
  }

  @Property(seed = "1", tries = 300)
  void websterGivesWhatOneTurnAReplicaGives(@ForAll long seed) {
    Random random = new Random(seed);
    int[] weights = random.ints(1 + random.nextInt(6), 1, 12).toArray();
    int replicas = 1 + random.nextInt(200);
    int[] held = new int[weights.length];
    for (int turn = 0; turn < replicas; turn++) {
      held[
          IntStream.range(0, held.length)
              .boxed()
              .min(
                  Comparator.comparingDouble((Integer i) -> -weights[i] / (2.0 * held[i] + 1))
                      .thenComparingInt(i -> held[i]))
              .orElseThrow()]++;
    }

    assertThat(new Workload(replicas, weights(written(weights))).on(withRoom(weights)))
        .isEqualTo(written(held));
  }

  private static String written(int[] numbers) {
    return IntStream.range(0, numbers.length)
        .filter(i -> numbers[i] > 0)
        .mapToObj(i -> Site.nameOf(i) + "=" + numbers[i])
        .collect(Collectors.joining(" "));
  }
}
