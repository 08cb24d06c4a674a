package dev.slipway.fleet.place;

import dev.slipway.fleet.api.cluster.Cluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A random small fleet, and a workload that may use any feature of placement. */
record Scenario(Workload workload, List<Site> sites) {
  private static final List<String> SORTS =
      List.of("cluster", "region", "zone", "provider", "rack");

  static Scenario of(Random random, String strategy, int mostConstraints, boolean withGroups) {
    List<Site> sites =
        IntStream.range(0, 1 + random.nextInt(8)).mapToObj(i -> site(random, i)).toList();
    List<String> sorts = new ArrayList<>(SORTS);
    Collections.shuffle(sorts, random);
    String[] constraints =
        sorts.stream()
            .limit(random.nextInt(mostConstraints + 1))
            .map(sort -> constraint(random, sort))
            .toArray(String[]::new);
    Workload workload =
        new Workload(
                random.nextInt(random.nextBoolean() ? 5 : 30),
                strategy,
                Workload.spread(constraints),
                affinity(random, withGroups))
            .uid("uid-" + random.nextInt(10))
            .now(random.nextBoolean() ? "" : numbers(random, 0))
            .barredFrom(Site.nameOf(random.nextInt(20)));
    return new Scenario(random.nextInt(6) == 0 ? workload.afresh() : workload, sites);
  }

  static String anyStrategy(Random random) {
    return switch (random.nextInt(4)) {
      case 0 -> Workload.DUPLICATED;
      case 1 -> Workload.DYNAMIC;
      case 2 -> Workload.AGGREGATED;
      default -> staticWeights(random);
    };
  }

  static String staticWeights(Random random) {
    return random.nextInt(3) == 0 ? Workload.EQUAL : Workload.weights(numbers(random, 1));
  }

  List<Cluster> clusters() {
    return sites.stream().map(Site::cluster).toList();
  }

  Optional<Decision.Placed> placed() {
    return workload.decide(sites) instanceof Decision.Placed placed
        ? Optional.of(placed)
        : Optional.empty();
  }

  private static String constraint(Random random, String sort) {
    int min = random.nextInt(4);
    return Workload.by(sort, min, random.nextInt(3) == 0 ? 0 : min + random.nextInt(2));
  }

  private static String affinity(Random random, boolean withGroups) {
    if (!withGroups || random.nextBoolean()) {
      return "'clusterAffinity': {'exclude': ['%s']}".formatted(Site.nameOf(random.nextInt(12)));
    }
    return """
    'clusterAffinities': [{'affinityName': 'first', 'clusterNames': ['a', 'b'],
        'overflowAffinities': [{'clusterNames': ['c', 'd']}, {'clusterNames': ['e']}]},
      {'affinityName': 'second', 'exclude': ['a']}]
    """;
  }

  private static String numbers(Random random, int least) {
    return IntStream.range(0, 8)
        .filter(_ -> random.nextInt(3) > 0)
        .mapToObj(i -> Site.nameOf(i) + "=" + random.nextInt(least, 6))
        .collect(Collectors.joining(" "));
  }

  private static Site site(Random random, int index) {
    Site site =
        Site.named(Site.nameOf(index), random.nextInt(15))
            .region("r" + random.nextInt(4))
            .provider("p" + random.nextInt(3))
            .zones("z" + random.nextInt(5))
            .label("rack", "k" + random.nextInt(4));
    return switch (random.nextInt(20)) {
      case 0, 1, 2 -> site.tainted("NoSchedule");
      case 3 -> site.terminating();
      case 4 -> site.withoutApi(random.nextBoolean());
      case 5 -> site.region("");
      case 6 -> site.zones("z0", "z1");
      default -> site;
    };
  }
}
