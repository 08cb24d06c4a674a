package dev.slipway.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.slipway.core.json.Json;
import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.core.pki.Tls;
import dev.slipway.core.text.Sha256;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/**
 * A registry on loopback as the large ones are: behind TLS of its own CA, with a token for each
 * repository. Like Distribution, it refuses a manifest whose parts it lacks.
 */
public final class ImageServer implements AutoCloseable {
  public static final String USER = "robot$ci";
  public static final String PASSWORD = "p\"a's $(word) @%";

  private static final Pattern CALL = Pattern.compile("/v2/(.+?)/(manifests|blobs)/(.+)");
  private static final Pattern DIGEST = Pattern.compile("sha256:[0-9a-f]{64}");

  /** By repository, then "@", then a tag or a digest. */
  public final Map<String, byte[]> content = new ConcurrentHashMap<>();

  /** Such as "GET /v2/app/manifests/1", of those that came with a good token. */
  public final List<String> calls = new CopyOnWriteArrayList<>();

  /** With any, it is a Harbor. */
  public final Set<String> projects = ConcurrentHashMap.newKeySet();

  private final CertificateAuthority authority = CertificateAuthority.create("registry");
  private final HttpsServer server;

  /** By upload, the blob that came ahead of its digest. */
  private final Map<String, byte[]> arriving = new ConcurrentHashMap<>();

  public ImageServer() throws IOException {
    Identity own =
        authority.issue(
            Subject.server("registry", List.of("127.0.0.1", "images.test")), Duration.ofDays(1));
    server = HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(Tls.context(Tls.trustingAll(), own)));
    server.createContext("/", this::answer);
    server.start();
  }

  public InetSocketAddress address() {
    return server.getAddress();
  }

  public String host() {
    return "127.0.0.1:" + address().getPort();
  }

  public String authorityPem() {
    return authority.certificatePem();
  }

  /** Adds an image such as {@code team/app:1}, as an index of these builds. Returns its digest. */
  public String add(String name, String... arches) {
    String repository = name.substring(0, name.indexOf(':'));
    ObjectNode index =
        Json.object()
            .put("schemaVersion", 2)
            .put("mediaType", "application/vnd.oci.image.index.v1+json");
    for (String arch : arches) {
      ObjectNode manifest = Json.object().put("schemaVersion", 2);
      manifest.set(
          "config", store(repository, "config.v1+json", Json.bytes(Map.of("architecture", arch))));
      manifest
          .putArray("layers")
          .add(store(repository, "layer.v1.tar", (name + " for " + arch).getBytes(UTF_8)));
      ObjectNode entry = store(repository, "manifest.v1+json", Json.bytes(manifest));
      entry.putObject("platform").put("os", "linux").put("architecture", arch);
      index.withArray("manifests").add(entry);
    }
    content.put(name.replace(':', '@'), Json.bytes(index));
    return Json.text(store(repository, "index.v1+json", Json.bytes(index)).path("digest"));
  }

  private ObjectNode store(String repository, String type, byte[] bytes) {
    String digest = "sha256:" + Sha256.of(bytes);
    content.put(repository + "@" + digest, bytes);
    return Json.object()
        .put("mediaType", "application/vnd.oci.image." + type)
        .put("digest", digest)
        .put("size", bytes.length);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      String path = exchange.getRequestURI().getPath();
      String query = Objects.toString(exchange.getRequestURI().getQuery(), "");
      String login = Objects.toString(exchange.getRequestHeaders().getFirst("Authorization"), "");
      boolean known =
          login.equals(
              "Basic "
                  + Base64.getEncoder().encodeToString((USER + ":" + PASSWORD).getBytes(UTF_8)));
      Matcher call = CALL.matcher(path);
      if (path.equals("/token")) {
        send(
            exchange,
            known ? 200 : 401,
            known
                ? Json.bytes(Map.of("token", query.replaceFirst(".*scope=([^&]*).*", "$1")))
                : new byte[0]);
      } else if (path.startsWith("/api/") && !projects.isEmpty()) {
        harbor(exchange, query, known, body);
      } else if (call.matches()
          && login.matches(
              "Bearer repository:"
                  + Pattern.quote(call.group(1))
                  + (isRead(exchange) ? ":pull.*" : ":pull,push"))) {
        calls.add(exchange.getRequestMethod() + " " + path);
        serve(exchange, call.group(1), call.group(3), query, body);
      } else {
        exchange
            .getResponseHeaders()
            .set(
                "WWW-Authenticate",
                "Bearer realm=\"https://%s/token\",service=\"test\""
                    .formatted(exchange.getRequestHeaders().getFirst("Host")));
        send(exchange, 401, new byte[0]);
      }
    }
  }

  private void serve(
      HttpExchange exchange, String repository, String name, String query, byte[] sent)
      throws IOException {
    if (!projects.isEmpty() && !projects.contains(repository.replaceFirst("/.*", ""))) {
      send(exchange, 401, new byte[0]);
    } else if (isRead(exchange)) {
      byte[] stored = content.get(repository + "@" + name);
      send(exchange, stored == null ? 404 : 200, Objects.requireNonNullElse(stored, new byte[0]));
    } else if (name.equals("uploads/") || exchange.getRequestMethod().equals("PATCH")) {
      String upload = name.equals("uploads/") ? name + UUID.randomUUID() : name;
      arriving.put(upload, sent);
      exchange
          .getResponseHeaders()
          .set("Location", "/v2/" + repository + "/blobs/" + upload + "?state=x");
      send(exchange, 202, new byte[0]);
    } else {
      byte[] earlier = Objects.requireNonNullElse(arriving.remove(name), sent);
      byte[] body = sent.length > 0 ? sent : earlier;
      boolean isBlob = name.startsWith("uploads/");
      boolean whole =
          isBlob
              ? query.equals("state=x&digest=sha256:" + Sha256.of(body))
              : DIGEST
                  .matcher(new String(body, UTF_8))
                  .results()
                  .allMatch(part -> content.containsKey(repository + "@" + part.group()));
      if (whole) {
        content.put(repository + "@sha256:" + Sha256.of(body), body);
        content.compute(repository + "@" + name, (_, _) -> isBlob ? null : body);
      }
      send(exchange, whole ? 201 : 400, new byte[0]);
    }
  }

  private void harbor(HttpExchange exchange, String query, boolean known, byte[] body)
      throws IOException {
    if (exchange.getRequestURI().getPath().endsWith("/ping")) {
      send(exchange, 200, "Pong".getBytes(UTF_8));
    } else if (isRead(exchange)) {
      send(
          exchange, projects.contains(query.replace("project_name=", "")) ? 200 : 404, new byte[0]);
    } else {
      send(
          exchange,
          known && projects.add(Json.text(Json.parse(body).path("project_name"))) ? 201 : 403,
          new byte[0]);
    }
  }

  private static boolean isRead(HttpExchange exchange) {
    return Set.of("GET", "HEAD").contains(exchange.getRequestMethod());
  }

  private static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
    boolean bare = body.length == 0 || exchange.getRequestMethod().equals("HEAD");
    exchange.sendResponseHeaders(status, bare ? -1 : body.length);
    if (!bare) {
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
