package dev.slipway.doctor.fit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import org.junit.jupiter.api.Test;

class RehearsalTest {
  private static final String NODES =
      """
      {apiVersion: v1, kind: Node, metadata: {name: a, labels: {host: a}}}
      ---
      {apiVersion: v1, kind: Node, metadata: {name: b, labels: {host: b}}, spec: {taints: [{key: own, effect: NoSchedule}]}}
      """;

  private static List<KubeObject> parse(String yaml) {
    return Yaml.parseAll(yaml).stream().map(it -> new KubeObject(it.asObject())).toList();
  }

  private static String workload(String kind, String name, int replicas, String podSpec) {
    return """
        ---
        {apiVersion: apps/v1, kind: %s, metadata: {name: %s, namespace: shop},
         spec: {replicas: %d, template: {metadata: {labels: {app: %s}}, spec: {%s}}}}
        """
        .formatted(kind, name, replicas, name, podSpec);
  }

  private static List<String> messages(String manifests) {
    return Rehearsal.of(parse(NODES), List.of(), parse(manifests)).stream()
        .map(Finding::message)
        .toList();
  }

  @Test
  void aPlannedNodeHasRoomForAnyRequest() {
    assertThat(
            messages(
                workload(
                    "StatefulSet", "db", 200, "containers: [{resources: {requests: {cpu: 64}}}]")))
        .isEmpty();
  }

  @Test
  void aPodMayBeListedBeforeTheOneThatItMustBeNear() {
    String near =
        workload(
            "Deployment",
            "web",
            2,
            "affinity: {podAffinity: {%s: [{topologyKey: host, labelSelector: {matchLabels: {app: db}}}]}}"
                .formatted(PodTerm.REQUIRED));
    assertThat(messages(near + workload("Deployment", "db", 1, ""))).isEmpty();
    assertThat(messages(near))
        .singleElement()
        .asString()
        .contains("2 of the 2 pods", "podAffinity to app=db");
  }

  @Test
  void daemonsTakeTheirPortsFirstAndOnlyWhereTheyAreTolerated() {
    String port = "hostNetwork: true, containers: [{ports: [{containerPort: 80}]}]";
    assertThat(
            messages(
                workload("Deployment", "web", 1, port) + workload("DaemonSet", "edge", 0, port)))
        .containsExactly(
            "1 of the 1 pod of Deployment shop/web would stay Pending: a has hostPort 80/TCP taken by pod shop/edge; b has the untolerated taint own:NoSchedule.");
  }
}
