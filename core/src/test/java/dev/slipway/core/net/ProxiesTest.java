package dev.slipway.core.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxiesTest {
  private static Optional<String> proxy(String url, Map<String, String> environment) {
    return new Proxies(environment).serving(HttpUrl.get(url)).map(ProxyServer::toString);
  }

  @Test
  void choosesByTheSchemeWithUpperCaseFirst() {
    Map<String, String> environment =
        Map.of(
            "HTTPS_PROXY",
            "upper:1",
            "https_proxy",
            "lower:2",
            "HTTP_PROXY",
            "",
            "http_proxy",
            "lower:3");

    assertThat(proxy("https://a.invalid", environment)).contains("upper:1");
    assertThat(proxy("http://a.invalid", environment)).contains("lower:3");
    assertThat(proxy("https://a.invalid", Map.of("HTTP_PROXY", "p:1"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '' | localhost | true
          '' | 127.3.2.1 | true
          '' | [::1] | true
          ',' | a.invalid | false
          * | 192.0.2.1 | true
          x, A.invalid | a.invalid. | true
          a.invalid | b.a.invalid | true
          a.invalid | ba.invalid | false
          .a.invalid | a.invalid | false
          *.a.invalid | b.a.invalid | true
          a.invalid:6443 | a.invalid:6443 | true
          a.invalid:6443 | a.invalid | false
          192.0.2.1 | 192.0.2.1:6443 | true
          2.1 | 192.0.2.1 | false
          192.0.2.0/25 | 192.0.2.127 | true
          192.0.2.0/25 | 192.0.2.128 | false
          192.0.2.0/99 | 192.0.2.0 | false
          0.0.0.0/0 | [2001:db8::1] | false
          2001:db8::/32 | [2001:db8::1] | true
          2001:db8:0::1 | [2001:db8::1] | true
          [2001:db8::1]:443 | [2001:db8::1] | true
          """)
  void goesDirectWhereTold(String noProxy, String host, boolean direct) {
    assertThat(
            proxy("https://" + host, Map.of("HTTPS_PROXY", "p:1", "no_proxy", noProxy)).isEmpty())
        .isEqualTo(direct);
  }

  @Test
  void readsLogins() {
    assertThat(ProxyServer.parse("socks5h://me%5Cx:p@s+s%2F@[::1]/"))
        .isEqualTo(new ProxyServer(true, "::1", 1080, "me\\x", "p@s+s/"))
        .hasToString("[::1]:1080");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ftp://u:hunter2@p",
        "http://u:hunter2",
        "u:hunter2%zz@p",
        "http://u:1/hunter2@p",
        "u:hunter2@p:0"
      })
  void refusesAnUnusableProxyWithoutQuotingIt(String url) {
    assertThatThrownBy(() -> proxy("https://a.invalid", Map.of("https_proxy", url)))
        .isInstanceOf(Failure.class)
        .hasMessageStartingWith("https_proxy is unusable")
        .hasMessageNotContaining("hunter2");
    assertThat(proxy("https://localhost", Map.of("https_proxy", url))).isEmpty();
  }
}
