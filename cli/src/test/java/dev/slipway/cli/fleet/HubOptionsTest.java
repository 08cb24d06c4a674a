package dev.slipway.cli.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.fleet.install.HubInstall;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HubOptionsTest {
  @TempDir Path home;

  private static void assertFails(
      HubOptions options, Map<String, String> environment, String code) {
    assertThatThrownBy(() -> options.connect(environment).close())
        .isInstanceOfSatisfying(
            Failure.class,
            failure ->
                assertThat(failure.findings()).extracting(Finding::code).containsExactly(code));
  }

  @Test
  void saysSoWhenThereIsNoHubToBeFound() {
    assertFails(new HubOptions(), Map.of("HOME", home.toString()), "no-hub");
  }

  @Test
  void tellsAHubFromAnyOtherCluster() {
    Server server = Servers.bare("becomes-a-hub");
    Map<String, String> environment =
        Map.of("HOME", home.toString(), "KUBECONFIG", server.kubeconfig().toString());
    HubOptions options = new HubOptions();
    assertFails(options, environment, "not-a-hub");

    try (KubeClient admin = new KubeClient(Kubeconfig.read(server.kubeconfig()).endpoint())) {
      HubInstall.install(admin);
    }
    options.kubeconfig = server.kubeconfig();
    try (KubeClient hub = options.connect(Map.of("HOME", home.toString()))) {
      assertThat(hub.endpoint().url()).isEqualTo(server.url());
    }

    options.context = "another";
    assertFails(options, environment, "kubeconfig-unknown-context");
  }
}
