package dev.slipway.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.core.pki.Tls;
import dev.slipway.core.text.Sha256;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.Credentials;

/** As much of a registry as a push and a pull need, behind TLS and a login. */
final class LoopbackRegistry implements AutoCloseable {
  static final String USER = "robot";
  static final String PASSWORD = "p\"a's $(word) @%";

  final CertificateAuthority authority = CertificateAuthority.create("registry");
  final Map<String, byte[]> blobs = new ConcurrentHashMap<>();
  final Map<String, byte[]> manifests = new ConcurrentHashMap<>();
  final AtomicInteger uploads = new AtomicInteger();
  private final Map<String, byte[]> arriving = new ConcurrentHashMap<>();
  private final HttpsServer server;

  LoopbackRegistry() throws IOException {
    Identity own =
        authority.issue(Subject.server("registry", List.of("127.0.0.1")), Duration.ofDays(1));
    server = HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(Tls.context(Tls.trusting(""), own)));
    server.createContext("/", this::answer);
    server.start();
  }

  String host() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      String path = exchange.getRequestURI().getPath();
      String last = path.substring(path.lastIndexOf('/') + 1);
      String login = exchange.getRequestHeaders().getFirst("Authorization");
      if (!Credentials.basic(USER, PASSWORD).equals(login)) {
        exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"registry\"");
        exchange.sendResponseHeaders(401, -1);
      } else if (path.contains("/uploads/")) {
        upload(exchange, last, body);
      } else if (exchange.getRequestMethod().equals("PUT")) {
        manifests.put(last, body);
        exchange.getResponseHeaders().set("Docker-Content-Digest", "sha256:" + Sha256.of(body));
        exchange.sendResponseHeaders(201, -1);
      } else {
        send(exchange, (path.contains("/blobs/") ? blobs : manifests).get(last));
      }
    }
  }

  private void upload(HttpExchange exchange, String id, byte[] body) throws IOException {
    String method = exchange.getRequestMethod();
    if (method.equals("PUT")) {
      blobs.put("sha256:" + Sha256.of(arriving.get(id)), arriving.get(id));
      exchange.sendResponseHeaders(201, -1);
      return;
    }
    String upload = method.equals("POST") ? String.valueOf(uploads.incrementAndGet()) : id;
    arriving.put(upload, body);
    exchange.getResponseHeaders().set("Location", "/v2/any/blobs/uploads/" + upload);
    exchange.sendResponseHeaders(202, -1);
  }

  private static void send(HttpExchange exchange, byte[] stored) throws IOException {
    byte[] content =
        stored != null
            ? stored
            : "{\"errors\":[{\"code\":\"MANIFEST_UNKNOWN\",\"message\":\"unknown\"}]}"
                .getBytes(UTF_8);
    int status = stored != null ? 200 : 404;
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange
          .getResponseHeaders()
          .set("Content-Length", stored != null ? "" + content.length : "0");
      exchange.sendResponseHeaders(status, -1);
    } else {
      exchange.sendResponseHeaders(status, content.length);
      exchange.getResponseBody().write(content);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
