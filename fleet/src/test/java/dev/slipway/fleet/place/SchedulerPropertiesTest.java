package dev.slipway.fleet.place;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.ClusterAffinity;
import dev.slipway.fleet.api.policy.Placement.SpreadConstraint;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.kube.object.Condition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;

@PropertyDefaults(tries = 600)
class SchedulerPropertiesTest {
  @Provide
  Arbitrary<Scenario> any() {
    return Arbitraries.randomValue(
        random -> Scenario.of(random, Scenario.anyStrategy(random), 3, true));
  }

  @Provide
  Arbitrary<Scenario> weighted() {
    return Arbitraries.randomValue(
        random -> Scenario.of(random, Scenario.staticWeights(random), 0, false));
  }

  @Provide
  Arbitrary<Scenario> duplicated() {
    return Arbitraries.randomValue(random -> Scenario.of(random, Workload.DUPLICATED, 4, false));
  }

  private static Decision.Placed placed(Scenario scenario) {
    Optional<Decision.Placed> placed = scenario.placed();
    Assume.that(placed.isPresent());
    return placed.orElseThrow();
  }

  @Property(seed = "1")
  void replicasAreConserved(@ForAll("any") Scenario scenario) {
    Request request = scenario.workload().request();
    List<Integer> shares = placed(scenario).targets().stream().map(Target::replicas).toList();

    assertThat(shares).isNotEmpty();
    if (Scheduler.divides(request) && request.total() > 0) {
      assertThat(shares).allMatch(share -> share > 0);
      assertThat(shares.stream().mapToInt(share -> share).sum()).isEqualTo(request.total());
    } else {
      assertThat(shares).containsOnly(request.total());
    }
  }

  @Property(seed = "1")
  void placingAgainChangesNothing(@ForAll("any") Scenario scenario) {
    Decision.Placed first = placed(scenario);
    scenario.workload().after(first);

    assertThat(scenario.placed().map(Decision.Placed::targets)).contains(first.targets());
  }

  @Property(seed = "1")
  void theOrderOfClustersDoesNotMatter(@ForAll("any") Scenario scenario, @ForAll Random random) {
    List<Site> shuffled = new ArrayList<>(scenario.sites());
    Collections.shuffle(shuffled, random);

    assertThat(scenario.workload().decide(shuffled))
        .isEqualTo(scenario.workload().decide(scenario.sites()));
  }

  @Property(seed = "1", tries = 300)
  void scalingUpNeverShrinksAStaticShare(@ForAll("weighted") Scenario scenario) {
    Decision.Placed before = placed(scenario);
    for (int more = 0; more < 10; more++) {
      Workload workload = scenario.workload().after(before);
      workload.scaledTo(workload.request().total() + 1);
      Decision.Placed after = scenario.placed().orElseThrow();
      assertThat(before.targets())
          .allMatch(old -> shareOf(old.name(), after.targets()) >= old.replicas());
      before = after;
    }
  }

  @Property(seed = "1")
  void targetsPassTheFilterAndFit(@ForAll("any") Scenario scenario) {
    Request request = scenario.workload().request();
    List<Target> targets = placed(scenario).targets();
    ClusterAffinity affinity = request.placement().clusterAffinity();

    for (Cluster cluster : among(scenario, targets)) {
      assertThat(admits(request, cluster)).isTrue();
      assertThat(affinity == null || affinity.matches(cluster)).isTrue();
      if (Strategy.of(request).needsRoom()) {
        int added = shareOf(cluster.name(), targets) - shareOf(cluster.name(), request.current());
        assertThat(Capacity.free(cluster, Map.of())).isGreaterThanOrEqualTo(added);
      }
    }
  }

  @Property(seed = "1")
  void targetsKeepWithinTheSpread(@ForAll("any") Scenario scenario) {
    Request request = scenario.workload().request();
    int reachable = Scheduler.divides(request) ? request.total() : Integer.MAX_VALUE;

    assertThat(spreadHolds(request, among(scenario, placed(scenario).targets()), reachable))
        .isTrue();
  }

  @Property(seed = "1")
  void aChoiceIsFoundWheneverThereIsOne(@ForAll("duplicated") Scenario scenario) {
    Request request = scenario.workload().request();
    ClusterAffinity affinity = requireNonNull(request.placement().clusterAffinity());
    List<Cluster> eligible =
        scenario.clusters().stream()
            .filter(c -> affinity.matches(c) && admits(request, c))
            .toList();
    boolean possible =
        IntStream.range(1, 1 << eligible.size())
            .mapToObj(
                subset ->
                    IntStream.range(0, eligible.size())
                        .filter(i -> (subset >> i & 1) == 1)
                        .mapToObj(eligible::get)
                        .toList())
            .anyMatch(subset -> spreadHolds(request, subset, Integer.MAX_VALUE));

    assertThat(scenario.placed().isPresent()).isEqualTo(possible);
  }

  @Property(seed = "1")
  void everyClusterGetsAVerdictThatAgreesWithTheTargets(@ForAll("any") Scenario scenario) {
    List<Verdict> verdicts = scenario.workload().decide(scenario.sites()).verdicts();
    List<Target> targets = scenario.placed().map(Decision.Placed::targets).orElse(List.of());

    assertThat(verdicts.stream().map(Verdict::cluster).toList())
        .isEqualTo(scenario.clusters().stream().map(Cluster::name).toList());
    assertThat(verdicts.stream().filter(Verdict::taken).map(Verdict::cluster).toList())
        .isEqualTo(targets.stream().map(Target::name).toList());
  }

  private static boolean admits(Request request, Cluster cluster) {
    boolean here = request.current().stream().anyMatch(each -> each.name().equals(cluster.name()));
    boolean apiIsUnknown = cluster.status().conditions().stream().noneMatch(Condition::holds);
    return !cluster.object().terminating()
        && !request.barred().contains(cluster.name())
        && (here || cluster.spec().taints().isEmpty())
        && (cluster.serves(request.kind()) || (here && apiIsUnknown))
        && request.placement().spreadConstraints().stream()
            .noneMatch(constraint -> groups(constraint, cluster).isEmpty());
  }

  private static boolean spreadHolds(Request request, List<Cluster> used, int reachable) {
    return request.placement().spreadConstraints().stream()
        .allMatch(
            each -> {
              long count = used.stream().flatMap(c -> groups(each, c).stream()).distinct().count();
              return count >= Math.min(each.minGroups(), reachable)
                  && (each.maxGroups() == 0 || count <= each.maxGroups());
            });
  }

  private static List<String> groups(SpreadConstraint constraint, Cluster cluster) {
    return constraint.spreadByLabel().isEmpty()
        ? cluster.field(constraint.spreadByField())
        : List.of(cluster.object().label(constraint.spreadByLabel()));
  }

  private static List<Cluster> among(Scenario scenario, List<Target> targets) {
    List<String> names = targets.stream().map(Target::name).toList();
    return scenario.clusters().stream().filter(each -> names.contains(each.name())).toList();
  }

  private static int shareOf(String cluster, List<Target> targets) {
    return targets.stream().filter(t -> t.name().equals(cluster)).mapToInt(Target::replicas).sum();
  }
}
