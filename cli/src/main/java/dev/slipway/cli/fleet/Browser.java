package dev.slipway.cli.fleet;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.core.text.Reasons;
import dev.slipway.core.text.Secret;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens an address that holds a token. Every user can read a process's arguments, so the browser is
 * given a file that only its user can read, and that leads on.
 */
final class Browser implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Browser.class);

  /** One that has not failed by then may be the browser itself, which runs on. */
  private static final Duration TIME_TO_FAIL = Duration.ofSeconds(1);

  private final Map<String, String> environment;
  private final Path file;

  Browser(Map<String, String> environment, Path home) {
    this.environment = environment;
    file =
        home.resolve("console")
            .resolve("open-" + ProcessHandle.current().pid() + ".html")
            .toAbsolutePath();
  }

  /** Says why, if it could not. */
  Optional<Finding> open(Secret url) throws InterruptedException {
    List<String> command = command(file.toUri().toString());
    if (command.isEmpty()) {
      return Optional.of(notOpened("there is no display"));
    }
    try {
      AtomicFiles.writeText(
          file,
          """
          <!doctype html>
          <meta http-equiv="refresh" content="0; url=%1$s">
          <title>Slipway</title>
          <a href="%1$s">Open the console</a>
          """
              .formatted(url.reveal()));
      file.toFile().deleteOnExit();
      ProcessBuilder opener =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD);
      opener.environment().clear();
      opener.environment().putAll(environment);
      Process process = opener.start();
      process.getOutputStream().close();
      return process.waitFor(TIME_TO_FAIL) && process.exitValue() != 0
          ? Optional.of(
              notOpened("%s exited with %d".formatted(command.getFirst(), process.exitValue())))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.of(notOpened(Reasons.of(e)));
    }
  }

  @Override
  public void close() {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      LOG.debug("{} stays: {}", file, Reasons.of(e));
    }
  }

  /** Without a display, xdg-open would start a text browser on the user's terminal. */
  private List<String> command(String address) {
    String chosen = environment.getOrDefault("BROWSER", "").split(":", -1)[0].strip();
    if (!chosen.isEmpty()) {
      Stream<String> words =
          new File(chosen).isFile() ? Stream.of(chosen) : Stream.of(chosen.split("\\s+"));
      return chosen.contains("%s")
          ? words.map(word -> word.replace("%s", address)).toList()
          : Stream.concat(words, Stream.of(address)).toList();
    }
    if (System.getProperty("os.name").startsWith("Mac")) {
      return List.of("open", address);
    }
    return Stream.of("DISPLAY", "WAYLAND_DISPLAY")
            .allMatch(name -> environment.getOrDefault(name, "").isEmpty())
        ? List.of()
        : List.of("xdg-open", address);
  }

  private static Finding notOpened(String why) {
    return Finding.info(
        "browser-not-opened",
        "browser",
        "No browser was opened: " + why + ".",
        "Open the address yourself, or name a browser in BROWSER.");
  }
}
