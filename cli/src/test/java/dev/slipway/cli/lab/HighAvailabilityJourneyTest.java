package dev.slipway.cli.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Three control planes behind haproxy, and two workers. */
@Tag("long")
class HighAvailabilityJourneyTest {
  @RegisterExtension static final Lab LAB = new Lab(5);

  @Test
  @Timeout(value = 20, unit = TimeUnit.MINUTES)
  void itServesWithAnyControlPlaneOffAndAfterAReboot() throws IOException {
    String file = Lab.caseFile("lab-5.yaml");
    LAB.apply(file);
    LAB.smoke("ha", 5);
    assertThat(LAB.apply(file)).isEmpty();

    for (int off = 1; off <= 3; off++) {
      LAB.lab("stop", off);
      String name = "while-" + off + "-is-off";
      await()
          .atMost(Duration.ofMinutes(2))
          .ignoreExceptions()
          .untilAsserted(
              () -> {
                LAB.kubectl("ha", "annotate", "--overwrite", "node", "node4", "seen=" + name)
                    .successfully();
                assertThat(
                        LAB.on(
                            4,
                            "kubectl --kubeconfig /etc/kubernetes/kubelet.conf --request-timeout=5s get node node4 -o yaml"))
                    .contains(name);
              });
      LAB.lab("start", off);
      assertThat(LAB.apply(file)).isEmpty();
    }

    LAB.reboot("ha", 5);
    LAB.smoke("ha", 5);
  }
}
