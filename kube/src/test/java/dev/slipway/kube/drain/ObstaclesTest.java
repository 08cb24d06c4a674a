package dev.slipway.kube.drain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class ObstaclesTest {
  private static KubeObject pod(String owner, String phase, boolean ready) {
    ObjectNode pod = Resource.PODS.blank(new Key("shop", "web-1"));
    pod.withObject("/metadata/labels").put("app", "web");
    if (!owner.isEmpty()) {
      pod.withArray("/metadata/ownerReferences")
          .addObject()
          .put("kind", owner)
          .put("controller", true);
    }
    pod.withObject("/spec").put("nodeName", "one");
    pod.withObject("/status")
        .put("phase", phase)
        .putArray("conditions")
        .add(Json.tree(Condition.of("Ready", ready, "", "")));
    return new KubeObject(pod);
  }

  private static KubeObject budget(String name, int expected, int desired) {
    ObjectNode budget = Obstacles.BUDGETS.blank(new Key("shop", name));
    budget.withObject("/spec/selector/matchLabels").put("app", "web");
    budget.withObject("/status").put("expectedPods", expected).put("desiredHealthy", desired);
    return new KubeObject(budget);
  }

  private static List<String> codes(KubeObject pod, KubeObject... budgets) {
    return Obstacles.to(List.of(pod), List.of(budgets)).stream().map(Finding::code).toList();
  }

  @Test
  void namesABudgetThatNeverAllowsAnEviction() {
    assertThat(
            Obstacles.to(List.of(pod("ReplicaSet", "Running", true)), List.of(budget("web", 1, 1))))
        .extracting(Finding::message)
        .containsExactly(
            "PodDisruptionBudget shop/web wants 1 of 1 pod healthy, so Pod shop/web-1 can never be evicted from one.");
  }

  @Test
  void oneThatOnlyWaitsForAnotherReplicaIsNoObstacle() {
    assertThat(codes(pod("ReplicaSet", "Running", true), budget("web", 2, 1))).isEmpty();
  }

  @Test
  void podsThatNeedNoLeaveAreNotHeld() {
    KubeObject strict = budget("web", 1, 1);

    assertThat(codes(pod("DaemonSet", "Running", true), strict)).isEmpty();
    assertThat(codes(pod("ReplicaSet", "Pending", false), strict)).isEmpty();
    assertThat(codes(pod("", "Succeeded", false), strict)).isEmpty();
  }

  @Test
  void namesOverlapsAndPodsThatNothingWouldMakeAgain() {
    assertThat(codes(pod("", "Running", true), budget("a", 3, 1), budget("b", 3, 1)))
        .containsExactly("budgets-overlap", "pods-not-recreated");
  }
}
