package dev.slipway.fleet.place;

import static dev.slipway.fleet.place.Site.named;
import static dev.slipway.fleet.place.Site.withRoom;
import static dev.slipway.fleet.place.Workload.AGGREGATED;
import static dev.slipway.fleet.place.Workload.DYNAMIC;
import static dev.slipway.fleet.place.Workload.EQUAL;
import static dev.slipway.fleet.place.Workload.by;
import static dev.slipway.fleet.place.Workload.spread;
import static dev.slipway.fleet.place.Workload.weights;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpreadTest {
  /** Clusters a and b share a group of every sort; c and d have one each. */
  private static final List<Site> FLEET =
      List.of(in("x", "a", 90), in("x", "b", 80), in("y", "c", 7), in("z", "d", 6));

  private static Site in(String group, String name, int free) {
    return named(name, free).region(group).provider(group).zones(group).label("rack", group);
  }

  @ParameterizedTest
  @ValueSource(strings = {"region", "zone", "provider", "rack"})
  void everySortOfGroupWorksAloneAndBesideAClusterConstraint(String sort) {
    assertThat(new Workload(1, spread(by(sort, 2, 2))).on(FLEET)).isEqualTo("a=1 b=1 c=1");
    assertThat(new Workload(1, spread(by(sort, 2, 2), by("cluster", 2, 2))).on(FLEET))
        .isEqualTo("a=1 c=1");
  }

  @Test
  void noMaxGroupsIsNoLimit() {
    assertThat(new Workload(1, spread("{'minGroups': 2}")).on(FLEET)).isEqualTo("a=1 b=1 c=1 d=1");
  }

  @Test
  void tooFewGroupsAreCounted() {
    assertThat(new Workload(1, EQUAL, spread(by("rack", 4, 0))).on(FLEET))
        .isEqualTo(
            "NoClusterFit: spreadConstraints need 4 values of label rack, but the selected clusters make up 3");
    assertThat(new Workload(4, DYNAMIC, spread(by("cluster", 2, 0))).on(withRoom(9, 0)))
        .isEqualTo(
            "Unschedulable: spreadConstraints need 2 clusters, but the clusters with room make up 1");
    assertThat(new Workload(1, spread(by("region", 1, 1), by("cluster", 3, 0))).on(FLEET))
        .isEqualTo(
            "NoClusterFit: no choice among 4 eligible clusters has exactly 1 region and at least 3 clusters");
  }

  @Test
  void aDividedWorkloadReallyUsesMinGroups() {
    String three = spread(by("region", 3, 0));

    assertThat(new Workload(9, AGGREGATED, three).on(FLEET)).isEqualTo("a=7 c=1 d=1");
    assertThat(new Workload(4, DYNAMIC, three).on(FLEET)).isEqualTo("a=1 b=1 c=1 d=1");
    assertThat(new Workload(5, weights("a=99 c=1 d=1"), three).on(FLEET)).isEqualTo("a=3 c=1 d=1");
    assertThat(new Workload(2, AGGREGATED, three).on(FLEET)).isEqualTo("a=1 c=1");
    assertThat(new Workload(3, DYNAMIC, three).now("a=20 b=20 c=1 d=1").on(FLEET))
        .isEqualTo("a=1 c=1 d=1");
  }

  @Test
  void staticWeightsObeySpread() {
    assertThat(new Workload(5, weights("a=1 b=2 c=3"), spread(by("cluster", 1, 2))).on(FLEET))
        .isEqualTo("b=2 c=3");
  }

  @Test
  void staticWeightsMoveOnlyToHeavierClusters() {
    String one = spread(by("cluster", 1, 1));

    assertThat(new Workload(5, EQUAL, one).now("c=4").on(FLEET)).isEqualTo("c=5");
    assertThat(new Workload(5, weights("b=2 c=1"), one).now("c=4").on(FLEET)).isEqualTo("b=5");
  }

  @Test
  void aWorkloadStaysUntilItOutgrowsItsClusters() {
    Workload workload = new Workload(8, DYNAMIC, spread(by("cluster", 1, 2))).now("c=1 d=1");

    assertThat(workload.on(FLEET)).isEqualTo("c=4 d=4");
    assertThat(workload.scaledTo(98).on(FLEET)).isEqualTo("a=90 c=8");
    assertThat(workload.scaledTo(171).on(FLEET))
        .isEqualTo(
            "Unschedulable: no choice among 4 eligible clusters has 1 to 2 clusters and room for 171 replicas");
  }

  @Test
  void aNewConstraintMovesNoMoreThanItMust() {
    assertThat(
            new Workload(1, spread(by("region", 2, 0), by("cluster", 1, 3)))
                .now("a=1 b=1 d=1")
                .on(FLEET))
        .isEqualTo("a=1 b=1 d=1");
    assertThat(
            new Workload(1, spread(by("region", 2, 0), by("cluster", 1, 2)))
                .now("a=1 b=1")
                .on(FLEET))
        .isEqualTo("a=1 c=1");
  }

  @Test
  void copiesPreferTheRegionWhereMostClustersHoldThem() {
    assertThat(
            new Workload(5, spread(by("region", 1, 1)))
                .on(in("x", "a", 99), in("x", "b", 4), in("y", "c", 5), in("y", "d", 5)))
        .isEqualTo("c=5 d=5");
  }

  @Test
  void aClusterCountsForEachOfItsZones() {
    List<Site> sites = List.of(named("a", 9).zones("x", "y"), named("b", 1).zones("z"));

    assertThat(new Workload(1, spread(by("zone", 3, 0))).on(sites)).isEqualTo("a=1 b=1");
    assertThat(new Workload(1, spread(by("zone", 1, 1))).on(sites)).isEqualTo("b=1");
  }

  @Test
  void aThousandClustersYieldTheOnlyChoiceThatFits() {
    // The roomiest are in pairs; the 20 smallest share two regions.
    List<Site> sites =
        IntStream.range(0, 1000)
            .mapToObj(i -> in("r" + (i < 980 ? i / 2 : 900 + i / 10), "m" + i, i < 980 ? 500 : 2))
            .toList();

    assertThat(
            new Workload(40, DYNAMIC, spread(by("region", 2, 2), by("cluster", 20, 0))).on(sites))
        .isEqualTo(
            IntStream.range(980, 1000)
                .mapToObj(i -> "m" + i + "=2")
                .collect(Collectors.joining(" ")));
    assertThat(new Workload(1, spread(by("region", 1, 250), by("cluster", 600, 0))).on(sites))
        .startsWith("NoClusterFit: a limited search of 1000 eligible clusters found no choice");
  }
}
