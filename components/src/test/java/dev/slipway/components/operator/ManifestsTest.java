package dev.slipway.components.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.components.stack.ChartSource;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestsTest {
  @ParameterizedTest
  @ValueSource(strings = {"file:///srv/mirror", "http://localhost:8080", "me:word@127.0.0.1:3128"})
  void aSourceOnThisMachineIsOfNoUseToAPod(String address) {
    assertThat(Manifests.check(Map.of("https_proxy", address)))
        .extracting(Finding::subject)
        .containsExactly("HTTPS_PROXY");
  }

  @Test
  void aProxysLoginIsInTheSecretAlone() {
    Map<String, String> environment =
        Map.of("HTTPS_PROXY", "http://me:s3cret@localhost.example:80");
    ChartSource.Objects chart =
        (ChartSource.Objects) Manifests.stack("image", environment).units().getFirst().source();

    assertThat(Manifests.check(environment)).isEmpty();
    assertThat(chart.objects())
        .filteredOn(object -> object.toString().contains("s3cret"))
        .extracting(object -> Json.text(object.path("kind")))
        .containsExactly("Secret");
  }
}
