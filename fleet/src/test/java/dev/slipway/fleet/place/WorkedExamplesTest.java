package dev.slipway.fleet.place;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Results that users of Karmada know. Clusters are a, b, c and d; "-" is one that is gone. */
class WorkedExamplesTest {
  @ParameterizedTest(name = "example {0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          #  | strategy       | free     | before      | replicas | result
          1  | duplicated     | 0 0      | ''          | 2  | a=2 b=2
          2  | equal          | 0 0 0    | ''          | 12 | a=4 b=4 c=4
          3  | a=3 b=2 c=1    | 0 0 0    | ''          | 12 | a=6 b=4 c=2
          4  | a=3 b=2 c=1    | 0 0 0    | ''          | 13 | a=7 b=4 c=2
          5  | a=3 b=2 c=1    | 0 0 0    | ''          | 14 | a=7 b=5 c=2
          6  | a=1            | 0 0      | ''          | 2  | a=2
          7  | a=1 b=1 a=2    | 0 0      | ''          | 3  | a=2 b=1
          8  | a=1 b=1        | 0 0      | ''          | 3  | a=2 b=1
          8  | odd uid        | 0 0      | ''          | 3  | a=1 b=2
          9  | a=3 b=1        | 0 0      | ''          | 2  | a=1 b=1
          10 | dynamic        | 6 12 18  | ''          | 12 | a=2 b=4 c=6
          11 | dynamic        | 6 8 10   | ''          | 12 | a=3 b=4 c=5
          12 | dynamic        | 8 8 10   | ''          | 12 | a=4 b=4 c=4
          13 | dynamic        | 3 3 3    | ''          | 12 | Unschedulable: there is room for 9 of 12 replicas on 3 eligible clusters
          14 | dynamic        | 1 1 1    | a=2 b=4 c=6 | 6  | a=1 b=2 c=3
          15 | dynamic        | 10 10 10 | a=2 b=4 c=6 | 24 | a=6 b=8 c=10
          16 | dynamic        | 3 3 -    | a=6 c=6     | 12 | a=9 b=3
          17 | aggregated     | 6 8 10   | ''          | 12 | b=5 c=7
          18 | aggregated     | 12 8 10  | ''          | 12 | a=12
          19 | aggregated     | 1 1 1    | a=4 b=8     | 6  | b=6
          20 | aggregated     | 4 6 8    | a=4 b=8     | 24 | a=7 b=12 c=5
          21 | aggregated     | 6 6 20   | a=4 b=8     | 24 | a=10 b=14
          22 | aggregated     | 4 - 8 12 | a=4 b=8     | 24 | a=7 c=7 d=10
          23 | overflow       | 5 10     | ''          | 8  | a=5 b=3
          24 | two clusters   | 5 9 7    | ''          | 3  | b=3 c=3
          """)
  void holds(int number, String strategy, String free, String before, int replicas, String result) {
    List<String> room = List.of(free.split(" ", -1));
    List<Site> sites =
        IntStream.range(0, room.size())
            .filter(i -> !room.get(i).equals("-"))
            .mapToObj(i -> Site.named(Site.nameOf(i), Integer.parseInt(room.get(i))))
            .toList();

    assertThat(workload(strategy, replicas).now(before).on(sites))
        .as("example %d", number)
        .isEqualTo(result);
  }

  private static Workload workload(String strategy, int replicas) {
    return switch (strategy) {
      case "duplicated" -> new Workload(replicas);
      case "equal" -> new Workload(replicas, Workload.EQUAL);
      case "odd uid" -> new Workload(replicas, Workload.weights("a=1 b=1")).uid(Workload.ODD_UID);
      case "dynamic" -> new Workload(replicas, Workload.DYNAMIC);
      case "aggregated" -> new Workload(replicas, Workload.AGGREGATED);
      case "overflow" -> new Workload(replicas, Workload.DYNAMIC, AffinityTest.A_THEN_OVERFLOW);
      case "two clusters" -> new Workload(replicas, Workload.spread(Workload.by("cluster", 2, 2)));
      default -> new Workload(replicas, Workload.weights(strategy));
    };
  }
}
