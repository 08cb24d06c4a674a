package dev.slipway.hosts.preflight;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.recipe.Sh;
import dev.slipway.ssh.Shell;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;

/** A shell script that lies beside this package's classes. */
record Script(String text) {
  static Script named(String name) {
    try (InputStream in = requireNonNull(Script.class.getResourceAsStream(name), name)) {
      return new Script(new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The arguments stay data, and are on no command line. */
  Shell.Result run(Shell shell, List<String> arguments, Duration timeout)
      throws InterruptedException {
    return shell.run("set -- " + Sh.words(arguments) + "\n" + text, timeout);
  }
}
