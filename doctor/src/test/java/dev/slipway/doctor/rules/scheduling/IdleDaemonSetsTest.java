package dev.slipway.doctor.rules.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.doctor.Scene;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdleDaemonSetsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      1 | kubernetes.io/os: Linux
      1 | kubernetes.io/acrh: amd64
      1 | kubernetes.io/os: linux
      0 | kubernetes.io/os: windows
      0 | kubernetes.io/arch: arm64
      0 | example.com/gpu: present
      """)
  void onlyASlipOrATaintIsAnAlarm(int alarms, String selector) {
    Scene scene =
        Scene.of(
            """
        apiVersion: v1
        kind: Node
        metadata: {name: one, labels: {kubernetes.io/os: linux, kubernetes.io/arch: amd64}}
        spec: {taints: [{key: dedicated, effect: NoSchedule}]}
        status: {conditions: [{type: Ready, status: 'True'}]}
        ---
        apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: agent, namespace: shop}
        spec: {template: {spec: {nodeSelector: {%s}}}}
        status: {observedGeneration: 1, desiredNumberScheduled: 0}
        """
                .formatted(selector));
    assertThat(scene.alarms())
        .filteredOn(it -> it.code().equals("daemon-set-matches-no-node"))
        .hasSize(alarms);
  }
}
