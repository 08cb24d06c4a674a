package dev.slipway.aws.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Report;
import dev.slipway.testing.FaultyCloud;
import dev.slipway.testing.FaultyCloud.Fault;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs that are cut off again and again, each time with the answer to a write lost. */
class CutOffTest {
  private static final int MOST_RUNS = 200;

  @Tag("long")
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  @Test
  void afterEveryWrite() throws Exception {
    nothingIsDoubledAndNothingIsLeft(1, 1);
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({"2, 8", "3, 16", "4, 24"})
  void atSeededPoints(long seed, int mostWritesARun) throws Exception {
    nothingIsDoubledAndNothingIsLeft(seed, mostWritesARun);
  }

  private static void nothingIsDoubledAndNothingIsLeft(long seed, int mostWritesARun)
      throws Exception {
    try (Scene scene = new Scene(seed, Fault.LATENESS)) {
      scene.zone();
      AwsCluster cluster = Scene.cluster(Samples.LARGE);
      Map<String, Integer> before = scene.moto.holdings();
      IntSupplier writes = new Random(seed).ints(1, mostWritesARun + 1).iterator()::nextInt;

      runUntilDone(scene, writes, () -> scene.plan(cluster));

      assertThat(scene.moto.holdingsSince(before)).isEqualTo(Samples.HELD_BY_LARGE);
      scene.assertClean(cluster);

      runUntilDone(scene, writes, () -> scene.planDelete(cluster));

      assertThat(scene.moto.holdingsSince(before)).isEmpty();
    }
  }

  @Test
  void aVpcThatAwsDoesNotListYetIsNotDoubled() throws InterruptedException {
    try (Scene scene = new Scene(1, Fault.LATENESS)) {
      AwsCluster cluster = Scene.cluster(Samples.SMALL);
      Map<String, Integer> before = scene.moto.holdings();
      scene.proxy.cutOffAfter(1);
      assertThat(runFirstStep(scene.plan(cluster)).succeeded()).isFalse();
      scene.proxy.restore();

      assertThat(runFirstStep(scene.plan(cluster)).findings()).isEmpty();

      assertThat(scene.proxy.writes())
          .startsWith("ec2:CreateVpc", "ec2:CreateVpc", "ec2:DeleteVpc");
      assertThat(scene.moto.holdingsSince(before)).isEqualTo(Map.of("vpc", 1));
    }
  }

  private static Report runFirstStep(CloudPlan plan) throws InterruptedException {
    return Plan.of(plan.steps().subList(0, 1)).run(Progress.SILENT, Diagnoser.NONE);
  }

  /** Every other run begins before AWS lists what the last one made. */
  private static void runUntilDone(Scene scene, IntSupplier writes, Callable<CloudPlan> planner)
      throws Exception {
    for (int run = 0; run < MOST_RUNS; run++) {
      CloudPlan plan = planner.call();
      assertThat(plan.findings()).isEmpty();
      scene.proxy.cutOffAfter(writes.getAsInt());
      Report report = Scene.run(plan);
      scene.proxy.restore();
      assertThat(report.findings()).allMatch(it -> it.message().contains(FaultyCloud.CUT_OFF));
      if (report.succeeded() || run % 2 == 1) {
        scene.proxy.settle();
      }
      if (report.succeeded()) {
        assertThat(run).as("runs that were cut off").isPositive();
        return;
      }
    }
    throw new AssertionError("The runs make no headway: " + Scene.lines(planner.call()));
  }
}
