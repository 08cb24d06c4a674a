package dev.slipway.hosts.preflight;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.ssh.Shell;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Set;

/** A shell for tests, which can only run scripts. */
@FunctionalInterface
interface Bash extends Shell {
  /** This machine's bash, in a bare environment. */
  static Bash local() {
    return (script, _) -> {
      ProcessBuilder builder = new ProcessBuilder("bash", "-c", "eval \"$(cat)\"");
      builder.environment().keySet().retainAll(Set.of("PATH"));
      try {
        Process bash = builder.start();
        try (OutputStream in = bash.getOutputStream()) {
          in.write(script.getBytes(UTF_8));
        }
        String out = new String(bash.getInputStream().readAllBytes(), UTF_8);
        String err = new String(bash.getErrorStream().readAllBytes(), UTF_8);
        return new Result(bash.waitFor(), out, err);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  @Override
  default void upload(Path file, String destination) {
    throw new AssertionError("preflight must change nothing");
  }

  @Override
  default InetSocketAddress forward(String address, int port) {
    throw new AssertionError("preflight must ask from the host");
  }

  @Override
  default void close() {}
}
