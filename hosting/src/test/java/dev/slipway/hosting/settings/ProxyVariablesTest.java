package dev.slipway.hosting.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProxyVariablesTest {
  @Test
  void theHubsOwnServicesStayDirect() {
    assertThat(
            ProxyVariables.from(
                Map.of("https_proxy", "proxy.invalid:3128", "NO_PROXY", "10.0.0.0/8")))
        .isEqualTo(Map.of("HTTPS_PROXY", "proxy.invalid:3128", "NO_PROXY", "10.0.0.0/8,.svc"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "http://me:hidden@localhost:3128",
        "http://[::1]:1",
        "ftp://me:hidden@proxy.invalid"
      })
  void oneThatNoPodCouldUseIsRefusedWithoutItsLogin(String proxy) {
    assertThatThrownBy(() -> ProxyVariables.from(Map.of("HTTPS_PROXY", proxy)))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("HTTPS_PROXY")
        .hasMessageNotContaining("hidden");
  }
}
