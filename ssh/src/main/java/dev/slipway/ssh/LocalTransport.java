package dev.slipway.ssh;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This machine as a host. */
final class LocalTransport implements Transport {
  private static final Logger LOG = LoggerFactory.getLogger(LocalTransport.class);

  /** The rest may hold the operator's secrets, and would not reach a host over SSH either. */
  private static final Set<String> INHERITED = Set.of("PATH", "HOME", "USER", "LOGNAME");

  private final Map<String, String> environment;

  LocalTransport(Map<String, String> environment) {
    this.environment = environment;
  }

  @Override
  public String user() {
    return environment.getOrDefault("USER", System.getProperty("user.name"));
  }

  @Override
  public Command start(String commandLine, OutputStream out, OutputStream err) throws IOException {
    ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", commandLine);
    builder.environment().clear();
    builder.environment().putAll(environment);
    builder.environment().keySet().retainAll(INHERITED);
    Process process = builder.start();
    drain(process.getInputStream(), out);
    drain(process.getErrorStream(), err);
    return new Command() {
      @Override
      public OutputStream input() {
        return process.getOutputStream();
      }

      @Override
      public void release() {
        // Closing waits for a write under way.
        Thread.startVirtualThread(() -> Quietly.close(input()));
      }
    };
  }

  /** Reading a pipe would hold a virtual thread's carrier for as long as the process lives. */
  private static void drain(InputStream from, OutputStream to) {
    Thread.ofPlatform()
        .daemon()
        .name("local-shell")
        .start(
            () -> {
              try (from;
                  to) {
                from.transferTo(to);
              } catch (IOException e) {
                LOG.debug("The local shell's output has ended: {}", e.toString());
              }
            });
  }

  @Override
  public Duplex connect(String address, int port, Duration timeout) throws IOException {
    Socket socket = new Socket(java.net.Proxy.NO_PROXY);
    try {
      socket.connect(new InetSocketAddress(address, port), Math.toIntExact(timeout.toMillis()));
      return duplex(socket);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  static Duplex duplex(Socket socket) throws IOException {
    socket.setTcpNoDelay(true);
    OutputStream output =
        new FilterOutputStream(socket.getOutputStream()) {
          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
          }

          @Override
          public void close() throws IOException {
            socket.shutdownOutput();
          }
        };
    return new Duplex(socket.getInputStream(), output, () -> Quietly.close(socket));
  }

  @Override
  public Optional<String> loss() {
    return Optional.empty();
  }

  @Override
  public void close() {}
}
