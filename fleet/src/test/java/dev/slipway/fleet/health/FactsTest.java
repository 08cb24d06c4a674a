package dev.slipway.fleet.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.fleet.api.cluster.ClusterSpec;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.fleet.api.cluster.ClusterStatus.ApiEnablement;
import dev.slipway.fleet.api.cluster.ClusterStatus.ApiResource;
import dev.slipway.fleet.api.cluster.ClusterStatus.Modeling;
import dev.slipway.kube.object.Quantity;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What is made of a member's answers, without a server. */
class FactsTest {
  private static Map<String, BigDecimal> room(String cpu, String pods) {
    return Quantity.amounts(Map.of("cpu", cpu, "pods", pods));
  }

  private static ClusterSpec.ResourceModel grade(int grade, String min, String max) {
    return new ClusterSpec.ResourceModel(grade, List.of(new ClusterSpec.Range("cpu", min, max)));
  }

  private static ApiEnablement api(String groupVersion) {
    return new ApiEnablement(groupVersion, List.of(new ApiResource("things", "Thing")));
  }

  @Test
  void onlyNodesThatTakePodsCountAndAreGradedByWhatIsFree() {
    Capacity capacity =
        Capacity.of(
            List.of(
                new Capacity.Node("busy", true, false, room("4", "10")),
                new Capacity.Node("idle", true, false, room("4", "10")),
                new Capacity.Node("full", true, false, room("4", "1")),
                new Capacity.Node("cordoned", true, true, room("4", "10")),
                new Capacity.Node("down", false, false, room("4", "10"))),
            List.of(
                new Capacity.Pod("busy", room("3500m", "1"), Optional.empty()),
                new Capacity.Pod("full", room("0", "1"), Optional.empty()),
                new Capacity.Pod("cordoned", room("1", "1"), Optional.empty()),
                new Capacity.Pod("", room("2", "1"), Optional.empty())));

    assertThat(capacity.nodes()).isEqualTo(new ClusterStatus.NodeSummary(5, 4));
    assertThat(capacity.summary(List.of()))
        .isEqualTo(
            new ClusterStatus.ResourceSummary(
                Map.of("cpu", "12", "pods", "21"),
                Map.of("cpu", "2", "pods", "1"),
                Map.of("cpu", "3500m", "pods", "2"),
                List.of()));
    var models = List.of(grade(0, "0", "1"), grade(1, "1", "4"), grade(2, "4", "1E"));
    assertThat(capacity.summary(models).allocatableModelings())
        .containsExactly(new Modeling(0, 1), new Modeling(1, 0), new Modeling(2, 1));
  }

  @Test
  void aGroupThatDoesNotAnswerKeepsItsEntriesAndOneThatIsGoneDoesNot() {
    Apis apis = new Apis("v1.34.0", List.of(api("v1")), Set.of("silent/v1"));
    assertThat(apis.enablements(List.of(api("gone/v1"), api("silent/v1"), api("v1"))))
        .containsExactly(api("silent/v1"), api("v1"));
  }

  @Test
  void oneLostProbeIsForgivenHoweverSlowAndAPassStartsAfresh() {
    Streak streak = new Streak(Duration.ofNanos(10));
    assertThat(streak.failed(0, 50)).isFalse();
    streak.passed();
    assertThat(streak.failed(100, 101)).isFalse();
    assertThat(streak.failed(105, 109)).isFalse();
    assertThat(streak.failed(109, 110)).isTrue();
  }
}
