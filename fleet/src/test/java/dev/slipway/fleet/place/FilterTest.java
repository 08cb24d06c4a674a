package dev.slipway.fleet.place;

import static dev.slipway.fleet.place.Site.named;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class FilterTest {
  @Test
  void everyStepSaysWhyItDropsACluster() {
    Workload workload =
        new Workload(
                1,
                "'clusterAffinity': {'exclude': ['a']}",
                Workload.spread(Workload.by("region", 1, 1)),
                Workload.weights("h=5 i=2 j=1"))
            .barredFrom("c");

    assertThat(
            workload.verdicts(
                List.of(
                    named("a", 1),
                    named("b", 1).terminating(),
                    named("c", 1),
                    named("d", 1).tainted("NoSchedule"),
                    named("e", 1).withoutApi(true),
                    named("f", 1),
                    named("g", 1).region("east"),
                    named("h", 1).region("east"),
                    named("i", 1).region("west"),
                    named("j", 1).region("east"))))
        .containsExactly(
            "-a: it is named in exclude",
            "-b: it is being deleted",
            "-c: the workload is being evicted from it",
            "-d: its taint repair:NoSchedule is not tolerated",
            "-e: it does not serve apps/v1 Deployment",
            "-f: it has no region to spread by",
            "-g: staticWeightList gives it no weight",
            "+h: it gets 1 of 1 replica, with weight 5",
            "-i: spreadConstraints allow 1 region, and others were chosen",
            "-j: with weight 1, its share of 1 replica rounds to 0");
  }

  @Test
  void aTaintKeepsOnlyNewcomersAway() {
    List<Site> sites =
        List.of(
            named("a", 1).tainted("NoSchedule"),
            named("b", 1).tainted("NoExecute"),
            named("c", 1).tainted("PreferNoSchedule"));
    String tolerant =
        "'clusterTolerations': [{'key': 'repair', 'operator': 'Exists', 'effect': 'NoSchedule'}]";

    assertThat(new Workload(1).on(sites)).isEqualTo("c=1");
    assertThat(new Workload(1, tolerant).on(sites)).isEqualTo("a=1 c=1");
    assertThat(new Workload(1).now("b=1").on(sites)).isEqualTo("b=1 c=1");
  }

  @Test
  void aPartialListOfApisDropsNoClusterThatIsInUse() {
    List<Site> sites =
        List.of(
            named("a", 1).withoutApi(false),
            named("b", 1).withoutApi(true),
            named("c", 1).withoutApi(false));

    assertThat(new Workload(1).now("a=1 b=1").on(sites)).isEqualTo("a=1");
  }

  @Test
  void aClusterThatGainsTheApiGetsTheObject() {
    assertThat(new Workload(1).now("a=1").on(Site.withRoom(0, 0))).isEqualTo("a=1 b=1");
  }

  @Test
  void noFitCountsTheCauses() {
    List<Site> sites = Site.withRoom(1, 1, 1, 1, 1, 1);
    sites.forEach(site -> site.tainted("NoSchedule"));

    assertThat(new Workload(1).barredFrom("f").on(sites))
        .isEqualTo(
            "NoClusterFit: 0 of 6 clusters fit (a, b, c and 2 more: its taint repair:NoSchedule is"
                + " not tolerated; f: the workload is being evicted from it)");
    assertThat(new Workload(1).on()).isEqualTo("NoClusterFit: the fleet has no clusters");
  }
}
