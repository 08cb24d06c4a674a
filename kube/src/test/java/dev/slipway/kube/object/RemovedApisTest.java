package dev.slipway.kube.object;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RemovedApisTest {
  @Test
  void aRemovalBelongsToOneKindInOneVersion() {
    assertThat(
            RemovedApis.of(new Kind("batch/v1beta1", "CronJob"))
                .map(it -> it.release() + " " + it.successor()))
        .contains("1.25 batch/v1");
    assertThat(
            RemovedApis.of(new Kind("extensions/v1beta1", "Ingress"))
                .map(RemovedApis.Removal::successor))
        .contains("networking.k8s.io/v1");
    assertThat(RemovedApis.of(new Kind("batch/v1", "CronJob"))).isEmpty();
  }
}
