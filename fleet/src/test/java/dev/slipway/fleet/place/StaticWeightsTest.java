package dev.slipway.fleet.place;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.common.LabelSelector;
import dev.slipway.fleet.api.policy.ClusterAffinity;
import dev.slipway.fleet.api.policy.ClusterChoice;
import dev.slipway.fleet.api.policy.ReplicaScheduling.StaticWeight;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StaticWeightsTest {
  private final Random random = new Random(1);
  private final List<Cluster> clusters =
      IntStream.range(0, 6)
          .mapToObj(i -> Site.named(Site.nameOf(i), 1).label("rack", "k" + i % 2).cluster())
          .toList();

  @Test
  void aClusterHasTheHighestWeightOfAllEntriesThatMatchIt() {
    for (int round = 0; round < 300; round++) {
      List<StaticWeight> listed =
          Stream.generate(() -> new StaticWeight(choice(), random.nextInt(9)))
              .limit(random.nextInt(5))
              .toList();
      StaticWeights weights = new StaticWeights(listed);
      for (Cluster cluster : clusters) {
        assertThat(weights.on(cluster))
            .as("%s in %s", cluster, listed)
            .isEqualTo(
                listed.stream()
                    .filter(each -> each.targetCluster().matches(cluster))
                    .mapToLong(StaticWeight::weight)
                    .max()
                    .orElse(0));
      }
    }
  }

  @Test
  void hashedNamesChooseAndRefuseInTheSameWords() {
    for (int round = 0; round < 300; round++) {
      ClusterChoice choice = choice();
      for (Cluster cluster : clusters) {
        assertThat(HashedNames.in(choice).whyNot(cluster))
            .as("%s by %s", cluster, choice)
            .isEqualTo(choice.whyNot(cluster));
      }
    }
  }

  private ClusterAffinity choice() {
    return new ClusterAffinity(
        names(),
        names(),
        random.nextBoolean() ? null : new LabelSelector(Map.of("rack", "k0"), List.of()),
        null);
  }

  private List<String> names() {
    return random.ints(random.nextInt(4), 0, 7).mapToObj(Site::nameOf).toList();
  }
}
