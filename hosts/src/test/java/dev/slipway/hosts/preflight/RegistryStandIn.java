package dev.slipway.hosts.preflight;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.core.pki.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLParameters;
import okhttp3.Credentials;

/** Serves manifests on loopback. It also answers as an HTTP proxy, for any registry. */
final class RegistryStandIn implements AutoCloseable {
  static final String USER = "robot";
  static final String PASSWORD = "p\"a\\s's $(word) @:%";

  enum Guard {
    NONE,
    BASIC,
    BEARER
  }

  final List<String> requests = new CopyOnWriteArrayList<>();
  final List<String> proxyLogins = new CopyOnWriteArrayList<>();
  private final HttpServer server;
  private final Guard guard;

  private RegistryStandIn(HttpServer server, Guard guard) {
    this.server = server;
    this.guard = guard;
    server.createContext("/", this::answer);
    server.start();
  }

  static RegistryStandIn plain(Guard guard) throws IOException {
    return new RegistryStandIn(HttpServer.create(loopback(), 0), guard);
  }

  /** It demands a client certificate from the same CA. */
  static RegistryStandIn secure(CertificateAuthority ca) throws IOException {
    Identity own = ca.issue(Subject.server("registry", List.of("127.0.0.1")), Duration.ofDays(1));
    HttpsServer server = HttpsServer.create(loopback(), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(Tls.context(Tls.trusting(ca.certificatePem()), own)) {
          @Override
          public void configure(HttpsParameters parameters) {
            SSLParameters tls = getSSLContext().getDefaultSSLParameters();
            tls.setNeedClientAuth(true);
            parameters.setSSLParameters(tls);
          }
        });
    return new RegistryStandIn(server, Guard.NONE);
  }

  static InetSocketAddress loopback() {
    return new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
  }

  static String login() {
    return Credentials.basic(USER, PASSWORD, UTF_8);
  }

  String host() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private void answer(HttpExchange exchange) throws IOException {
    requests.add(exchange.getRequestURI().toString());
    proxyLogins.addAll(exchange.getRequestHeaders().getOrDefault("Proxy-Authorization", List.of()));
    String path = exchange.getRequestURI().getPath();
    String given = exchange.getRequestHeaders().getFirst("Authorization");
    if (path.equals("/token")) {
      boolean known = login().equals(given);
      send(exchange, known ? 200 : 401, known ? "{\"token\":\"granted\"}" : "{}");
    } else if (guard == Guard.BASIC && !login().equals(given)) {
      challenge(exchange, "Basic realm=\"registry\"");
    } else if (guard == Guard.BEARER && !"Bearer granted".equals(given)) {
      challenge(exchange, "Bearer realm=\"http://" + host() + "/token\",service=\"stand-in\"");
    } else {
      manifest(exchange, path.substring(path.lastIndexOf('/') + 1));
    }
  }

  private static void manifest(HttpExchange exchange, String tag) throws IOException {
    switch (tag) {
      case "there" -> send(exchange, 200, "{\"schemaVersion\":2}");
      case "everywhere" -> send(exchange, 200, index("amd64", "arm64"));
      case "mainframe" -> send(exchange, 200, index("s390x"));
      case "busy" -> send(exchange, 429, "{}");
      case "portal" -> send(exchange, 200, "<html>Please sign in</html>");
      case "moved" -> {
        exchange.getResponseHeaders().add("Location", "there");
        send(exchange, 307, "moved");
      }
      default -> send(exchange, 404, "{}");
    }
  }

  private static String index(String... archs) {
    return Stream.of(archs)
        .map(arch -> "{\"platform\":{\"os\":\"linux\",\"architecture\":\"" + arch + "\"}}")
        .collect(Collectors.joining(",", "{\"schemaVersion\":2,\"manifests\":[", "]}"));
  }

  private static void challenge(HttpExchange exchange, String header) throws IOException {
    exchange.getResponseHeaders().add("WWW-Authenticate", header);
    send(exchange, 401, "{}");
  }

  private static void send(HttpExchange exchange, int status, String body) throws IOException {
    try (exchange) {
      byte[] bytes = body.getBytes(UTF_8);
      exchange.sendResponseHeaders(status, bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
