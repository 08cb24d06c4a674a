package dev.slipway.hosts.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class ProofTest {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  private boolean answered;
  private int asked;
  private final Proof proof =
      new Proof(
          Optional.of(
              new Proof.Trial() {
                @Override
                public void reset() {
                  answered = false;
                }

                @Override
                public boolean isPassed() {
                  asked++;
                  return answered;
                }
              }));

  /** The Lease's times are in seconds. A pid of 0 is no process. */
  private Optional<String> look(int pid, String holder, int began, int renewed) {
    ObjectNode lease = Json.object();
    lease
        .putObject("spec")
        .put("holderIdentity", holder)
        .put("acquireTime", START.plusSeconds(began).toString())
        .put("renewTime", START.plusSeconds(renewed).toString());
    return proof.doubt(
        Listening.parse(
                pid == 0 ? "" : "kube-controller-manager %d 3 --leader-elect=true".formatted(pid))
            .stream()
            .findFirst(),
        _ -> Optional.of(new KubeObject(lease)));
  }

  @Test
  void oneThatListensAndEndsOnceItLeadsIsNeverPassed() {
    for (int life = 1; life <= 3; life++) {
      int now = life * 1000;
      assertThat(look(life, "before" + life, 0, now - 15)).isPresent();
      assertThat(look(life, "before" + life, 0, now - 15)).isPresent();
      assertThat(look(life, "own" + life, now, now)).isPresent();
      assertThat(look(life, "own" + life, now, now + 2)).contains("has done no work yet");
      assertThat(look(0, "own" + life, now, now + 2)).isPresent();
    }
    assertThat(proof.ends()).isEqualTo(3);
  }

  @Test
  void aNewLeaderMustWorkAndThenLiveOn() {
    look(1, "a", 0, 0);
    answered = true;
    assertThat(look(1, "a", 0, 2)).isPresent();
    assertThat(look(1, "a", 0, 4)).isPresent();
    assertThat(look(1, "b", 20, 22)).as("the work was another's").contains("has done no work yet");
    answered = true;
    assertThat(look(1, "b", 20, 24)).isPresent();
    assertThat(look(1, "b", 20, 24)).isPresent();
    assertThat(look(1, "b", 20, 26)).isEmpty();
  }

  @Test
  void aSeasonedLeaderNeedsOneRenewalAndNoWrite() {
    assertThat(look(1, "a", 0, 100)).isPresent();
    assertThat(look(1, "a", 0, 102)).isEmpty();
    assertThat(asked).isZero();
    assertThat(look(2, "a", 0, 104)).as("this host's standby has restarted").isPresent();
  }

  @Test
  void theFlagsTellWhichLeaseToRead() {
    assertThat(
            Listening.parse(
                """
                kube-scheduler 7 12\s
                kube-scheduler 7 12 --leader-elect=true --leader-elect-resource-name=own --leader-elect-resource-namespace=there
                kube-scheduler 7 12 --leader-elect=false
                kube-scheduler 7 12 --leader-elect-resource-lock=endpoints
                kube-scheduler 7 12 --config=/etc/scheduler.yaml
                """))
        .extracting(each -> each.lease().map(Key::toString).orElse("none"))
        .containsExactly("kube-system/kube-scheduler", "there/own", "none", "none", "none");
  }

  @Test
  void withoutALeaseASchedulerIsJudgedByItsAge() {
    Proof scheduler = new Proof(Optional.empty());
    Function<Integer, Optional<String>> aged =
        age ->
            scheduler.doubt(
                Optional.of(
                    new Listening("kube-scheduler", 1, Duration.ofSeconds(age), Optional.empty())),
                _ -> Optional.empty());
    assertThat(aged.apply(9)).isPresent();
    assertThat(aged.apply(10)).isEmpty();
  }
}
