package dev.slipway.hosts.preflight;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.spec.Registry;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.core.text.Secret;
import dev.slipway.hosts.Fixtures;
import dev.slipway.hosts.preflight.RegistryStandIn.Guard;
import dev.slipway.kube.object.ImageName;
import dev.slipway.ssh.Shell;
import java.net.Socket;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@EnabledOnOs(value = OS.LINUX, disabledReason = "the script is for Linux hosts")
class SourcesTest {
  private final Fixtures file = new Fixtures();

  private List<Finding> check(String... images) throws InterruptedException {
    return Sources.check(
        file.blueprint(), Map.of("node1", Bash.local()), Map.of("node1", List.of(images)));
  }

  private List<String> codes(String... images) throws InterruptedException {
    return check(images).stream().map(Finding::code).toList();
  }

  private static Registry.Auth plainHttp(String user, String password) {
    return new Registry.Auth(user, new Secret(password), false, true, "", "", Secret.NONE);
  }

  @ParameterizedTest
  @CsvSource({
    "busybox, docker.io, library/busybox, latest",
    "calico/node:v3, docker.io, calico/node, v3",
    "localhost/a, localhost, a, latest",
    "10.77.0.1:5000/a/b:1, 10.77.0.1:5000, a/b, 1",
    "quay.io/a:1@sha256:ab, quay.io, a, sha256:ab"
  })
  void namesAreTakenApart(String image, String registry, String repository, String reference) {
    assertThat(ImageName.parse(image)).isEqualTo(new ImageName(registry, repository, reference));
  }

  @ParameterizedTest
  @CsvSource({
    "there,",
    "everywhere,",
    "moved,",
    "absent, image-missing",
    "mainframe, image-platform-missing",
    "busy, registry-throttled",
    "portal, registry-unreachable"
  })
  void eachAnswerHasItsFinding(String tag, @Nullable String code) throws Exception {
    try (RegistryStandIn registry = RegistryStandIn.plain(Guard.NONE)) {
      file.auths.put(registry.host(), plainHttp("", ""));

      assertThat(check(registry.host() + "/team/app:" + tag))
          .allMatch(finding -> finding.message().contains("/team/app:" + tag))
          .extracting(Finding::code)
          .isEqualTo(Stream.ofNullable(code).toList());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"BASIC", "BEARER"})
  void logsInWhenAsked(Guard guard) throws Exception {
    try (RegistryStandIn registry = RegistryStandIn.plain(guard)) {
      String app = registry.host() + "/app:";
      file.auths.put(registry.host(), plainHttp(RegistryStandIn.USER, RegistryStandIn.PASSWORD));
      assertThat(codes(app + "there", app + "absent")).containsExactly("image-missing");

      file.auths.put(registry.host(), plainHttp(RegistryStandIn.USER, "mistyped"));
      List<Finding> findings = check(app + "there");
      assertThat(findings).extracting(Finding::code).containsExactly("image-refused");
      assertThat(findings.toString()).doesNotContain("mistyped");
    }
  }

  @Test
  void aRegistryThatIsDownIsOneFinding() throws Exception {
    try (Socket closed = new Socket()) {
      closed.bind(RegistryStandIn.loopback());
      String host = "127.0.0.1:" + closed.getLocalPort();

      assertThat(check(host + "/a:1", host + "/b:1"))
          .extracting(finding -> finding.code() + " " + finding.subject())
          .containsExactly("registry-unreachable " + host);
    }
  }

  @Test
  void aMirrorComesFirstAndTheRegistryAfterIt() throws Exception {
    try (RegistryStandIn mirror = RegistryStandIn.plain(Guard.NONE);
        RegistryStandIn origin = RegistryStandIn.plain(Guard.NONE)) {
      file.mirrors.put(origin.host(), List.of("http://" + mirror.host() + "/"));
      file.auths.put(origin.host(), plainHttp("", ""));

      assertThat(codes(origin.host() + "/app:there", origin.host() + "/app:absent"))
          .containsExactly("image-missing");
      assertThat(mirror.requests).hasSize(2).allMatch(request -> request.contains("?ns="));
      assertThat(origin.requests).containsExactly("/v2/app/manifests/absent");
    }
  }

  @Test
  void trustsTheFilesCaAndShowsItsCertificate() throws Exception {
    CertificateAuthority ca = CertificateAuthority.create("registry-ca");
    Identity client = ca.issue(Subject.client("node"), Duration.ofDays(1));
    BiFunction<String, Boolean, Registry.Auth> auth =
        (trusted, skip) ->
            new Registry.Auth(
                "",
                Secret.NONE,
                skip,
                false,
                trusted,
                client.certificatePem(),
                new Secret(client.keyPem()));
    try (RegistryStandIn registry = RegistryStandIn.secure(ca)) {
      String image = registry.host() + "/app:there";

      file.auths.put(registry.host(), auth.apply("", false));
      assertThat(codes(image)).containsExactly("registry-untrusted");
      file.auths.put(registry.host(), auth.apply("", true));
      assertThat(codes(image)).isEmpty();
      file.auths.put(registry.host(), auth.apply(ca.certificatePem(), false));
      assertThat(codes(image)).isEmpty();
    }
  }

  @Test
  void goesThroughTheProxyUnlessExcepted() throws Exception {
    try (RegistryStandIn proxy = RegistryStandIn.plain(Guard.NONE);
        RegistryStandIn registry = RegistryStandIn.plain(Guard.NONE)) {
      String password = URLEncoder.encode(RegistryStandIn.PASSWORD, UTF_8).replace("+", "%20");
      Secret url = new Secret("http://robot:" + password + "@" + proxy.host());
      String host = registry.host().replace("127.0.0.1", "images.test");
      file.nodeHosts = "127.0.0.1 images.test # written only later";
      file.auths.put(host, plainHttp("", ""));

      file.proxy = new Registry.Proxy(url, url, List.of(), "");
      assertThat(check(host + "/app:there")).isEmpty();
      file.proxy = new Registry.Proxy(url, url, List.of(".test"), "");
      assertThat(check(host + "/app:there")).isEmpty();

      assertThat(proxy.proxyLogins).containsExactly(RegistryStandIn.login());
      assertThat(registry.requests).hasSize(1);
    }
  }

  @Test
  void eachImageIsAskedOnceAndJudgedForEveryHostsArchitecture() throws InterruptedException {
    String index =
        "{'schemaVersion':2,'manifests':[{'platform':{'os':'linux','architecture':'amd64'}}]}";
    List<String> asked = new CopyOnWriteArrayList<>();
    Function<String, Shell> host =
        arch ->
            (Bash)
                (_, _) -> {
                  asked.add(arch);
                  return new Shell.Result(
                      0, arch + "\nHTTP/2 200\r\n\r\n" + index.replace('\'', '"'), "");
                };
    List<String> images = List.of("one.test/a:1", "one.test/b:1", "two.test/c:1");

    List<Finding> findings =
        Sources.check(
            file.blueprint(),
            Map.of("node1", host.apply("x86_64"), "node2", host.apply("aarch64")),
            Map.of("node1", images, "node2", images));

    assertThat(asked).containsExactlyInAnyOrder("x86_64", "x86_64", "aarch64", "aarch64");
    assertThat(findings)
        .allMatch(finding -> finding.message().endsWith("linux/arm64, which node2 would run."))
        .extracting(Finding::subject)
        .isEqualTo(images);
  }
}
