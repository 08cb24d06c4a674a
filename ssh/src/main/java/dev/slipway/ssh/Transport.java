package dev.slipway.ssh;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;

/** The way to a host's processes and ports, as the user who logged in. */
interface Transport extends AutoCloseable {
  /** A command under way. */
  interface Command {
    OutputStream input();

    /** Ends its input and lets go of it, without waiting. */
    void release();
  }

  /** Both directions of a TCP connection. Closing the output leaves the input open. */
  record Duplex(InputStream input, OutputStream output, Runnable hangUp) {}

  /** The host has turned down a session or a connection, and is otherwise well. */
  final class Declined extends IOException {
    private final boolean forbidden;

    Declined(String reason, boolean forbidden) {
      super(reason);
      this.forbidden = forbidden;
    }

    boolean forbidden() {
      return forbidden;
    }
  }

  String user();

  /** Gives a command line to the user's shell. Both outputs are closed once it has ended. */
  Command start(String commandLine, OutputStream out, OutputStream err)
      throws IOException, InterruptedException;

  Duplex connect(String address, int port, Duration timeout)
      throws IOException, InterruptedException;

  /** Why it can no longer be used, as a clause; empty while it can. */
  Optional<String> loss();

  @Override
  void close();
}
