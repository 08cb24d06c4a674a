package dev.slipway.doctor.way;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.core.pki.Tls;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.Network;
import dev.slipway.kube.client.Obstacle;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import dev.slipway.testing.TcpRelay;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Names under .test lead to this machine, and no other name resolves. */
class WayTest {
  private static final InetAddress HERE = InetAddress.ofLiteral("127.0.0.1");
  private static final Network NETWORK =
      new Network(
          Map.of(),
          name -> {
            if (name.endsWith(".test") || name.equals("127.0.0.1")) {
              return List.of(HERE);
            }
            throw new UnknownHostException(name);
          });
  private static final Way WAY = new Way(NETWORK, Duration.ofMinutes(1), InstantSource.system());
  private static final CertificateAuthority OTHER = CertificateAuthority.create("other");
  private static final Duration YEAR = Duration.ofDays(365);
  private static final Duration PAST = Duration.ofMinutes(-2);

  private final Server server = Servers.bare("way");
  private final List<AutoCloseable> opened = new ArrayList<>();
  private final List<String> tokensHeard = new CopyOnWriteArrayList<>();

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  private Endpoint at(String url) {
    return Endpoint.of(url, server.authorityPem(), Credentials.certificate(server.admin()));
  }

  private Endpoint as(Credentials credentials) {
    return at(server.url()).as(credentials);
  }

  private Identity user(Duration life) {
    return server.authority().issue(Subject.client("ann"), life);
  }

  /** A web server with this certificate, which gives every request the same answer. */
  private Endpoint web(Identity serving, int status, String body) throws IOException {
    HttpsServer web = HttpsServer.create(new InetSocketAddress(HERE, 0), 0);
    web.setHttpsConfigurator(new HttpsConfigurator(Tls.context(Tls.trusting(""), serving)));
    web.createContext(
        "/",
        exchange -> {
          tokensHeard.addAll(exchange.getRequestHeaders().getOrDefault("Authorization", List.of()));
          exchange.sendResponseHeaders(status, 0);
          exchange.getResponseBody().write(body.getBytes(UTF_8));
          exchange.close();
        });
    web.start();
    opened.add(() -> web.stop(0));
    return at("https://web.test:" + web.getAddress().getPort()).as(Credentials.token("s3cret"));
  }

  private Identity serving(Duration life) {
    return server.authority().issue(Subject.server("web", List.of("web.test")), life);
  }

  /** Judges the walk as it comes back from a file. */
  private static List<Finding> findings(Walk walk) {
    return Json.read(Json.tree(walk), Walk.class).causes(Settings.KUBECONFIG).stream()
        .map(Cause::finding)
        .toList();
  }

  private static void assertSays(Walk walk, String code, String... words) {
    List<Finding> findings = findings(walk);
    assertThat(findings).as("%s", walk).map(Finding::code).containsExactly(code);
    assertThat(findings.getFirst().message() + " " + findings.getFirst().fix()).contains(words);
  }

  @Test
  void findsNothingOnASoundWay() {
    Walk walk = WAY.walk(at(server.url()));
    assertThat(walk.arrived()).isTrue();
    assertThat(findings(walk)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "karmada-apiserver.karmada-system.svc.cluster.local, address-in-cluster-only, inside its cluster",
    "kubernetes.default.svc, address-in-cluster-only, NodePort",
    "lb.kubesphere.local, address-on-nodes-only, /etc/hosts",
    "karmada-apiserver, name-unknown, without a domain",
    "gone.example, name-unknown, gone.example does not resolve"
  })
  void saysWhyANameDoesNotResolve(String host, String code, String words) {
    assertSays(WAY.walk(at("https://" + host + ":5443")), code, words);
  }

  @Test
  void tellsARefusedPortFromARefusingProxy() throws IOException {
    // A port that is bound and does not listen refuses, and nobody else can take it.
    try (Socket holder = new Socket()) {
      holder.bind(new InetSocketAddress(HERE, 0));
      String place = "127.0.0.1:" + holder.getLocalPort();
      assertSays(WAY.walk(at("https://" + place)), "port-refused", place, "another machine");
      Walk proxied =
          WAY.walk(
              new Endpoint(
                  "https://api.test",
                  "",
                  Credentials.token(""),
                  false,
                  "",
                  "http://ann:s3cret@" + place,
                  Map.of()));
      assertSays(proxied, "proxy-failed", place, "refuses", "NO_PROXY");
      assertThat(Json.pretty(proxied)).doesNotContain("s3cret");
    }
  }

  @Test
  void tellsSilenceFromAHangUp() {
    try (TcpRelay relay = new TcpRelay(server)) {
      relay.cut();
      assertSays(WAY.walk(at(relay.url())), "server-hangs-up", "load balancer");
      relay.freeze();
      assertSays(
          new Way(NETWORK, Duration.ofSeconds(3), InstantSource.system()).walk(at(relay.url())),
          "server-silent",
          "says nothing");
    }
  }

  @Test
  void knowsWhatIsNoApiServer() throws IOException {
    assertSays(WAY.walk(web(serving(YEAR), 404, "<html>")), "not-kubernetes", "HTTP 404");
    assertSays(WAY.walk(web(serving(YEAR), 502, "<html>")), "server-failing", "load balancer");
    assertSays(WAY.walk(at("ftp://ann:s3cret@api.test")), "way-unusable", "\"ftp://api.test\"");
    try (ServerSocket plain = new ServerSocket(0, 1, HERE)) {
      Thread.startVirtualThread(() -> greet(plain));
      assertSays(
          WAY.walk(at("https://127.0.0.1:" + plain.getLocalPort())), "server-not-tls", "port");
    }
  }

