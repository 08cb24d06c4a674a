package dev.slipway.aws.roll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.spec.GroupRole;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser.Cause;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WholenessTest {
  private static List<String> gaps(Census census, String... excused) {
    Set<String> groups =
        Wholeness.of(census.cluster(), Wholeness.Depth.SERVING, GroupRole.values()).groups();
    return new Wholeness(Wholeness.Depth.SERVING, groups, Set.of(excused))
        .gaps(census).stream()
            .map(gap -> gap.finding().code() + (gap.lasting() ? "!" : ""))
            .toList();
  }

  private static Census with(Census census, KubeObject pod) {
    return new Census(
        census.cluster(),
        census.groups(),
        Stream.concat(census.pods().stream(), Stream.of(pod)).toList(),
        "");
  }

  @Test
  void aFailedBootComesFirstAndEndsTheWait() {
    assertThat(gaps(Censuses.of("c1", "w1"))).isEmpty();
    assertThat(gaps(Censuses.of("c1:noetcd", "w1:unready", "w2:failed")))
        .containsExactly("boot-failed!", "node-not-ready", "etcd-member-down");
  }

  @Test
  void anInstanceThatIsGoneOrDetachedFillsNoPlace() {
    assertThat(gaps(Censuses.of("c1", "w1", "w2:detached,unready").without(Set.of("w1"))))
        .containsExactly("group-short");
  }

  @Test
  void aPendingCriticalPodComesWithTheSchedulersWords() {
    Census census = with(Censuses.of("c1", "w1"), Censuses.pod("ebs", "", false));

    assertThat(
            Wholeness.of(census.cluster(), Wholeness.Depth.SERVING, GroupRole.values())
                .gaps(census))
        .extracting(Cause::finding)
        .extracting(Finding::message)
        .containsExactly(
            "The critical Pod kube-system/ebs has no node: \"0/2 nodes are available\".");
  }

  @Test
  void whatAnExcusedInstanceCausesIsExcusedToo() {
    Census census =
        with(
            with(Censuses.of("c1", "w1:unready"), Censuses.pod("a", "", false)),
            Censuses.pod("b", "w1", false));

    assertThat(gaps(census)).hasSize(3);
    assertThat(gaps(census, "w1")).isEmpty();
  }
}
