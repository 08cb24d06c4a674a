package dev.slipway.cli.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.OverridePolicy;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleet.why.Evidence;
import dev.slipway.fleet.why.Explainer;
import dev.slipway.fleet.why.Explanation;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** What {@code fleet why} says of a workload that is in trouble in several ways at once. */
class WhyCommandTest {
  private static final KubeObject TEMPLATE =
      object(
          "{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: team, name: web, uid: u}, spec: {replicas: 6}}");

  private static final String BINDING =
      """
      metadata:
        namespace: team
        name: web-deployment
        labels: {propagationpolicy.karmada.io/permanent-id: shares}
      spec:
        resource: {apiVersion: apps/v1, kind: Deployment, namespace: team, name: web, uid: u}
        placement: {clusterAffinity: {clusterNames: [a, b, c]}, replicaScheduling: {}}
        clusters: [{name: a, replicas: 4}, {name: b, replicas: 2}]
        gracefulEvictionTasks: [{fromCluster: d}]
      status:
        aggregatedStatus:
        - clusterName: a
          applied: true
          health: Unhealthy
          status: {conditions: [{type: Progressing, status: "False", message: It timed out.}]}
        - {clusterName: b, appliedMessage: The cluster is not Ready.}
        - {clusterName: d, appliedMessage: This copy goes once its replacements run.}
      """;

  @Test
  void inText() {
    assertThat(String.join("\n", WhyCommand.lines(explanation())))
        .isEqualTo(
            """
        Deployment team/web: It is placed on a, b. It is not applied on b. It is not healthy on a.

        Policies
          + PropagationPolicy shares: it matches by name and holds the claim
          - PropagationPolicy other: it selects only the name other

        Clusters
          + a: it keeps its share of 4, though today it gets 2 of 6 replicas, with weight 1
              changed by OverridePolicy team/mirror
              applied, not healthy
              Progressing=False: It timed out.
          + b: it gets 2 of 6 replicas, with weight 1
              not applied: The cluster is not Ready.
          - c: it would be taken today, but the workload stays where it is until its replicas or its placement change
          - d: it is not in clusterNames
              leaving: This copy goes once its replacements run.

        Notes
          Failover is off: it stays on a cluster that fails, unless that gets a NoExecute taint. Give its policy `failover: {cluster: {}}`, or run `slipway fleet failover on`.
          The hub has not acted on the template's last edit yet. If that lasts, see `slipway status`.\
        """);
  }

  @Test
  void inJson() {
    ObjectNode json = Json.objectOf(explanation());

    assertThat(json.propertyNames())
        .containsExactlyInAnyOrder(
            "subject", "summary", "claimedBy", "binding", "policies", "clusters", "notes");
    assertThat(json.at("/policies/1"))
        .isEqualTo(
            Yaml.parse(
                "{kind: PropagationPolicy, namespace: team, name: other, chosen: false, reason: it selects only the name other}"));
    assertThat(json.at("/clusters/0").propertyNames())
        .containsExactlyInAnyOrder("name", "taken", "replicas", "reason", "overrides", "member");
    assertThat(json.at("/clusters/0/replicas").asInt()).isEqualTo(4);
    assertThat(json.at("/clusters/0/member").propertyNames())
        .containsExactlyInAnyOrder("applied", "health", "message", "status");
  }

  private static Explanation explanation() {
    OverridePolicy mirror =
        OverridePolicy.of(
            object(
                """
        kind: OverridePolicy
        metadata: {namespace: team, name: mirror}
        spec: {overrideRules: [{targetCluster: {clusterNames: [a]}, overriders: {}}]}
        """));
    return Explainer.explain(
        new Evidence(
            Ref.of(TEMPLATE),
            Optional.of(TEMPLATE),
            Optional.of(Binding.of(object(BINDING))),
            List.of(policy("other", "other"), policy("shares", "web")),
            List.of(mirror),
            Stream.of("a", "b", "c", "d").map(WhyCommandTest::cluster).toList()));
  }

  private static PropagationPolicy policy(String name, String selected) {
    return PropagationPolicy.of(
        object(
            """
        kind: PropagationPolicy
        metadata: {namespace: team, name: %1$s, uid: %1$s}
        spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: %2$s}]}
        """
                .formatted(name, selected)));
  }

  private static Cluster cluster(String name) {
    return Cluster.of(
        object(
            "{metadata: {name: %s}, status: {apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment}]}]}}"
                .formatted(name)));
  }

  private static KubeObject object(String yaml) {
    return new KubeObject((ObjectNode) Yaml.parse(yaml));
  }
}
