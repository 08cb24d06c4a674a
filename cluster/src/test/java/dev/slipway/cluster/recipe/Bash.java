package dev.slipway.cluster.recipe;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Runs scripts as a node does, but in a folder of the test's own. */
record Bash(Path folder) implements AutoCloseable {
  record Result(int exit, String output) {}

  static Bash inNewFolder() throws IOException {
    return new Bash(Files.createTempDirectory("recipe"));
  }

  Result run(String... lines) throws IOException, InterruptedException {
    return start(
        Sh.lines("NODE_NAME=node1 NODE_IP=192.0.2.11 NODE_IP6=", Sh.library(), Sh.lines(lines)),
        "-euo",
        "pipefail");
  }

  /** What it printed; it must succeed. */
  String output(String... lines) throws IOException, InterruptedException {
    Result result = run(lines);
    assertThat(result.exit()).as(result.output()).isZero();
    return result.output();
  }

  boolean holds(String... lines) throws IOException, InterruptedException {
    return run(lines).exit() == 0;
  }

  Result parse(String script) throws IOException, InterruptedException {
    return start(script, "-n");
  }

  String path(String name) {
    return folder.resolve(name).toString();
  }

  private Result start(String script, String... options) throws IOException, InterruptedException {
    Files.writeString(folder.resolve(".script"), script + "\n");
    List<String> command =
        Stream.of(List.of("bash"), List.of(options), List.of(".script"))
            .flatMap(List::stream)
            .toList();
    Process bash =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    bash.getOutputStream().close();
    String output = new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Result(bash.waitFor(), output);
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
