package dev.slipway.console.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.slipway.console.feed.Feed;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Secret;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the page, its feed and its questions on loopback. */
public final class Site implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Site.class);
  private static final String LOOPBACK = "127.0.0.1";

  /** The page takes a longer silence for a console that is gone. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(2);

  /** A burst of changes is drawn a few times a second, and not once for each. */
  private static final Duration GATHERING = Duration.ofMillis(150);

  private static final Map<String, String> PRECAUTIONS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
              + "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
              + "require-trusted-types-for 'script'; trusted-types 'none'",
          "Cross-Origin-Opener-Policy",
          "same-origin",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "X-Content-Type-Options",
          "nosniff",
          "Referrer-Policy",
          "no-referrer",
          "Cache-Control",
          "no-store");

  private final HttpServer server;
  private final Feed feed;
  private final Questions questions;
  private final Guard guard = Guard.withNewToken();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

  private Site(HttpServer server, Feed feed, Questions questions) {
    this.server = server;
    this.feed = feed;
    this.questions = questions;
  }

  /** On this port, or on any that is free for 0. */
  public static Site open(int port, Feed feed, Questions questions) {
    Site site = new Site(listen(port), feed, questions);
    site.server.createContext("/", site::handle);
    site.server.setExecutor(site.threads);
    site.server.start();
    return site;
  }

  public int port() {
    return server.getAddress().getPort();
  }

  /** The token is its fragment, which a browser sends to no server and in no Referer. */
  public Secret url() {
    return new Secret("http://%s:%d/#token=%s".formatted(LOOPBACK, port(), guard.token().reveal()));
  }

  @Override
  public void close() {
    closed.countDown();
    server.stop(0);
    threads.shutdownNow();
  }

  private static HttpServer listen(int port) {
    try {
      return HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral(LOOPBACK), port), 0);
    } catch (IOException e) {
      throw new Failure(
          Finding.error(
              "console-port-taken",
              LOOPBACK + ":" + port,
              "The console cannot listen on port %d: %s.".formatted(port, e.getMessage()),
              "Choose another with --port, or leave that out for any that is free."),
          e);
    }
  }

  private void handle(HttpExchange exchange) {
    try (exchange) {
      PRECAUTIONS.forEach(exchange.getResponseHeaders()::set);
      answerOrRefuse(exchange);
    } catch (IOException | InterruptedException e) {
      LOG.trace("A page has gone: {}", e.toString());
    }
  }

  private void answerOrRefuse(HttpExchange exchange) throws IOException, InterruptedException {
    try {
      guard.admit(exchange.getRequestMethod(), exchange.getRequestHeaders());
      answer(exchange, Objects.toString(exchange.getRequestURI().getRawPath(), ""));
    } catch (Refused e) {
      sendJson(exchange, e.status(), Map.of("message", e.getMessage()));
    } catch (RuntimeException e) {
      LOG.error("A request failed", e);
      sendJson(
          exchange,
          500,
          Map.of("message", "Slipway did not expect this. Report it with the console's log."));
    }
  }

  private void answer(HttpExchange exchange, String path) throws IOException, InterruptedException {
    if (!path.startsWith("/api/")) {
      PageFile file = PageFile.at(path).orElseThrow(Site::unknownPath);
      send(exchange, 200, file.type(), file.content().toByteArray());
      return;
    }
    guard.requireToken(exchange.getRequestHeaders());
    switch (path) {
      case "/api/feed" -> stream(exchange);
      case "/api/why" -> sendJson(exchange, 200, questions.why(subject(exchange)));
      case "/api/examine" -> {
        questions.examine(subject(exchange));
        sendJson(exchange, 202, Map.of());
      }
      default -> throw unknownPath();
    }
  }

  /**
   * A line of JSON for each batch. EventSource would do, if it could send the token as a header.
   */
  private void stream(HttpExchange exchange) throws IOException, InterruptedException {
    exchange.getResponseHeaders().set("Content-Type", "application/x-ndjson");
    exchange.sendResponseHeaders(200, 0);
    OutputStream out = exchange.getResponseBody();
    try (Feed.Reader reader = feed.open()) {
      Feed.Batch batch;
      do {
        batch = reader.next(HEARTBEAT);
        out.write(Json.bytes(batch));
        out.write('\n');
        out.flush();
      } while (batch.more() || !closed.await(GATHERING.toMillis(), TimeUnit.MILLISECONDS));
    }
  }

  private static String subject(HttpExchange exchange) {
    String query = Objects.toString(exchange.getRequestURI().getRawQuery(), "");
    if (!query.startsWith("of=")) {
      throw new Refused(400, "The question needs a subject, as in ?of=NAME.");
    }
    return URLDecoder.decode(query.substring("of=".length()), UTF_8);
  }

  private static Refused unknownPath() {
    return new Refused(404, "The console has nothing at this path.");
  }

  private static void sendJson(HttpExchange exchange, int status, Object body) throws IOException {
    send(exchange, status, "application/json", Json.bytes(body));
  }

  private static void send(HttpExchange exchange, int status, String type, byte[] body)
      throws IOException {
    exchange.getResponseHeaders().set("Content-Type", type);
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
    } else {
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
