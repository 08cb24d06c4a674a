package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.cli.manual.Page;
import dev.slipway.cli.output.Dispatcher;
import dev.slipway.cli.output.Invocation;
import dev.slipway.core.text.Prose;
import dev.slipway.testing.Exited;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types the lines of the README's code blocks into a shell, in their order. */
class ReadmeJourneyTest {
  /** What each command must print. A line that is in none of these tables fails the test. */
  private static final Map<String, List<String>> RUN =
      Map.of(
          "./slipway up", List.of("Ready", "member3"),
          "./slipway kubectl apply", List.of("deployment.apps/nginx created"),
          "./slipway kubectl rollout status", List.of("successfully rolled out"),
          "./slipway fleet why", List.of("+ member1", "+ member2", "+ member3"),
          "./slipway down", List.of(),
          "./slipway init", List.of("fleet.yaml"),
          "./slipway check", List.of("passes"));

  private static final String CONSOLE = "./slipway console";

  /** These need hosts, so they are only parsed here. The lab runs them on a folder. */
  private static final List<String> ON_HOSTS = List.of("./slipway apply -f", "./slipway delete -f");

  /** A build cannot run inside the build. {@link PackageJourneyTest} runs it. */
  private static final String PACKAGE = "./package";

  private final Path clone;

  ReadmeJourneyTest(@TempDir Path clone) {
    this.clone = clone;
  }

  @Test
  void everyCommandOfTheReadmeWorks() throws Exception {
    List<String> lines =
        Page.at("README.md").blockLines().stream()
            .map(line -> line.replaceFirst(" +#.*", ""))
            .toList();
    assertThat(lines).first().isEqualTo("./slipway up");

    try (Slipway slipway = new Slipway()) {
      standInForTheLauncher(slipway);
      for (String line : lines) {
        type(slipway, line);
      }
      assertThat(slipway.processes()).isEmpty();
    } finally {
      Files.deleteIfExists(clone.resolve("examples"));
    }
  }

  /** The real one would build first, which {@link LauncherTest} covers. */
  private void standInForTheLauncher(Slipway slipway) throws IOException {
    String program =
        slipway.command().command().stream().map(Prose::shell).collect(Collectors.joining(" "));
    Path launcher =
        Files.writeString(clone.resolve("slipway"), "#!/bin/sh\nexec " + program + " \"$@\"\n");
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    Files.createSymbolicLink(clone.resolve("examples"), Page.ROOT.resolve("examples"));
    slipway.set("BROWSER", "true");
  }

  private void type(Slipway slipway, String line) throws Exception {
    if (line.equals(CONSOLE)) {
      servesItsPage(shell(slipway, line));
    } else if (line.equals(PACKAGE)) {
      assertThat(Page.ROOT.resolve(line)).isExecutable();
    } else if (ON_HOSTS.stream().anyMatch(line::startsWith)) {
      Dispatcher.requireWellFormed(
          new Main(), Invocation.ofProcess(), line.replaceFirst("\\S+ ", "").split(" +"));
    } else {
      String known =
          RUN.keySet().stream()
              .filter(line::startsWith)
              .findFirst()
              .orElseThrow(() -> new AssertionError("Teach this test how to run: " + line));
      Exited result = Exited.run(shell(slipway, line), "");
      assertThat(result.code()).as("%s: %s", line, result).isZero();
      RUN.get(known).forEach(words -> assertThat(result.out()).as(line).contains(words));
    }
  }

  private ProcessBuilder shell(Slipway slipway, String line) {
    return slipway.command().command("/bin/sh", "-c", "exec " + line).directory(clone.toFile());
  }

  private void servesItsPage(ProcessBuilder command) throws Exception {
    Path said = clone.resolve("console.out");
    Process console =
        command
            .redirectOutput(said.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (HttpClient browser = HttpClient.newHttpClient()) {
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> !console.isAlive() || Files.readString(said).endsWith("\n"));
      String address = Files.readString(said).strip();
      assertThat(address).startsWith("http://127.0.0.1:");

      HttpResponse<String> page =
          browser.send(
              HttpRequest.newBuilder(URI.create(address)).build(),
              HttpResponse.BodyHandlers.ofString());

      assertThat(page.statusCode()).isEqualTo(200);
      assertThat(page.body()).contains("<title>");
    } finally {
      console.destroyForcibly().waitFor();
    }
  }
}
