package dev.slipway.core.download;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.core.pki.Tls;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.core.text.Sha256;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DownloaderTest {
  private static final Artifact TOOL =
      Artifact.withSuffix("https://maker.invalid/v1/tool", ".sha256");
  private static final String PATH = "maker.invalid/v1/tool";
  private static final String CONTENT = "a program";
  private static final String HASH = Sha256.of(CONTENT);
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);

  @TempDir Path folder;
  private final List<HttpServer> servers = new ArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();

  /** What the servers do instead of answering properly, one a request for the tool. */
  private final Queue<String> faults = new LinkedBlockingQueue<>();

  @BeforeEach
  void fillMirror() throws IOException {
    publish(PATH, CONTENT);
    publish(PATH + ".sha256", HASH);
  }

  @AfterEach
  void stopServers() {
    servers.forEach(server -> server.stop(0));
  }

  @Test
  void chartsAreCheckedAgainstTheirRepositorysIndex() throws Exception {
    publish(
        "charts.invalid/index.yaml",
        """
        entries:
          tool:
          - {urls: [https://maker.invalid/v2/tool], digest: %s}
          - {urls: [https://maker.invalid/v1/tool], digest: %s}
          near:
          - {urls: [near-1.tgz], digest: %1$s}
        """
            .formatted(Sha256.of("another"), HASH));
    publish("portal.invalid/index.yaml", "<p>Log in: [");
    Artifact chart = Artifact.chart(TOOL.url(), "https://charts.invalid");
    Artifact near = Artifact.chart("https://charts.invalid/near-1.tgz", "https://charts.invalid");

    assertThat(fromFolder().fetch(chart, _ -> {})).hasContent(CONTENT);
    assertThat(fromFolder().locate(chart)).isEqualTo(folder + "/the mirror/" + PATH);
    assertThat(fromFolder().checksum(near)).isEqualTo(Sha256.of("another"));
    assertThatThrownBy(
            () -> fromFolder().checksum(Artifact.chart(TOOL.url(), "https://portal.invalid")))
        .hasMessageEndingWith("holds no SHA-256 for tool.");
  }

  private void publish(String path, String content) throws IOException {
    Path file = folder.resolve("the mirror").resolve(path);
    Files.createDirectories(file.getParent());
    Files.writeString(file, content);
  }

  private Downloader downloader(String mirror, String... more) {
    Map<String, String> environment =
        new HashMap<>(Map.of("XDG_CACHE_HOME", folder + "/cache", "SLIPWAY_MIRROR", mirror));
    for (int i = 0; i < more.length; i += 2) {
      environment.put(more[i], more[i + 1]);
    }
    return new Downloader(environment);
  }

  private Downloader fromFolder() {
    return downloader("file://" + folder + "/the mirror");
  }

  private static Path fetch(Downloader downloader) throws InterruptedException {
    return downloader.fetch(TOOL, _ -> {});
  }

  /** Serves the mirror under any first path segment, and returns the server's address. */
  private String serve(HttpServer server) {
    server.createContext("/", this::answer);
    server.start();
    servers.add(server);
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private String serve() throws IOException {
    return serve(HttpServer.create(ANY_PORT, 0));
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    var headers = exchange.getRequestHeaders();
    requests.add(
        path
            + " "
            + headers.getFirst("Authorization")
            + " "
            + headers.getFirst("Proxy-Authorization"));
    Path file = folder.resolve("the mirror").resolve(path.replaceFirst("/\\w+/", ""));
    String fault = path.endsWith("/tool") ? Objects.toString(faults.poll(), "") : "";
    try (exchange) {
      if (fault.startsWith("http")) {
        exchange.getResponseHeaders().add("Location", fault);
        exchange.sendResponseHeaders(302, -1);
      } else if (fault.equals("busy") || !Files.exists(file)) {
        exchange.sendResponseHeaders(fault.equals("busy") ? 503 : 404, -1);
      } else {
        byte[] bytes = Files.readAllBytes(file);
        exchange.sendResponseHeaders(200, bytes.length);
        exchange.getResponseBody().write(bytes, 0, fault.equals("cut") ? 2 : bytes.length);
        exchange.getResponseBody().flush();
        if (fault.equals("cut")) {
          throw new IOException("makes the server drop the connection");
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HASH\n",
        "HASH  tool\r\n",
        "-----BEGIN PGP\n\nOTHER  tool.asc\nHASH *dist/tool\nOTHER  x"
      })
  void readsEveryShapeOfChecksumFile(String shape) throws Exception {
    publish("maker.invalid/v1/SUMS", shape.replace("HASH", HASH).replace("OTHER", Sha256.of("")));
    List<String> statuses = new ArrayList<>();

    assertThat(fromFolder().fetch(Artifact.withSibling(TOOL.url(), "SUMS"), statuses::add))
        .hasContent(CONTENT)
        .isExecutable();
    assertThat(statuses).containsExactly("Downloading tool", "Downloading tool: 100%");
  }

  @Test
  void usesTheCacheUnlessItIsDamaged() throws Exception {
    Downloader downloader = downloader("http://" + serve() + "/m/");
    Path file = fetch(downloader);
    assertThat(fetch(downloader)).isEqualTo(file);
    assertThat(requests).hasSize(2);

    Files.writeString(file, "damaged");
    Path abandoned = Files.createFile(file.resolveSibling(".draft-1"));
    Files.setLastModifiedTime(abandoned, FileTime.fromMillis(1000));
    assertThat(fetch(downloader)).hasContent(CONTENT);
    assertThat(abandoned).doesNotExist();
  }

  @Test
  void manyCanFetchAtOnce() throws Exception {
    Callable<String> fetching = () -> Files.readString(fetch(fromFolder()));
    try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
      for (Future<String> result : threads.invokeAll(Collections.nCopies(8, fetching))) {
        assertThat(result.get()).isEqualTo(CONTENT);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"'',is published", ".sha256,holds no SHA-256"})
  void aFileThatFailsItsCheckIsNotKeptNorCalledUnavailable(String suffix, String words)
      throws IOException {
    publish(PATH + suffix, "altered");

    assertThatThrownBy(() -> fetch(fromFolder()))
        .isExactlyInstanceOf(Failure.class)
        .hasMessageContaining(words);
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(file -> file.startsWith(folder.resolve("cache"))).toList())
          .noneMatch(file -> file.endsWith("tool") || AtomicFiles.isDraft(file));
    }
  }

  @Test
  void retriesWhatMayPassButNotForEver() throws Exception {
    Downloader downloader = downloader("http://me:hunter2@" + serve() + "/m");
    faults.addAll(List.of("busy", "busy", "busy", "cut"));

    assertThatThrownBy(() -> fetch(downloader))
        .isInstanceOfSatisfying(SourceUnavailable.class, e -> assertThat(e.isAbsent()).isFalse())
        .hasMessageContaining("HTTP 503")
        .hasMessageNotContaining("hunter2");
    assertThat(faults).containsExactly("cut");
    assertThat(fetch(downloader)).hasContent(CONTENT);
  }

  @Test
  void saysThatAFileIsAbsent() throws IOException {
    Files.delete(folder.resolve("the mirror").resolve(PATH));
    for (Downloader downloader : List.of(fromFolder(), downloader("http://" + serve() + "/m"))) {
      assertThatThrownBy(() -> fetch(downloader))
          .isInstanceOfSatisfying(SourceUnavailable.class, e -> assertThat(e.isAbsent()).isTrue());
    }
  }

  @Test
  void keepsTheMirrorsLoginFromAHostThatItRedirectsTo() throws Exception {
    faults.add("http://" + serve() + "/other/" + PATH);

    assertThat(fetch(downloader("http://u:p@" + serve() + "/m"))).hasContent(CONTENT);
    assertThat(requests)
        .endsWith("/m/" + PATH + " Basic dTpw null", "/other/" + PATH + " null null");
  }

  @Test
  void goesThroughAProxyWithItsLogin() throws Exception {
    assertThat(fetch(downloader("http://mirror.invalid/m", "http_proxy", "u:p@" + serve())))
        .hasContent(CONTENT);
    assertThat(requests).allMatch(request -> request.endsWith(" null Basic dTpw"));
  }

  @Test
  void trustsAPrivateAuthorityOnlyWhenTold() throws Exception {
    CertificateAuthority ca = CertificateAuthority.create("corporate");
    Identity own = ca.issue(Subject.server("mirror", List.of("127.0.0.1")), Duration.ofDays(1));
    HttpsServer server = HttpsServer.create(ANY_PORT, 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(Tls.context(Tls.trusting(ca.certificatePem()), own)));
    String url = "https://" + serve(server);
    String bundle =
        Files.writeString(folder.resolve("ca.pem"), "# ours\n" + ca.certificatePem()).toString();

    assertThatThrownBy(() -> fetch(downloader(url + "/a"))).hasMessageContaining("known CA");
    assertThatThrownBy(() -> fetch(downloader(url + "/a", "SSL_CERT_FILE", bundle + "x")))
        .hasMessageStartingWith("SSL_CERT_FILE names");
    assertThat(fetch(downloader(url + "/a", "SSL_CERT_FILE", bundle))).hasContent(CONTENT);
    assertThat(fetch(downloader(url + "/b", "SSL_CERT_DIR", folder.toString())))
        .hasContent(CONTENT);
    faults.add("http://" + serve() + "/m/" + PATH);
    assertThatThrownBy(() -> fetch(downloader(url + "/c", "SSL_CERT_FILE", bundle)))
        .hasMessageContaining("plain http");
  }

  @Test
  void takesVersionsFromTheMirror() throws Exception {
    assertThat(fromFolder().mirrorVersion("etcd")).isEmpty();
    publish("versions.json", "{\"etcd\": \"v3.5.16\", \"runc\": \"../1\"}");

    assertThat(fromFolder().mirrorVersion("etcd")).contains("3.5.16");
    assertThat(fromFolder().mirrorVersion("helm")).isEmpty();
    assertThatThrownBy(() -> fromFolder().mirrorVersion("runc")).hasMessageContaining("no version");
    assertThatThrownBy(() -> downloader("file://" + folder + "/unmounted").mirrorVersion("etcd"))
        .isInstanceOf(SourceUnavailable.class);
  }

  @Test
  void refusesOddAddresses() {
    assertThatThrownBy(() -> downloader("ftp://u:hunter2@mirror.invalid"))
        .hasMessageStartingWith("SLIPWAY_MIRROR is not")
        .hasMessageNotContaining("hunter2");
    assertThatThrownBy(() -> Artifact.withSuffix("https://maker.invalid/../tool", ".sha256"))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
