package dev.slipway.doctor.gather;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.doctor.Scene;
import dev.slipway.doctor.view.Cluster;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LogChoiceTest {
  private static final String RUNNING = "state: {running: {}}";
  private final Scene scene =
      Scene.of(
          """
          {apiVersion: v1, kind: Node, metadata: {name: up}, status: {conditions: [{type: Ready, status: "True"}]}}
          ---
          {apiVersion: v1, kind: Node, metadata: {name: down}}
          """);

  @Test
  void ailingPodsOfInterestComeFirstAndThoseThatCannotAnswerNever() {
    pod("shop", "healthy", "up", true, RUNNING);
    pod("away", "healthy-elsewhere", "up", true, RUNNING);
    pod("away", "ailing-elsewhere", "up", false, RUNNING);
    pod("shop", "restarted", "up", false, RUNNING + ", lastState: {terminated: {exitCode: 1}}");
    pod("shop", "never-started", "up", false, "state: {waiting: {reason: ErrImagePull}}");
    pod("shop", "stranded", "down", false, RUNNING);

    assertThat(chosen(Limits.THOROUGH))
        .containsExactly("restarted", "restarted previous", "ailing-elsewhere", "healthy");
    assertThat(chosen(Limits.GLANCE)).doesNotContain("healthy");
  }

  private List<String> chosen(Limits limits) {
    return LogChoice.of(new Cluster(scene.evidence()), Set.of("shop"), limits).stream()
        .map(it -> it.container().pod().object().name() + (it.previous() ? " previous" : ""))
        .toList();
  }

  private void pod(String namespace, String name, String node, boolean ready, String state) {
    scene.and(
        """
        {apiVersion: v1, kind: Pod, metadata: {namespace: %s, name: %s},
         spec: {nodeName: %s, containers: [{name: c}]},
         status: {conditions: [{type: Ready, status: "%s"}], containerStatuses: [{name: c, %s}]}}
        """
            .formatted(namespace, name, node, ready ? "True" : "False", state));
  }
}
