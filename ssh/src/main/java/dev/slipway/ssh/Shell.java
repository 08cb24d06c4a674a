package dev.slipway.ssh;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Root's bash on one host. Safe for many threads. A host that is lost or falls silent ends every
 * call within seconds, with a {@link Failure} that names it; a later call connects again.
 */
public interface Shell extends AutoCloseable {
  /** How a script ended. */
  record Result(int exit, String out, String err) {
    public boolean succeeded() {
      return exit == 0;
    }
  }

  /**
   * Runs a script, whose standard input is empty. It may hold secrets: it is never part of a
   * command line, a log or a file. It is read whole before it starts, so one that is cut off does
   * not run.
   */
  Result run(String script, Duration timeout) throws InterruptedException;

  /** Copies a file to the host, where it appears whole or not at all, for root alone. */
  void upload(Path file, String destination) throws InterruptedException;

  /** A loopback address here that leads to the given one, as the host reaches it. */
  InetSocketAddress forward(String address, int port);

  @Override
  void close();
}
