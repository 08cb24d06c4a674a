package dev.slipway.fleet.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;

/** Random fleets, with random health, edits and orders between any two decisions. */
@PropertyDefaults(tries = 200)
class PacerPropertiesTest {
  private static final int EVENTS = 80;

  @Property
  void noClusterGetsARevisionOutOfTurn(@ForAll long seed) {
    Random random = new Random(seed);
    Bench bench = anyBench(random);
    Witness witness = new Witness(bench);
    for (int i = 0; i < EVENTS; i++) {
      disturb(bench, random, witness);
      witness.watchOneDecision();
    }
  }

  @Property
  void membersThatAreOnlyEverAwayOrHealthyCauseNoFailure(@ForAll long seed) {
    Random random = new Random(seed);
    Bench bench = anyBench(random).edit("b");
    for (int i = 0; i < EVENTS; i++) {
      bench
          .clusters()
          .forEach(
              cluster ->
                  bench.sees(
                      cluster, random.nextBoolean() ? Sighting.State.AWAY : Sighting.State.READY));
      assertThat(bench.after(random.nextInt(2 * Bench.DEADLINE)).step().progress.standing().phase())
          .matches(phase -> !phase.isFailure() && phase != Phase.HALTED);
    }
  }

  @Property
  void whateverHappenedAGoodRevisionReachesEveryCluster(@ForAll long seed) {
    Random random = new Random(seed);
    Bench bench = anyBench(random);
    Witness witness = new Witness(bench);
    for (int i = 0; i < EVENTS; i++) {
      disturb(bench, random, witness);
      bench.decide();
      assertThat(bench.progress.history().revisions())
          .hasSizeLessThanOrEqualTo(3 + 5 * bench.clusters().size());
    }
    bench.edit("z");
    for (int i = 0; i < EVENTS && !bench.progress.atRest(); i++) {
      bench.clusters().forEach(cluster -> bench.sees(cluster, Sighting.State.READY));
      if (bench.after(100).decide() == Phase.AWAITING_PROMOTION) {
        bench.order(new Order.Promote());
      }
    }
    assertThat(bench.revisions()).matches("z+");
    assertThat(bench.progress.standing().phase()).isEqualTo(Phase.COMPLETE);
    assertThat(bench.progress.history().revisions()).hasSize(2);
  }

  private static Bench anyBench(Random random) {
    Stage[] stages = new Stage[1 + random.nextInt(4)];
    Arrays.setAll(
        stages,
        i ->
            new Stage(
                "s" + i,
                IntStream.range(0, random.nextInt(4) + (i == 0 ? 1 : 0))
                    .mapToObj(n -> "m" + i + n)
                    .toList(),
                1 + random.nextInt(3),
                Duration.ofSeconds(100L * random.nextInt(3)),
                random.nextInt(4) == 0));
    return new Bench(random.nextBoolean(), stages);
  }

  private static void disturb(Bench bench, Random random, Witness witness) {
    bench.after(random.nextInt(120));
    for (String cluster : bench.clusters()) {
      int roll = random.nextInt(60);
      if (roll < 30) {
        bench.sees(
            cluster, roll < 5 ? List.of(Sighting.State.values()).get(roll) : Sighting.State.READY);
      }
    }
    Standing standing = bench.progress.standing();
    int roll = random.nextInt(40);
    String edit = String.valueOf((char) ('a' + random.nextInt(5)));
    if ((roll == 0 || standing.phase().isEnd())
        && !edit.equals(bench.progress.history().target())) {
      bench.edit(edit);
      witness.forget();
    } else if (roll == 1 && bench.progress.canRollBack()) {
      bench.order(new Order.Undo());
    } else if (roll < 20 && standing.phase() == Phase.AWAITING_PROMOTION) {
      bench.order(new Order.Promote());
      witness.opened.add(standing.stage());
    }
  }

  /** Keeps books of its own on what members said, and checks each decision against them. */
  private static final class Witness {
    private final Bench bench;
    private final Set<String> opened = new HashSet<>();
    private final Set<String> soaked = new HashSet<>();
    private final Map<String, Instant> readySince = new HashMap<>();

    Witness(Bench bench) {
      this.bench = bench;
    }

    void forget() {
      opened.clear();
      soaked.clear();
      readySince.clear();
    }

    void watchOneDecision() {
      Progress before = bench.progress;
      String target = before.history().target();
      for (String cluster : bench.clusters()) {
        if (before.revisionOf(cluster).equals(target)
            && bench.sightings.get(cluster).state() == Sighting.State.READY) {
          readySince.putIfAbsent(cluster, bench.now);
        } else {
          readySince.remove(cluster);
        }
      }
      bench.stages.stream().filter(this::hasSoaked).map(Stage::name).forEach(soaked::add);
      Progress after = bench.step().progress;
      for (int i = 0; i < bench.stages.size(); i++) {
        List<String> given =
            bench.stages.get(i).clusters().stream()
                .filter(cluster -> after.revisionOf(cluster).equals(target))
                .toList();
        if (!given.stream().allMatch(cluster -> before.revisionOf(cluster).equals(target))) {
          assertThat(before.rejected()).isFalse();
          checkTurnOf(i, given);
        }
      }
    }

    private void checkTurnOf(int index, List<String> given) {
      Stage stage = bench.stages.get(index);
      assertThat(given)
          .filteredOn(cluster -> !readySince.containsKey(cluster))
          .hasSizeLessThanOrEqualTo(stage.limit());
      assertThat(bench.stages.subList(0, index + 1))
          .allMatch(it -> !it.gated() || opened.contains(it.name()));
      assertThat(bench.stages.subList(0, index))
          .allMatch(
              it -> soaked.contains(it.name()) && readySince.keySet().containsAll(it.clusters()));
    }

    private boolean hasSoaked(Stage stage) {
      return stage.clusters().stream()
          .allMatch(
              cluster ->
                  readySince.containsKey(cluster)
                      && !readySince.get(cluster).plus(stage.soak()).isAfter(bench.now));
    }
  }
}
