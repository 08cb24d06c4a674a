package dev.slipway.cli;

import static dev.slipway.cli.Mishaps.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.Exited;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The commands around failures as a user meets them, with real schedulers and simulated nodes. */
class FailoverJourneyTest {
  private static final String WEB =
      """
      apiVersion: fleet.slipway.dev/v1alpha1
      kind: FleetSettings
      metadata: {name: default}
      spec: {unschedulableSeconds: 1}
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: PropagationPolicy
      metadata: {name: web}
      spec:
        resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
        placement:
          replicaScheduling:
            replicaSchedulingType: Divided
            weightPreference: {dynamicWeight: AvailableReplicas}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 6
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            nodeSelector: {disk: fast}
            containers: [{name: web, image: web}]
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "failover maybe",
        "failover off --after 1m",
        "failover on --after soon",
        "taint member1",
        "taint member1 repair",
        "taint member1 a:Sometimes",
        "drain",
        "cordon"
      })
  void wordsThatMakeNoSenseAreWrongUsage(String words, @TempDir Path home) {
    assertThat(
            Run.of(Map.of("SLIPWAY_HOME", home.toString()), ("fleet " + words).split(" "))
                .exitCode())
        .isEqualTo(2);
  }

  @Test
  @Tag("long")
  void replicasFindRoomLeaveOnDemandAndOutliveAMember() throws IOException {
    try (Slipway slipway = new Slipway()) {
      slipway.run("up");
      for (String name : List.of("member1", "member2")) {
        try (KubeClient member = slipway.client(name)) {
          member
              .list(Resource.NODES, Query.ALL)
              .forEach(
                  node ->
                      member.merge(
                          Resource.NODES,
                          node.key(),
                          Yaml.parse("metadata: {labels: {disk: fast}}")));
        }
      }
      slipway.apply(WEB);
      awaitPlaced(slipway, "member1=3 member2=3");

      slipway.run("fleet", "cordon", "member3");
      assertThat(
              slipway
                  .json("fleet", "drain", "member1")
                  .path("workloads")
                  .findValuesAsString("state"))
          .containsExactly("moved");
      awaitPlaced(slipway, "member2=6");
      assertThat(failing(slipway, "fleet", "drain", "member2")).containsExactly("drain-incomplete");
      slipway.run("fleet", "uncordon", "member2");
      slipway.run("fleet", "uncordon", "member1");

      slipway.run("fleet", "failover", "on", "--after", "1s");
      slipway.kill("member2-apiserver", "member3-apiserver");
      eventually(() -> assertThat(failing(slipway, "doctor")).contains("fleet-in-doubt"));
      assertThat(slipway.run("fleet", "why", "deploy/web")).contains("moves nothing");
      awaitPlaced(slipway, "member2=6");

      JsonNode unjoined = slipway.json("fleet", "unjoin", "member2");
      assertThat(unjoined.path("findings").findValuesAsString("code"))
          .contains("member-workloads-left");
      assertThat(Json.strings(unjoined.path("left"))).containsExactly("Deployment default/web");
      awaitPlaced(slipway, "member1=6");
    }
  }

  private static List<String> failing(Slipway slipway, String... words) {
    Exited result =
        slipway.attempt(
            Stream.concat(Stream.of(words), Stream.of("-o", "json")).toArray(String[]::new));
    assertThat(result.code()).as(result.out()).isEqualTo(1);
    return Json.parse(result.out()).path("findings").findValuesAsString("code");
  }

  private static void awaitPlaced(Slipway slipway, String shares) {
    try (KubeClient hub = slipway.client("hub")) {
      eventually(
          () ->
              assertThat(
                      hub.list(FleetResources.BINDINGS, Query.ALL).stream()
                          .flatMap(binding -> Binding.of(binding).spec().clusters().stream())
                          .map(target -> target.name() + "=" + target.replicas())
                          .sorted())
                  .containsExactly(shares.split(" ")));
    }
  }
}
