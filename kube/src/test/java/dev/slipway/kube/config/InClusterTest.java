package dev.slipway.kube.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.kube.client.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InClusterTest {
  private static final Map<String, String> POD =
      Map.of("KUBERNETES_SERVICE_HOST", "fd00::1", "KUBERNETES_SERVICE_PORT", "443");

  @TempDir Path account;

  @Test
  void followsTheTokenAsItIsRotated() throws IOException {
    Files.writeString(account.resolve("ca.crt"), "authority");
    Files.writeString(account.resolve("token"), "first\n");
    Endpoint endpoint = InCluster.endpoint(POD, account).orElseThrow();
    Files.writeString(account.resolve("token"), "second\n");

    assertThat(endpoint.url()).isEqualTo("https://[fd00::1]:443");
    assertThat(endpoint.credentials().current().token()).isEqualTo("second");
  }

  @Test
  void tellsAPodWithoutATokenFromNoPod() {
    assertThat(InCluster.endpoint(Map.of(), account)).isEmpty();
    assertThatThrownBy(() -> InCluster.endpoint(POD, account))
        .hasMessageContaining("credentials cannot be read");
  }
}
