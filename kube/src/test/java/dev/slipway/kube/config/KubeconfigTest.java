package dev.slipway.kube.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class KubeconfigTest {
  private static final CertificateAuthority CA = CertificateAuthority.create("ca");
  private static final Identity ADMIN = CA.issue(Subject.client("admin"), Duration.ofDays(1));
  private static final String SERVER = "server: 'https://127.0.0.1:1'";
  private static final String V1 = "client.authentication.k8s.io/v1";

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private Endpoint endpoint(String cluster, String user) throws IOException {
    String text =
        """
        current-context: 1.20
        contexts: [{name: 1.20, context: {cluster: c, user: u}}]
        clusters: [{name: c, cluster: {%s}}]
        users: [{name: u, user: {%s}}]
        """
            .formatted(cluster, user);
    return Kubeconfig.read(write("config", text)).endpoint();
  }

  private Credentials plugin(String script, String settings) throws IOException {
    Files.setPosixFilePermissions(
        write("bin/plugin", "#!/bin/sh\ncd \"${0%/*}\"\n" + script),
        PosixFilePermissions.fromString("rwx------"));
    String user = "exec: {apiVersion: %s, command: bin/plugin, %s}".formatted(V1, settings);
    return endpoint(SERVER, user).credentials();
  }

  @Test
  void readsWhatItRenders() throws IOException {
    for (Endpoint endpoint :
        List.of(
            Endpoint.of("https://127.0.0.1:1", CA.certificatePem(), Credentials.certificate(ADMIN)),
            new Endpoint(
                "https://127.0.0.1:1/under",
                "",
                Credentials.token("0123"),
                true,
                "kubernetes",
                "socks5://127.0.0.1:2",
                Map.of()))) {
      Kubeconfig config = Kubeconfig.read(write("config", Kubeconfig.render("no", endpoint)));
      assertThat(config.endpoint("no")).isEqualTo(endpoint);
      assertThat(config.endpoint()).isEqualTo(endpoint);
    }
  }

  @Test
  void findsFilesBesideItselfAndFollowsARotatedToken() throws IOException {
    write("pki/ca", CA.certificatePem());
    write("pki/crt", ADMIN.certificatePem());
    write("pki/key", ADMIN.keyPem());
    write("token", "first\n");
    Endpoint endpoint =
        endpoint(
            SERVER + ", certificate-authority: pki/ca",
            "client-certificate: pki/crt, client-key: pki/key, tokenFile: token");

    assertThat(endpoint.authorityPem()).isEqualTo(CA.certificatePem());
    assertThat(endpoint.credentials().current()).isEqualTo(new Credentials.Proof("first", ADMIN));
    write("token", "second");
    assertThat(endpoint.credentials().current().token()).isEqualTo("second");
  }

  @Test
  void sendsNoCredentialsInTheClear() throws IOException {
    assertThat(endpoint("server: 'http://127.0.0.1:1'", "token: t").credentials().current().token())
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"proxy-url: 'ftp://u:hunter2@p'", "insecure-skip-tls-verify: 'true'"})
  void namesAnUnusableClusterSetting(String setting) {
    assertThatThrownBy(() -> endpoint(SERVER + ", " + setting, ""))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(setting.split(":")[0])
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void mergesFilesWithTheFirstWinning() throws IOException {
    Path first = write("first", "users: [{name: b, user: {token: first}}]\nclusters: null");
    Endpoint other = Endpoint.of("https://127.0.0.1:1", "", Credentials.token("later"));
    Path second = write("second", Kubeconfig.render("b", other));
    Path third = write(".kube/config", Kubeconfig.render("a", other));
    String listed =
        "%s::%s:%s:%s:%s"
            .formatted(folder.resolve("absent"), write("empty", ""), first, second, third);
    Kubeconfig merged = Kubeconfig.fromEnvironment(Map.of("KUBECONFIG", listed));

    assertThat(merged.currentContext()).isEqualTo("b");
    assertThat(merged.namespace("b")).isEqualTo("default");
    assertThat(merged.endpoint().credentials().current().token()).isEqualTo("first");
    assertThatThrownBy(() -> merged.endpoint("c")).hasMessageEndingWith("Its contexts are: a, b.");
    assertThat(Kubeconfig.fromEnvironment(Map.of("HOME", folder.toString())).contexts())
        .containsExactly("a");
    assertThatThrownBy(() -> Kubeconfig.fromEnvironment(Map.of("KUBECONFIG", folder + "/absent")))
        .hasMessageContaining("There is no kubeconfig");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          username: a, password: hunter2 | kubeconfig-unsupported-auth | Basic
          auth-provider: {name: oidc, config: {id-token: hunter2}} | kubeconfig-unsupported-auth | provider
          token: hunter2, as: other | kubeconfig-unsupported-auth | Impersonation
          exec: {command: x, apiVersion: v1alpha1} | kubeconfig-unsupported-auth | apiVersion
          client-key-data: hunter2+OMITTED! | kubeconfig-invalid | base64
          client-key-data: hunter22 | kubeconfig-invalid | private key
          client-key: a, client-key-data: hunter22 | kubeconfig-invalid | Both
          client-key: hunter2 | kubeconfig-file-unreadable | does not exist
          tokenFile: hunter2 | kubeconfig-file-unreadable | does not exist
          """)
  void saysWhatIsWrongWithAUser(String user, String code, String words) {
    Finding finding =
        catchThrowableOfType(Failure.class, () -> endpoint(SERVER, user)).findings().getFirst();

    assertThat(finding.code()).isEqualTo(code);
    assertThat(finding.message()).contains(words).doesNotContain("hunter2");
    assertThat(finding.position()).isEqualTo(new Position(folder + "/config", 4));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          just text | is not a kubeconfig
          kind: Deployment | is not a kubeconfig
          contexts: {a: b} | is not a list
          contexts: [{name: a}, {name: a}] | Two contexts
          contexts: [{name: a}] | no current context. Its contexts are: a.
          {current-context: a, contexts: [{name: a, context: {cluster: c}}]} | no cluster "c"
          {current-context: a, contexts: [{name: a, context: {cluster: c}}], clusters: [{name: c}]} | `server`
          """)
  void saysWhatIsWrongWithAFile(String text, String words) {
    assertThatThrownBy(() -> Kubeconfig.read(write("config", text)).endpoint())
        .isInstanceOf(Failure.class)
        .hasMessageContaining(words);
  }

  @Test
  void runsAPluginOnceUntilItsTokenIsRejected() throws IOException {
    Credentials credentials =
        plugin(
            """
            printf %%s "$KUBERNETES_EXEC_INFO" >info; echo >>runs
            printf '{"apiVersion": "%s", "status": {"token": "%%s %%s"}}' "$1" "$WHO"
            """
                .formatted(V1),
            "args: ['$(a b)'], env: [{name: WHO, value: me}], provideClusterInfo: true");

    assertThat(credentials.current().token()).isEqualTo("$(a b) me");
    credentials.rejected(credentials.current());
    assertThat(Files.readAllLines(folder.resolve("bin/runs"))).hasSize(1);
    credentials.current();
    assertThat(Files.readAllLines(folder.resolve("bin/runs"))).hasSize(2);
    assertThat(Json.parse(Files.readString(folder.resolve("bin/info"))).path("spec"))
        .isEqualTo(Yaml.parse("{interactive: false, cluster: {" + SERVER + "}}"));
  }

  @ParameterizedTest
  @CsvSource({"2001-01-01T00:00:00Z,2", "2999-01-01T00:00:00+02:00,1"})
  void runsAPluginAgainOnceItsTokenExpires(String expiry, int runs) throws IOException {
    ObjectNode answer = Json.object().put("apiVersion", V1);
    answer.putObject("status").put("token", "t").put("expirationTimestamp", expiry);
    Credentials credentials = plugin("echo >>runs; echo '" + answer + "'", "");

    credentials.current();
    credentials.current();
    assertThat(Files.readAllLines(folder.resolve("bin/runs"))).hasSize(runs);
  }

  @ParameterizedTest
  @CsvSource({"echo hunter2; exit 3,status 3", "echo hunter2,no valid", "true,no ExecCredential"})
  void saysHowAPluginFailed(String script, String words) throws IOException {
    assertThatThrownBy(plugin(script, "")::current)
        .hasMessageContaining(words)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void passesOnTheHintForAMissingPlugin() throws IOException {
    String user = "exec: {apiVersion: " + V1 + ", command: no-such-plugin, installHint: Get it.}";
    Failure failure =
        catchThrowableOfType(Failure.class, endpoint(SERVER, user).credentials()::current);

    assertThat(failure.findings()).extracting(Finding::fix).containsExactly("Get it.");
  }
}
