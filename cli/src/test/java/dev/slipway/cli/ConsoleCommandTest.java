package dev.slipway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.json.Json;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.fleet.install.HubInstall;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The command as a process. The module console tests the page. */
class ConsoleCommandTest {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  @TempDir Path home;

  @ParameterizedTest
  @CsvSource({
    "--port=65536, wrong-usage",
    "--port=-1, wrong-usage",
    "--namespace=A/b, wrong-usage",
    "--port=0, no-hub"
  })
  void badInputIsFoundWithoutAServer(String option, String code) {
    assertThat(Run.of(Map.of("HOME", home.toString()), "console", option, "-o", "json").codes())
        .containsExactly(code);
  }

  @Test
  void givesItsTokenToTheUserAndToNoLogOrCommandLine() throws Exception {
    Server server = Servers.bare("console");
    try (KubeClient admin = new KubeClient(Kubeconfig.read(server.kubeconfig()).endpoint())) {
      HubInstall.install(admin);
    }
    Path browser = home.resolve("browser");
    Path arguments = home.resolve("browser.arguments");
    AtomicFiles.writeExecutable(
        browser, out -> out.write("#!/bin/sh\necho \"$@\" >\"$0.arguments\"\n".getBytes(UTF_8)));
    Map<String, String> environment =
        Map.of(
            "HOME",
            home.toString(),
            "KUBECONFIG",
            server.kubeconfig().toString(),
            "BROWSER",
            browser.toString());

    Process console = start(Slipway.command(environment, "console", "-o", "json"));
    try {
      JsonNode report = report();
      String url = Json.text(report.path("url"));
      String token = url.replaceFirst(".*#token=", "");
      assertThat(report.path("findings")).isEmpty();
      follow(url, "session", row -> !Json.text(row.path("user")).isEmpty());

      await().atMost(PATIENCE).until(() -> Files.exists(arguments) && Files.size(arguments) > 0);
      assertThat(arguments).content().doesNotContain(token);
      Path opened = Path.of(URI.create(Files.readString(arguments).strip()));
      assertThat(opened).content().contains(url);
      assertThat(Files.getPosixFilePermissions(opened))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));

      console.destroy();
      assertThat(console.waitFor(PATIENCE)).isTrue();
      assertThat(opened).doesNotExist();
      assertThat(Path.of(Json.text(report.path("log"))))
          .content()
          .contains("Ctrl-C")
          .doesNotContain(token);
      assertThat(home.resolve("err")).content().doesNotContain(token);
    } finally {
      console.destroyForcibly();
    }
  }

  @Test
  @Tag("long")
  void findsTheCauseOnAPullMemberOfTheLocalFleet() throws Exception {
    try (Slipway slipway = new Slipway()) {
      slipway.run("up", "--members", "0", "--pull", "1");
      slipway.run("kubectl", "create", "deployment", "web", "--image=registry.invalid/web");
      slipway.apply(
          """
          apiVersion: policy.karmada.io/v1alpha1
          kind: PropagationPolicy
          metadata: {name: web}
          spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]}
          """);
      Process console = start(slipway.command("console", "--no-browser", "-o", "json"));
      try {
        follow(
            Json.text(report().path("url")),
            "exams",
            exam ->
                Json.items(exam.path("causes"))
                    .anyMatch(
                        cause ->
                            Json.text(cause.path("message"))
                                    .matches("On \\S+: .*registry.invalid.*")
                                && Json.strings(cause.path("workloads"))
                                    .contains("default/web-deployment")));
      } finally {
        console.destroyForcibly();
      }
    }
  }

  private Process start(ProcessBuilder command) throws IOException {
    return command
        .redirectOutput(home.resolve("out").toFile())
        .redirectError(home.resolve("err").toFile())
        .start();
  }

  private JsonNode report() throws IOException {
    await().atMost(PATIENCE).until(() -> Files.readString(home.resolve("out")).endsWith("\n}\n"));
    return Json.parse(Files.readString(home.resolve("out")));
  }

  /** Reads the feed, as the page does, until a table has such a row. */
  private static void follow(String url, String topic, Predicate<JsonNode> wanted)
      throws Exception {
    String[] parts = url.split("#token=");
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(parts[0] + "api/feed"))
            .header("Authorization", "Bearer " + parts[1])
            .build();
    Instant limit = Instant.now().plus(PATIENCE);
    List<JsonNode> seen = new ArrayList<>();
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        Stream<String> lines = client.send(request, HttpResponse.BodyHandlers.ofLines()).body()) {
      for (Iterator<String> next = lines.iterator();
          seen.stream().noneMatch(wanted) && Instant.now().isBefore(limit); ) {
        Json.items(Json.parse(next.next()).path("changes"))
            .filter(change -> Json.text(change.path(0)).equals(topic))
            .forEach(change -> seen.add(change.path(2)));
      }
    }
    assertThat(seen).anyMatch(wanted);
  }
}
