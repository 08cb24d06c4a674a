package dev.slipway.kube.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.pki.Tls;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxyTest {
  private static final Call NAMESPACES = Call.get("/api/v1/namespaces");

  /** No resolver knows this name, so only a proxy can lead to it. */
  private static final String FAR = "https://member.invalid:6443";

  private final Server server = Servers.bare("kube");
  private TunnelProxy proxy;

  @BeforeEach
  void start() throws IOException {
    proxy = new TunnelProxy(URI.create(server.url()).getPort());
  }

  @AfterEach
  void stop() throws IOException {
    proxy.close();
  }

  private Endpoint endpoint(String url, String proxyUrl, Map<String, String> headers) {
    Credentials admin = Credentials.certificate(server.admin());
    return new Endpoint(url, server.authorityPem(), admin, false, "localhost", proxyUrl, headers);
  }

  private static int status(Endpoint endpoint, Call call, Map<String, String> environment) {
    try (Transport transport = new Transport(endpoint, Network.of(environment));
        Reply reply = transport.send(call)) {
      return reply.status();
    }
  }

  private static int status(Endpoint endpoint) {
    return status(endpoint, NAMESPACES, Map.of());
  }

  @Test
  void tunnelsThroughAnHttpProxyWithItsLoginAndHeaders() {
    assertThat(status(endpoint(FAR, "http://u:p@" + proxy.address(), Map.of("X-Tenant", "a"))))
        .isEqualTo(200);
    assertThat(proxy.heard.getFirst())
        .startsWith("CONNECT member.invalid:6443 ")
        .contains("X-Tenant: a");
  }

  @Test
  void tunnelsThroughASocksProxyByNameOrAddress() {
    String url = "socks5://u:p@" + proxy.address();
    String near = "127.0.0.1:" + URI.create(server.url()).getPort();

    assertThat(status(endpoint(FAR, url, Map.of()))).isEqualTo(200);
    assertThat(status(endpoint("https://" + near, url, Map.of()))).isEqualTo(200);
    assertThat(proxy.heard).containsExactly("SOCKS member.invalid:6443", "SOCKS " + near);
  }

  @ParameterizedTest
  @CsvSource({"http,authenticate", "socks5,rejects the login"})
  void namesTheProxyThatRefuses(String scheme, String words) {
    assertThatThrownBy(
            () -> status(endpoint(FAR, scheme + "://u:hunter2@" + proxy.address(), Map.of())))
        .isInstanceOf(ApiException.class)
        .hasMessageContainingAll("through the proxy " + proxy.address(), words)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void followsTheEnvironmentExceptToLoopback() {
    Map<String, String> environment = Map.of("https_proxy", "u:p@" + proxy.address());

    assertThat(status(endpoint(server.url(), "", Map.of()), NAMESPACES, environment))
        .isEqualTo(200);
    assertThat(proxy.heard).isEmpty();
    assertThat(status(endpoint(FAR, "", Map.of()), NAMESPACES, environment)).isEqualTo(200);
    assertThat(proxy.heard).hasSize(1);
    assertThatThrownBy(
            () -> status(endpoint(FAR, "", Map.of()), NAMESPACES, Map.of("HTTPS_PROXY", "ftp://p")))
        .isInstanceOf(ApiException.class)
        .hasMessageContaining("HTTPS_PROXY is unusable");
  }

  @Test
  void takesAPrivateAuthorityFromTheEnvironment(@TempDir Path folder) throws IOException {
    Path bundle = Files.writeString(folder.resolve("ca.pem"), server.authorityPem());
    Endpoint endpoint = Endpoint.of(server.url(), "", Credentials.certificate(server.admin()));

    assertThat(status(endpoint, NAMESPACES, Map.of("SSL_CERT_FILE", bundle.toString())))
        .isEqualTo(200);
    assertThatThrownBy(() -> status(endpoint)).hasMessageContaining("not signed");
  }

  @Test
  void asksForTheServerName() throws IOException {
    var usual = Tls.context(Tls.trusting(server.authorityPem()), null).getSocketFactory();
    int port = URI.create(server.url()).getPort();
    try (Socket socket =
        NamingSockets.askingFor("kubernetes", usual).createSocket("127.0.0.1", port)) {
      assertThat(((SSLSocket) socket).getSSLParameters().getServerNames())
          .containsExactly(new SNIHostName("kubernetes"));
    }
  }

  @Test
  void refusesAnUnusableProxyUrlAtOnce() {
    assertThatThrownBy(
            () -> new KubeClient(endpoint(FAR, "ftp://u:hunter2@" + proxy.address(), Map.of())))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hunter2\nmore", "hunter2é", "hunter2\0"})
  void quotesNothingThatHttpCannotCarry(String secret) {
    String url = "http://u:p@" + proxy.address();
    Endpoint usable = endpoint(FAR, url, Map.of());
    List<Runnable> calls =
        List.of(
            () ->
                status(Endpoint.of(server.url(), server.authorityPem(), Credentials.token(secret))),
            () -> status(endpoint(FAR, url, Map.of("X-Key", secret))),
            () -> status(usable, NAMESPACES.header("X-Key", secret), Map.of()),
            () -> status(usable, NAMESPACES.header(secret, ""), Map.of()));

    for (Runnable call : calls) {
      assertThatThrownBy(call::run)
          .isInstanceOf(ApiException.class)
          .hasMessageContaining("HTTP cannot carry")
          .hasMessageNotContaining("hunter2")
          .hasNoCause();
    }
  }
}
