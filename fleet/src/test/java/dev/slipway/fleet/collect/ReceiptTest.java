package dev.slipway.fleet.collect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.kube.object.KubeObject;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class ReceiptTest {
  @Test
  void anAnswerCountsForItsOwnGenerationAlone() {
    assertThat(Receipt.read(work(2)))
        .hasValueSatisfying(
            delivery -> {
              assertThat(delivery.isApplied()).isTrue();
              assertThat(delivery.health()).isEqualTo(Health.HEALTHY);
              assertThat(delivery.status().toString()).contains("readyReplicas");
            });
    assertThat(Receipt.read(work(3))).isEmpty();
    assertThat(Receipt.read(work(1))).isEmpty();
  }

  @Test
  void anAgentThatIgnoresScriptsIsNotBelieved() {
    Work answered = work(2);
    ObjectNode scripted = answered.object().copy();
    scripted
        .withObjectProperty("spec")
        .put(
            "rules",
            "{\"version\":1,\"rules\":[{\"operation\":\"InterpretHealth\",\"script\":\"x\"}]}");
    Work work =
        new Work(
            new KubeObject(scripted),
            answered.specDigest(),
            answered.status(),
            answered.template());
    assertThat(Receipt.read(work))
        .hasValueSatisfying(
            delivery -> {
              assertThat(delivery.health()).isEqualTo(Health.UNKNOWN);
              assertThat(delivery.trouble()).contains("upgrade it");
            });
  }

  private static Work work(int generation) {
    String sample =
        """
      {metadata: {name: w, generation: %d},
       status: {observedGeneration: 2, result: Applied, manifestStatuses: [{identifier: {kind: Deployment}, health: Healthy, status: {readyReplicas: 1}}]}}
      """
            .formatted(generation);
    return Work.of(new KubeObject(Yaml.parse(sample).asObject()));
  }
}
