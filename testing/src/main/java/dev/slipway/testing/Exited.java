package dev.slipway.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** What a program that ran to its end left behind. */
public record Exited(int code, String out, String err) {
  private static final Duration LIMIT = Duration.ofMinutes(5);

  /** Runs the program with the text as its standard input. */
  public static Exited run(ProcessBuilder program, String input) {
    return run(program, input, LIMIT);
  }

  /** The same for one that may take longer than most. */
  public static Exited run(ProcessBuilder program, String input, Duration limit) {
    try (ExecutorService readers = Executors.newVirtualThreadPerTaskExecutor()) {
      Process process = program.start();
      try {
        Future<String> out = readers.submit(() -> process.inputReader(UTF_8).readAllAsString());
        Future<String> err = readers.submit(() -> process.errorReader(UTF_8).readAllAsString());
        try (OutputStream in = process.getOutputStream()) {
          in.write(input.getBytes(UTF_8));
        }
        if (!process.waitFor(limit)) {
          throw new IllegalStateException(program.command() + " did not end");
        }
        return new Exited(process.exitValue(), out.get(), err.get());
      } finally {
        process.destroyForcibly();
      }
    } catch (IOException | ExecutionException e) {
      throw new IllegalStateException("could not run " + program.command(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while running " + program.command(), e);
    }
  }

  /**
   * The standard output.
   *
   * @throws IllegalStateException with all output, unless the exit code is 0
   */
  public String successfully() {
    if (code != 0) {
      throw new IllegalStateException("exit code %d: %s%s".formatted(code, err, out));
    }
    return out;
  }
}
