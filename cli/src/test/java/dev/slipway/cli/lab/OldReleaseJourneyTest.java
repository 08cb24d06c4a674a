package dev.slipway.cli.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A real user's file for Kubernetes 1.25, with its downloads sent over SSH. */
@Tag("long")
class OldReleaseJourneyTest {
  @RegisterExtension static final Lab LAB = new Lab(4);

  @Test
  @Timeout(value = 20, unit = TimeUnit.MINUTES)
  void itIsBuiltWithFallbacksAndAWorkerJoinsByScript() throws IOException {
    String both = Lab.caseFile("kubesphere-3.3-on-1.25.yaml");
    String file = both.substring(0, both.indexOf("\n---"));
    LAB.set("SLIPWAY_MIRROR", LAB.cache().resolve("mirror").toUri().toString());

    assertThat(Lab.values(LAB.run("apply", file, "--yes").path("findings"), "message"))
        .anyMatch(message -> message.contains("IPVS"));
    LAB.smoke("sample", 3);
    assertThat(LAB.apply(file)).isEmpty();

    LAB.set("SLIPWAY_MIRROR", "http://10.77.0.1:8080");
    assertThat(LAB.on(4, Json.text(LAB.run("recipe", file).path("script"))))
        .endsWith("node4 has joined.");
    await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () -> LAB.kubectl("sample", "wait", "--for=condition=Ready", "node/node4").code() == 0);
    LAB.smoke("sample", 4);

    LAB.reboot("sample", 4);
    LAB.smoke("sample", 4);
  }
}
