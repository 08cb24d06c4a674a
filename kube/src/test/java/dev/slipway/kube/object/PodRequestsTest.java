package dev.slipway.kube.object;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.yaml.Yaml;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PodRequestsTest {
  private static Map<String, String> requestsOf(String podSpec) {
    return Quantity.format(PodRequests.of(Yaml.parse(podSpec)));
  }

  @Test
  void containersAddUpAndALimitStandsInForARequest() {
    assertThat(
            requestsOf(
                """
                containers:
                - resources: {requests: {cpu: 250m}, limits: {cpu: 4, memory: 1Gi}}
                - resources: {requests: {cpu: 0.5, memory: 1Gi}}
                - {}
                """))
        .isEqualTo(Map.of("cpu", "750m", "memory", "2Gi"));
  }

  @Test
  void anInitContainerCountsWithTheSidecarsBeforeIt() {
    assertThat(
            requestsOf(
                """
                initContainers:
                - {restartPolicy: Always, resources: {requests: {cpu: 1, memory: 1Gi}}}
                - resources: {requests: {cpu: 8}}
                - {restartPolicy: Always, resources: {requests: {cpu: 2, memory: 2Gi}}}
                containers:
                - resources: {requests: {cpu: 4, memory: 4Gi}}
                """))
        .isEqualTo(Map.of("cpu", "9", "memory", "7Gi"));
  }

  @Test
  void thePodsOwnRequestReplacesTheSumAndOverheadIsAdded() {
    assertThat(
            requestsOf(
                """
                resources: {requests: {cpu: 3}}
                overhead: {cpu: 100m}
                containers:
                - resources: {requests: {cpu: 1, memory: 1Gi}}
                """))
        .isEqualTo(Map.of("cpu", "3100m", "memory", "1Gi"));
  }
}
