package dev.slipway.fleet.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class AgentReportTest {
  private static final String SAMPLE =
      """
      {"version": 1, "id": "a", "facts": {"kubernetesVersion": "v1.34.3", "nodeSummary": {"totalNum": 3, "readyNum": 2},
       "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": "1999-01-01T00:00:00Z"}, {"type": "Other", "status": "True"}]}}
      """;

  @Test
  void theFactsAreTakenAndTheConditionsAreTheHubsOwn() {
    Cluster cluster = cluster("a");
    Verdict.Well well = (Verdict.Well) AgentReport.judge(SAMPLE, cluster);

    ClusterStatus status =
        Statuses.ready(
            cluster.status(), well.source().statusOf(cluster).orElseThrow(), "", Instant.EPOCH);

    assertThat(status.nodeSummary().readyNum()).isEqualTo(2);
    assertThat(status.conditions())
        .extracting(Condition::type, Condition::lastTransitionTime)
        .containsExactly(tuple("Ready", "1970-01-01T00:00:00Z"));
  }

  @Test
  void anAgentInAClonedClusterDoesNotSpeakForTheOriginal() {
    assertThat(AgentReport.judge(SAMPLE, cluster("b")).toString()).contains("another cluster");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{",
        "[]",
        "null",
        "{\"version\": 2}",
        "{\"version\": 1}",
        "{\"version\": 1, \"facts\": 3}"
      })
  void whatCannotBeReadIsSaid(String text) {
    assertThat(AgentReport.judge(text, cluster("")).toString())
        .contains("cannot read its agent's report");
  }

  private static Cluster cluster(String id) {
    ObjectNode object = FleetResources.MEMBERS.blank(Key.of("edge"));
    object.putObject("spec").put("id", id).put("syncMode", "Pull");
    return Cluster.of(new KubeObject(object));
  }
}
