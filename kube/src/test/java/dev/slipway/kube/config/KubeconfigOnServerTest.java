package dev.slipway.kube.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.json.Json;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds our reading and writing to a real server, and to kubectl's. */
class KubeconfigOnServerTest {
  private static final String V1 = "client.authentication.k8s.io/v1";

  private final Server server = Servers.bare("kube");
  @TempDir Path folder;

  private static String whoIs(KubeClient client) {
    Call review =
        Call.of("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews").json(Json.object());
    return Json.text(client.call(review).at("/status/userInfo/username"));
  }

  private static String whoIs(Path kubeconfig) {
    try (KubeClient client = new KubeClient(Kubeconfig.read(kubeconfig).endpoint())) {
      return whoIs(client);
    }
  }

  private Identity issue(String user) {
    return server.authority().issue(Subject.client(user), Duration.ofHours(1));
  }

  private Path write(Endpoint endpoint) throws IOException {
    return Files.writeString(folder.resolve("config"), Kubeconfig.render("it", endpoint));
  }

  @Test
  void kubectlAndWeReadEachOthersFiles() throws IOException {
    Path file =
        write(
            Endpoint.of(
                server.url(), server.authorityPem(), Credentials.certificate(issue("ada"))));
    assertThat(server.kubectl("--kubeconfig=" + file, "auth", "whoami")).contains("ada");

    Files.writeString(file, server.kubectl("--kubeconfig=" + file, "config", "view", "--raw"));
    assertThat(whoIs(file)).isEqualTo("ada");
  }

  @Test
  void checksTheServersNameUnlessToldNotTo() throws IOException {
    Credentials ada = Credentials.certificate(issue("ada"));
    Path other =
        write(
            new Endpoint(
                server.url(), server.authorityPem(), ada, false, "other.invalid", "", Map.of()));

    assertThatThrownBy(() -> whoIs(other)).hasMessageContaining("another name");
    assertThat(whoIs(write(new Endpoint(server.url(), "", ada, true, "", "", Map.of()))))
        .isEqualTo("ada");
  }

  @Test
  void asksThePluginAgainAfterTheServerRejectsItsAnswer() throws IOException {
    Path plugin = Files.writeString(folder.resolve("plugin"), "#!/bin/sh\ncat \"$0.json\"\n");
    Files.setPosixFilePermissions(plugin, PosixFilePermissions.fromString("rwx------"));
    Path file = write(Endpoint.of(server.url(), server.authorityPem(), Credentials.token("")));
    JsonNode config = Yaml.parse(Files.readString(file));
    ((ObjectNode) config.at("/users/0/user"))
        .putObject("exec")
        .put("apiVersion", V1)
        .put("command", "./plugin");
    Files.writeString(file, Yaml.write(config));

    try (KubeClient client = new KubeClient(Kubeconfig.read(file).endpoint())) {
      answer(Map.of("token", "revoked"));
      assertThatThrownBy(() -> whoIs(client))
          .isInstanceOfSatisfying(ApiException.class, e -> assertThat(e.status()).isEqualTo(401));

      Identity ada = issue("ada");
      answer(Map.of("clientCertificateData", ada.certificatePem(), "clientKeyData", ada.keyPem()));
      assertThat(whoIs(client)).isEqualTo("ada");
    }
  }

  private void answer(Map<String, String> status) throws IOException {
    Files.write(
        folder.resolve("plugin.json"), Json.bytes(Map.of("apiVersion", V1, "status", status)));
  }

  @Test
  void kubectlReadsYamlAsWeDo() throws IOException {
    String written =
        Yaml.write(
            Json.tree(
                Map.of(
                    "written",
                    List.of("y", "0644", "1e3", "a\u0085b", "a\u2028b", " a\n", "a\n\n"))));
    String text =
        """
        apiVersion: example.com/v1
        kind: Sample
        metadata: {name: sample, labels: {a: b}}
        read: [yes, Off, n, yEs, ~, 0644, 0o17, -0x1F, 0b101, 089, 1_000, 3.0, 1e3, 1.20, 12:30, 2026-01-02]
        base: &base {on: 1, b: 2}
        merged: {<<: *base, b: 3}
        """
            + written;
    Path file = Files.writeString(folder.resolve("sample.yaml"), text);

    assertThat(
            Json.parse(
                server.kubectl("label", "--local", "-f", file.toString(), "a=b", "-o", "json")))
        .isEqualTo(Yaml.parse(text));
  }
}
