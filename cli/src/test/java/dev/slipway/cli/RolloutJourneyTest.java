package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.json.Json;
import dev.slipway.localfleet.LocalFleet;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Staged rollouts as a user meets them, with real Deployment controllers and simulated nodes. */
class RolloutJourneyTest {
  private static final String SHOP =
      """
      apiVersion: policy.karmada.io/v1alpha1
      kind: PropagationPolicy
      metadata: {name: shop}
      spec:
        resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
        rollout:
          stages:
            - {name: canary, clusterAffinity: {clusterNames: [member1]}, soakSeconds: 1}
            - {name: production, gate: Manual}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: shop}
      spec:
        selector: {matchLabels: {app: shop}}
        template:
          metadata: {labels: {app: shop}}
          spec:
            containers: [{name: web, image: "shop:1"}]
      """;

  @Test
  void optionsThatMakeNoSenseAreWrongUsage(@TempDir Path home) {
    for (String words :
        List.of(
            "status shop",
            "status deploy/shop --timeout 3",
            "promote deploy/shop --full --retry",
            "undo deploy/shop --revision 0")) {
      Run run =
          Run.of(Map.of("SLIPWAY_HOME", home.toString()), ("fleet rollout " + words).split(" "));
      assertThat(run.exitCode()).as(words).isEqualTo(2);
    }
  }

  @Test
  @Tag("long")
  void aGoodImageIsPromotedAndABadOneStopsAtTheFirstStage() throws IOException {
    try (Slipway slipway = new Slipway()) {
      slipway.run("up", "--members", "2");
      slipway.apply(SHOP);
      slipway.run("kubectl", "rollout", "status", "deploy/shop", "--timeout=4m");

      slipway.run("kubectl", "set", "image", "deploy/shop", "web=shop:2");
      awaitRollout(slipway, "AwaitingPromotion", 2, 1);
      slipway.kill("hub-controllers");
      assertThat(rollout(slipway, "promote", "--revision=1").codes())
          .containsExactly("rollout-other-revision");
      assertThat(rollout(slipway, "promote", "--revision=2", "--stage=production").exitCode())
          .isZero();
      slipway.run("up");
      awaitRollout(slipway, "Complete", 2, 2);

      slipway.run("kubectl", "set", "image", "deploy/shop", "web=registry.invalid/shop:3");
      await()
          .atMost(Duration.ofMinutes(4))
          .pollInSameThread()
          .untilAsserted(
              () -> assertThat(run(slipway, "doctor").codes()).contains("registry-unresolved"));
      assertThat(rollout(slipway, "status", "--watch", "--timeout=1").codes())
          .containsExactly("rollout-timeout");
      assertThat(
              slipway.attempt("kubectl", "rollout", "status", "deploy/shop", "--timeout=1s").code())
          .isEqualTo(1);
      awaitRollout(slipway, "Progressing", 3, 2);

      assertThat(rollout(slipway, "undo").exitCode()).isZero();
      awaitRollout(slipway, "RolledBack", 2, 2);
      assertThat(rollout(slipway, "status", "--watch").exitCode()).isEqualTo(1);
      assertThat(run(slipway, "doctor").codes()).contains("rollout-rolled-back");
    }
  }

  private static void awaitRollout(Slipway slipway, String phase, int canary, int production) {
    await()
        .atMost(Duration.ofMinutes(4))
        .pollInSameThread()
        .untilAsserted(
            () -> {
              JsonNode status = rollout(slipway, "status").json();
              assertThat(Json.text(status.path("phase"))).isEqualTo(phase);
              assertThat(status.path("stages").findValues("revision"))
                  .map(Json::number)
                  .containsExactly((long) canary, (long) production);
            });
  }

  private static Run rollout(Slipway slipway, String... words) {
    return run(
        slipway,
        Stream.of(List.of("fleet", "rollout"), List.of(words), List.of("deploy/shop"))
            .flatMap(List::stream)
            .toArray(String[]::new));
  }

  private static Run run(Slipway slipway, String... words) {
    Path hub =
        LocalFleet.hubKubeconfig(Map.of("SLIPWAY_HOME", slipway.home().toString())).orElseThrow();
    return Run.of(
        Map.of("SLIPWAY_HOME", slipway.home().toString()),
        Stream.concat(Stream.of(words), Stream.of("--kubeconfig", hub.toString(), "-o", "json"))
            .toArray(String[]::new));
  }
}
