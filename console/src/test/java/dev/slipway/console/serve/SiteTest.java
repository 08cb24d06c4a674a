package dev.slipway.console.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.console.feed.Feed;
import dev.slipway.core.finding.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may call, by requests written out byte for byte. */
class SiteTest implements Questions {
  private final Site site = Site.open(0, new Feed(), this);
  private final String host = "Host: 127.0.0.1:" + site.port();
  private final String token =
      "Authorization: Bearer " + site.url().reveal().replaceFirst(".*=", "");

  @Override
  public Object why(String workload) {
    return Map.of("asked", workload);
  }

  @Override
  public void examine(String place) {
    throw new Refused(404, "No such cluster.");
  }

  @AfterEach
  void stop() {
    site.close();
  }

  private String request(String line, String... headers) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), site.port())) {
      String head =
          Stream.concat(Stream.of(line + " HTTP/1.1", "Connection: close"), Stream.of(headers))
              .collect(Collectors.joining("\r\n"));
      socket.getOutputStream().write((head + "\r\n\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @Test
  void servesItsPageUnderAStrictPolicy() throws IOException {
    assertThat(request("GET /", host))
        .startsWith("HTTP/1.1 200")
        .contains(
            "default-src 'none'",
            "frame-ancestors 'none'",
            "trusted-types 'none'",
            "nosniff",
            "<title>Slipway")
        .doesNotContain("unsafe-", "Set-cookie", "Access-control");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/api/feed", "/api/why?of=a", "/api/examine?of=a", "/api/other"})
  void tellsNothingWithoutTheToken(String path) throws IOException {
    assertThat(request("GET " + path, host)).startsWith("HTTP/1.1 401");
    assertThat(request("GET " + path, host, "Authorization: Bearer ")).startsWith("HTTP/1.1 401");
    assertThat(request("GET " + path, host, token + "x")).startsWith("HTTP/1.1 401");
  }

  @Test
  void eachRunHasATokenOfItsOwn() {
    try (Site other = Site.open(0, new Feed(), this)) {
      assertThat(other.url().reveal())
          .matches("http://127.0.0.1:\\d+/#token=[\\w-]{43}")
          .doesNotContain(token.replaceFirst(".* ", ""));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Host: other.invalid",
        "Host: 127.0.0.1.other.invalid",
        "Host: localhost.invalid:80",
        "Host: ",
        "Accept: */*"
      })
  void answersToNoOtherName(String header) throws IOException {
    assertThat(request("GET /", header)).startsWith("HTTP/1.1 403");
    assertThat(request("GET /api/why?of=a", header, token)).startsWith("HTTP/1.1 403");
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://other.invalid", "http://127.0.0.1:1", "null"})
  void answersNoOtherPage(String origin) throws IOException {
    assertThat(request("GET /api/why?of=a", host, token, "Origin: " + origin))
        .startsWith("HTTP/1.1 403");
  }

  @Test
  void answersItsOwnPageAlsoThroughATunnel() throws IOException {
    assertThat(
            request(
                "GET /api/why?of=a%2Fb%26c",
                "Host: localhost:9000", "Origin: http://localhost:9000", token))
        .endsWith("{\"asked\":\"a/b&c\"}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"POST", "PUT", "PATCH", "DELETE", "OPTIONS", "HEAD"})
  void takesNoOtherMethod(String method) throws IOException {
    assertThat(request(method + " /api/why?of=a", host, token)).startsWith("HTTP/1.1 405");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/../Console.class",
        "/%2e%2e/page/main.js",
        "/style/../main.js",
        "/absent.js",
        "/style/",
        "/api/other"
      })
  void servesNoOtherFile(String path) throws IOException {
    assertThat(request("GET " + path, host, token)).startsWith("HTTP/1.1 404");
  }

  @Test
  void namesAPortThatIsTaken() {
    assertThatThrownBy(() -> Site.open(site.port(), new Feed(), this))
        .isInstanceOfSatisfying(
            Failure.class,
            failure ->
                assertThat(failure.findings().getFirst().code()).isEqualTo("console-port-taken"));
  }
}