  private static void greet(ServerSocket plain) {
    try (Socket caller = plain.accept()) {
      caller.getOutputStream().write("SSH-2.0-OpenSSH\r\n".getBytes(UTF_8));
      caller.getInputStream().transferTo(java.io.OutputStream.nullOutputStream());
    } catch (IOException _) {
      // The caller may reset the connection once it has heard enough.
    }
  }

  @Test
  void listsTheNamesOfACertificateForOthers() {
    assertSays(
        WAY.walk(at(server.url().replace("127.0.0.1", "public.test"))),
        "certificate-other-names",
        "not for public.test",
        "127.0.0.1",
        "tls-server-name");
  }

  @Test
  void sendsNoCredentialsToAServerThatFailsVerification() throws IOException {
    Identity foreign = OTHER.issue(Subject.server("web", List.of("web.test")), YEAR);
    Identity misnamed =
        server.authority().issue(Subject.server("web", List.of("api.example")), YEAR);
    assertSays(WAY.walk(web(foreign, 200, "")), "authority-differs", "CN=other", "SHA-256");
    assertSays(WAY.walk(web(misnamed, 200, "")), "certificate-other-names", "use api.example");
    assertSays(
        WAY.walk(web(serving(PAST), 200, "")), "server-certificate-expired", "kubeadm certs renew");
    assertThat(tokensHeard).isEmpty();
  }

  @Test
  void saysWhyAClientCertificateIsRejected() {
    assertSays(
        WAY.walk(as(Credentials.certificate(user(PAST)))), "client-certificate-expired", "CN=ann");
    assertSays(
        WAY.walk(as(Credentials.certificate(OTHER.issue(Subject.client("ann"), YEAR)))),
        "client-certificate-foreign",
        "CN=other");
    assertSays(
        WAY.walk(
            as(
                Credentials.certificate(
                    new Identity(user(YEAR).certificatePem(), user(YEAR).keyPem())))),
        "client-key-mismatch",
        "CN=ann");
  }

  @Test
  void saysWhyOtherCredentialsAreRejected() {
    String claims =
        Base64.getUrlEncoder()
            .encodeToString("{\"sub\":\"ann\",\"exp\":1000000000}".getBytes(UTF_8));
    Walk expired = WAY.walk(as(Credentials.token("e30." + claims + ".s3cret")));
    assertSays(expired, "token-expired", "token of ann", "2001-09-09");
    assertThat(Json.pretty(expired)).doesNotContain("s3cret");
    assertSays(WAY.walk(as(Credentials.token("wrong"))), "token-rejected", "revoked");
    assertSays(WAY.walk(as(Credentials.token(""))), "credentials-missing", "anonymous");
    Credentials plugin =
        () -> {
          throw new Failure(
              Finding.error("plugin-failed", "aws", "It is not installed.", "Install it."));
        };
    assertSays(WAY.walk(as(plugin)), "plugin-failed", "not installed");
  }

  @Test
  void warnsOfACertificateThatEndsSoonUnlessAPluginRenewsIt() {
    Identity ann = user(Duration.ofDays(100));
    Way later =
        new Way(
            NETWORK,
            WAY.patience(),
            InstantSource.offset(InstantSource.system(), Duration.ofDays(95)));
    assertSays(
        later.walk(as(Credentials.certificate(ann))),
        "certificate-expires-soon",
        "CN=ann",
        "4 days");
    assertThat(findings(later.walk(as(() -> new Credentials.Proof("", ann))))).isEmpty();
    assertThat(findings(WAY.walk(as(Credentials.certificate(user(Duration.ofDays(1))))))).isEmpty();
  }

  @Test
  void namesFailingReadinessChecks() throws IOException {
    String status =
        "{\"kind\":\"Status\",\"code\":500,\"message\":\"[+]ping ok [-]etcd failed: reason withheld\"}";
    Walk walk = WAY.walk(web(serving(YEAR), 500, status));
    assertSays(walk, "server-not-ready", "etcd", "quorum");
    assertThat(walk.usable()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "DROPPED, 10.96.0.1, 443, 2030, address-in-cluster-only",
    "DROPPED, 10.96.0.1, 6443, 2030, port-silent",
    "NO_ROUTE, 192.0.2.1, 6443, 2030, no-route",
    "UNTRUSTED, api.test, 6443, 2020, certificate-not-yet-valid",
    "UNTRUSTED, api.test, 6443, 2040, authority-expired"
  })
  void judgesWhatLoopbackCannotShow(
      Obstacle obstacle, String host, int port, int year, String code) {
    Paper authority =
        new Paper(
            "CN=ca", "CN=ca", "AA", List.of(), "2025-01-01T00:00:00Z", "2035-01-01T00:00:00Z");
    Paper own =
        new Paper("CN=api", "CN=ca", "BB", List.of(host), authority.from(), authority.until());
    Walk walk =
        new Walk(
            year + "-01-01T00:00:00Z",
            new Walk.Route("https://" + host, host, port, "", List.of()),
            new Walk.Trust(host, true, List.of(own), List.of(authority), authority),
            new Walk.Halt(obstacle, ""),
            null,
            null);
    assertSays(walk, code, host);
  }
}
