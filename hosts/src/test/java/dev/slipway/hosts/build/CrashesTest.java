package dev.slipway.hosts.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.plan.Diagnoser;
import java.util.List;
import org.junit.jupiter.api.Test;

class CrashesTest {
  @Test
  void refusedSettingsEndAWaitUnlessAStepIsStillToChangeThem() {
    List<Diagnoser.Cause> causes =
        Crashes.in(
            "node1",
            """
        == kube-apiserver
        Error: invalid argument "soon" for "--request-timeout" flag: time: invalid duration "soon"
        == kube-scheduler
        E1225 run.go:72] "command failed" err="dial tcp 10.0.0.1:6443: connect: connection refused"
        """,
            "host/node1/control-plane");

    assertThat(causes).extracting(Diagnoser.Cause::lasting).containsExactly(true, false);
    assertThat(causes.getFirst().finding().message())
        .startsWith(
            "kube-apiserver on node1 refuses its settings: Error: invalid argument \"soon\"");
    assertThat(causes.getFirst().mendedBy()).containsExactly("host/node1/control-plane");
  }

  @Test
  void silenceIsNoCause() {
    assertThat(Crashes.in("node1", "")).isEmpty();
    assertThat(Crashes.in("node1", "== kubelet\n")).isEmpty();
  }
}
