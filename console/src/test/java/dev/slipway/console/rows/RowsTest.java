package dev.slipway.console.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.kube.object.KubeObject;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class RowsTest {
  private static KubeObject object(String yaml) {
    return new KubeObject((ObjectNode) Yaml.parse(yaml));
  }

  private static WorkloadRow row(String kind, String spec, String status) {
    return WorkloadRow.of(
        Binding.of(
            object(
                """
        metadata: {name: web, namespace: shop}
        spec: {resource: {apiVersion: %s, kind: %s, namespace: shop, name: web}, %s}
        status: {%s}
        """
                    .formatted(kind.split(" ")[0], kind.split(" ")[1], spec, status))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      apps/v1 Deployment | 3 | applied: true, health: Healthy, status: {readyReplicas: 3}   | ["healthy",3,3]
      apps/v1 Deployment | 3 | applied: true, health: Unhealthy, status: {readyReplicas: 1} | ["degraded",1,3]
      apps/v1 Deployment | 3 | applied: true, health: Unhealthy, status: {replicas: 3}      | ["failing",0,3]
      apps/v1 Deployment | 3 | applied: false, appliedMessage: refused                      | ["unapplied",null,3]
      apps/v1 Deployment | 3 | applied: false                                               | ["pending",null,3]
      apps/v1 Deployment | 3 | appliedMessage: The cluster is not Ready.                    | ["unknown",null,3]
      apps/v1 DaemonSet  | 0 | applied: true, health: Unhealthy, status: {numberReady: 4, desiredNumberScheduled: 5} | ["degraded",4,5]
      v1 ConfigMap       | 0 | applied: true, health: Unknown                               | ["applied",null,null]
      a.example/v1 Thing | 2 | applied: true, health: Healthy, status: {phase: Up}          | ["healthy",null,2]
      """)
  void aCellSaysWhatItsMemberDid(String kind, int share, String report, String expected) {
    WorkloadRow row =
        row(
            kind,
            "clusters: [{name: east, replicas: %d}]".formatted(share),
            "aggregatedStatus: [{clusterName: east, %s}]".formatted(report));

    assertThat(Json.tree(row).at("/cells/east")).hasToString(expected);
  }

  @Test
  void aRowHasEveryClusterThatMayHoldACopy() {
    WorkloadRow row =
        row(
            "v1 Secret",
            """
        clusters: [{name: new}, {name: held}], gracefulEvictionTasks: [{fromCluster: failed}],
          requiredBy: [{name: parent, clusters: [{name: needy}]}], suspension: {dispatchingOnClusters: {clusterNames: [held]}}""",
            "aggregatedStatus: [{clusterName: dropped, applied: true}, {clusterName: held, appliedMessage: suspended}]");

    assertThat(row.cells().entrySet())
        .map(cell -> cell.getKey() + " " + cell.getValue().state())
        .containsExactly(
            "dropped LEAVING", "failed LEAVING", "held SUSPENDED", "needy PENDING", "new PENDING");
    assertThat(row.troubled()).isEmpty();
  }

  @Test
  void aRowSaysWhyItIsNotPlaced() {
    assertThat(
            row(
                    "apps/v1 Deployment",
                    "replicas: 1",
                    "conditions: [{type: Scheduled, status: 'False', message: No room.}]")
                .unplaced())
        .isEqualTo("No room.");
  }

  @Test
  void aClusterHasItsCapacityAndNoLogin() {
    ClusterRow row =
        ClusterRow.of(
            Cluster.of(
                object(
                    """
        metadata: {name: east}
        spec: {syncMode: Push, proxyURL: "http://me:hunter2@proxy.invalid", proxyHeader: {Key: hunter2}}
        status:
          resourceSummary: {allocatable: {cpu: "8", memory: "0"}, allocated: {cpu: 1500m}, allocating: {cpu: "1"}}
        """)));

    assertThat(row.ready()).isFalse();
    assertThat(row.capacity()).isEqualTo(Map.of("cpu", new ClusterRow.Share(1.5, 1, 8)));
    assertThat(Json.pretty(row)).doesNotContain("hunter2");
  }
}
