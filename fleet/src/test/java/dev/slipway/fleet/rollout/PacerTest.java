package dev.slipway.fleet.rollout;

import static dev.slipway.fleet.rollout.Bench.stage;
import static dev.slipway.fleet.rollout.Sighting.State.AWAY;
import static dev.slipway.fleet.rollout.Sighting.State.READY;
import static dev.slipway.fleet.rollout.Sighting.State.REFUSED;
import static dev.slipway.fleet.rollout.Sighting.State.STALLED;
import static dev.slipway.fleet.rollout.Sighting.State.UNREADY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.fleet.kinds.Dependency;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PacerTest {
  private static final Stage CANARY = stage("canary", "c", 9, 60, false);
  private static final Stage PROD = stage("prod", "p q", 1, 0, false);

  private static Bench started(boolean autoRollback) {
    Bench bench = new Bench(autoRollback, CANARY, PROD).edit("b");
    assertThat(bench.decide()).isEqualTo(Phase.PROGRESSING);
    assertThat(bench.revisions()).isEqualTo("baa");
    return bench;
  }

  private static Bench soaking(boolean autoRollback) {
    Bench bench = started(autoRollback);
    assertThat(bench.sees("c", READY).decide()).isEqualTo(Phase.SOAKING);
    return bench;
  }

  private static Bench inProd(boolean autoRollback) {
    Bench bench = soaking(autoRollback);
    bench.after(60).decide();
    assertThat(bench.revisions()).isEqualTo("bba");
    return bench;
  }

  private static Bench complete() {
    Bench bench = inProd(false);
    bench.sees("p", READY).decide();
    assertThat(bench.sees("q", READY).decide()).isEqualTo(Phase.COMPLETE);
    return bench;
  }

  @Test
  void aLossOfHealthHaltsAndTheSoakStartsAgain() {
    Bench bench = soaking(true);
    assertThat(bench.after(50).sees("c", UNREADY).decide()).isEqualTo(Phase.HALTED);
    bench.after(20).sees("c", READY).decide();
    assertThat(bench.after(59).decide()).isEqualTo(Phase.SOAKING);
    assertThat(bench.after(1).decide()).isEqualTo(Phase.PROGRESSING);
  }

  @Test
  void scalingNeitherHaltsNorRestartsASoak() {
    Bench bench = soaking(true).after(50);
    bench.sightings.put("c", new Sighting(UNREADY, 2, true));
    assertThat(bench.decide()).isEqualTo(Phase.PROGRESSING);
    bench.after(10).sees("c", READY).decide();
    assertThat(bench.revisions()).isEqualTo("bba");
  }

  @Test
  void anEarlierStageThatGoesBadHaltsALaterOne() {
    Bench bench = inProd(false).sees("p", READY).sees("c", UNREADY);
    assertThat(bench.decide()).isEqualTo(Phase.HALTED);
    assertThat(bench.revisions()).isEqualTo("bba");
  }

  @Test
  void whatKeepsCrashingIsRolledBackThoughItIsNeverDownForLong() {
    Bench bench = soaking(true);
    for (int i = 1; i < Pacer.MOST_RELAPSES; i++) {
      assertThat(bench.after(5).sees("c", UNREADY).decide()).isEqualTo(Phase.HALTED);
      bench.after(5).sees("c", READY).decide();
    }
    assertThat(bench.sees("c", UNREADY).decide()).isEqualTo(Phase.ROLLING_BACK);
    assertThat(bench.sees("c", READY).decide()).isEqualTo(Phase.ROLLED_BACK);
    assertThat(bench.progress.standing().message())
        .isEqualTo(
            "Revision 2 was rolled back: c has lost its health 3 times. The clusters run revision 1.");
  }

  @Test
  void aFailureWithoutRollbackStaysUntilTheClusterRecovers() {
    Bench bench = started(false);
    assertThat(bench.progress.standing().due()).isEqualTo(bench.now.plusSeconds(Bench.DEADLINE));
    assertThat(bench.after(Bench.DEADLINE).decide()).isEqualTo(Phase.FAILED);
    assertThat(bench.revisions()).isEqualTo("baa");
    assertThat(bench.sees("c", READY).decide()).isEqualTo(Phase.SOAKING);
  }

  @Test
  void aMembersOwnDeadlineCountsButNotItsEchoFromBefore() {
    Bench bench = started(true);
    assertThat(bench.sees("c", STALLED).decide()).isEqualTo(Phase.PROGRESSING);
    assertThat(bench.after(5).decide()).isEqualTo(Phase.ROLLING_BACK);
  }

  @Test
  void aRefusalHaltsAtOnceAndFailsAtTheDeadline() {
    Bench bench = started(true);
    assertThat(bench.sees("c", REFUSED).decide()).isEqualTo(Phase.HALTED);
    assertThat(bench.after(Bench.DEADLINE).decide()).isEqualTo(Phase.ROLLING_BACK);
  }

  @Test
  void timeAwayDoesNotCountAndTheMemberCanBeSkipped() {
    Bench bench = inProd(true);
    assertThat(bench.sees("p", AWAY).after(9999).decide()).isEqualTo(Phase.AWAITING_MEMBERS);
    assertThat(bench.sees("p", UNREADY).decide()).isEqualTo(Phase.PROGRESSING);
    bench.sees("p", AWAY).decide();
    bench.order(new Order.Promote()).decide();
    assertThat(bench.sees("q", READY).decide()).isEqualTo(Phase.COMPLETE);
    assertThat(bench.progress.dependencies().map(Dependency::name))
        .containsExactly("for-a", "for-b");
    bench.sees("p", READY).decide();
    assertThat(bench.progress.dependencies().map(Dependency::name)).containsExactly("for-b");
    assertThat(bench.progress.atRest()).isTrue();
  }

  @Test
  void aClusterThatGainsTheWorkloadGetsTheRevisionOfItsStage() {
    Bench bench =
        inProd(false)
            .place(stage("canary", "c d", 9, 60, false), stage("prod", "p q r", 1, 0, false));
    assertThat(bench.revisions()).isEqualTo("bbbaa");
  }

  @Test
  void aCanaryThatLeavesHasProvedNothing() {
    Bench bench = started(false).place(stage("canary", "", 9, 60, false), PROD);
    assertThat(bench.decide()).isEqualTo(Phase.AWAITING_PROMOTION);
    bench.order(new Order.Promote()).decide();
    assertThat(bench.revisions()).isEqualTo("ba");
  }

  @Test
  void aCanaryThatLeftBeforeTheChangeHoldsEachOneUntilOneIsComplete() {
    Bench bench = new Bench(false, CANARY, PROD).place(stage("canary", "", 9, 60, false), PROD);
    assertThat(bench.edit("b").decide()).isEqualTo(Phase.AWAITING_PROMOTION);
    assertThat(bench.revisions()).isEqualTo("aa");
    bench.order(new Order.Promote()).decide();
    assertThat(bench.revisions()).isEqualTo("ba");
    assertThat(bench.edit("c").decide()).isEqualTo(Phase.AWAITING_PROMOTION);
    assertThat(bench.order(new Order.Finish()).sees("p", READY).sees("q", READY).decide())
        .isEqualTo(Phase.COMPLETE);
    assertThat(bench.edit("d").decide()).isEqualTo(Phase.PROGRESSING);
  }

  @Test
  void applicationFailoverDoesNotCarryABadRevisionOn() {
    Stage left = stage("prod", "q r", 1, 0, false);
    Bench bench = inProd(false).evict(Set.of("p"), CANARY, left);
    assertThat(bench.sees("r", READY).decide()).isEqualTo(Phase.FAILED);
    assertThat(bench.progress.standing().message())
        .isEqualTo("Revision 2 has failed: application failover has taken the workload off p.");
    assertThat(bench.revisions()).isEqualTo("baa");
    bench.order(new Order.Skip(List.of("p"))).decide();
    assertThat(bench.revisions()).isEqualTo("bba");

    assertThat(inProd(true).evict(Set.of("p"), CANARY, left).decide())
        .isEqualTo(Phase.ROLLING_BACK);
    assertThat(inProd(false).evict(Set.of("p"), CANARY, left).edit("c").decide())
        .isEqualTo(Phase.PROGRESSING);
    assertThat(inProd(false).evict(Set.of("p"), CANARY, left).place(CANARY, PROD).decide())
        .isEqualTo(Phase.PROGRESSING);
  }

  @Test
  void anEvictionFromTheStableRevisionSaysNothingOfTheNewOne() {
    Bench bench = inProd(true).evict(Set.of("q"), CANARY, stage("prod", "p", 1, 0, false));
    assertThat(bench.sees("p", READY).decide()).isEqualTo(Phase.COMPLETE);
  }

  @Test
  void aGateWithoutClustersStillHoldsThoseBehindIt() {
    Bench bench = new Bench(false, stage("typo", "", 9, 0, true), PROD).edit("b");
    assertThat(bench.decide()).isEqualTo(Phase.AWAITING_PROMOTION);
    assertThat(bench.revisions()).isEqualTo("aa");
  }

  @Test
  void aSecondEditStartsOverAndARevertDoesNotWait() {
    Bench bench = inProd(false).edit("c");
    bench.decide();
    assertThat(bench.revisions()).isEqualTo("cba");
    assertThat(bench.edit("a").revisions()).isEqualTo("aaa");
    assertThat(bench.sees("c", READY).sees("p", READY).decide()).isEqualTo(Phase.COMPLETE);
    assertThat(bench.progress.number()).isEqualTo(4);
  }

  @Test
  void undoAfterTheEndReturnsToTheRevisionBeforeAndOnlyOnce() {
    Bench bench = complete().order(new Order.Undo()).order(new Order.Undo());
    assertThat(bench.revisions()).isEqualTo("aaa");
    assertThatThrownBy(() -> bench.order(new Order.Promote()))
        .hasMessageContaining("cannot be promoted");
    bench.order(new Order.Retry()).decide();
    assertThat(bench.revisions()).isEqualTo("baa");
  }

  @Test
  void ordersThatMakeNoSenseAreRefused() {
    assertThatThrownBy(() -> new Bench(false, CANARY).order(new Order.Undo()))
        .hasMessageContaining("no earlier revision");
    assertThatThrownBy(() -> started(false).order(new Order.Promote()))
        .hasMessageContaining("does not wait for a promotion");
    assertThatThrownBy(() -> started(false).order(new Order.Skip(List.of("q"))))
        .hasMessageContaining("does not wait for q");
    assertThatThrownBy(() -> started(false).order(new Order.Retry()))
        .hasMessageContaining("nothing to try again");
  }

  @Test
  void aFullPromotionCanBeUndone() {
    Bench bench = started(false).order(new Order.Finish());
    assertThat(bench.revisions()).isEqualTo("bbb");
    assertThat(bench.order(new Order.Undo()).revisions()).isEqualTo("aaa");
  }
}
