package dev.slipway.ssh;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Reasons;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A loopback port whose connections are each joined to a new one elsewhere. */
final class Forwarder implements AutoCloseable {
  interface Target {
    Transport.Duplex connect() throws IOException, InterruptedException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(Forwarder.class);
  private static final int BACKLOG = 512;

  private final String host;
  private final Target target;
  private final ServerSocket listener;

  Forwarder(String host, Target target) {
    this.host = host;
    this.target = target;
    try {
      listener = new ServerSocket(0, BACKLOG, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new Failure(
          Finding.error(
              "forward-failed",
              host,
              "No loopback port can be opened to reach %s: %s.".formatted(host, Reasons.of(e)),
              "Check this machine's loopback interface and its limit on open files."),
          e);
    }
    Thread.startVirtualThread(this::accept);
  }

  static Finding forbidden(String subject, String server, String target) {
    return Finding.error(
        "ssh-forwarding-forbidden",
        subject,
        "The SSH server of %s does not forward connections to %s.".formatted(server, target),
        "Set \"AllowTcpForwarding local\" in its sshd_config, and check PermitOpen there and the"
            + " key's options in authorized_keys.");
  }

  InetSocketAddress address() {
    return new InetSocketAddress(listener.getInetAddress(), listener.getLocalPort());
  }

  private void accept() {
    try (listener) {
      while (true) {
        Socket socket = listener.accept();
        Thread.startVirtualThread(() -> serve(socket));
      }
    } catch (IOException e) {
      LOG.debug("A port that leads to {} is closed: {}", host, e.toString());
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      Transport.Duplex near = LocalTransport.duplex(socket);
      Transport.Duplex far = target.connect();
      try {
        Thread outward = Thread.startVirtualThread(() -> pump(near, far));
        pump(far, near);
        outward.join();
      } finally {
        far.hangUp().run();
      }
    } catch (IOException | InterruptedException | Failure e) {
      LOG.debug("A connection through {} failed: {}", host, e.toString());
    }
  }

  private static void pump(Transport.Duplex from, Transport.Duplex to) {
    byte[] buffer = new byte[32 << 10];
    try {
      for (int size = from.input().read(buffer); size >= 0; size = from.input().read(buffer)) {
        to.output().write(buffer, 0, size);
        to.output().flush();
      }
      to.output().close();
    } catch (IOException _) {
      from.hangUp().run();
      to.hangUp().run();
    }
  }

  /** Takes no more connections. Those that are open go on. */
  @Override
  public void close() {
    Quietly.close(listener);
  }
}
