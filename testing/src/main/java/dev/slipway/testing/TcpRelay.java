package dev.slipway.testing;

import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.core.pki.Tls;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.net.ServerSocketFactory;
import javax.net.SocketFactory;

/** A loopback port in front of a server, by which a test makes that server die or freeze. */
public final class TcpRelay implements AutoCloseable {
  private enum Mode {
    PASSING,
    CUT,
    FROZEN
  }

  private final URI target;
  private final ServerSocket listener;
  private final SocketFactory onward;
  private final Set<Socket> sockets = new HashSet<>();
  private Mode mode = Mode.PASSING;

  public TcpRelay(Server server) {
    this(server, ServerSocketFactory.getDefault(), SocketFactory.getDefault());
  }

  private TcpRelay(Server server, ServerSocketFactory inward, SocketFactory onward) {
    this.onward = onward;
    target = URI.create(server.url());
    try {
      listener = inward.createServerSocket(0, 128, InetAddress.getByName(target.getHost()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Thread.startVirtualThread(this::accept);
  }

  /** One that ends TLS itself, with a certificate for this name alone. Only tokens pass it. */
  public static TcpRelay certifiedAs(String name, Server server) {
    Identity identity =
        server.authority().issue(Subject.server(name, List.of(name)), Duration.ofDays(1));
    return new TcpRelay(
        server,
        Tls.context(Tls.trusting(server.authorityPem()), identity).getServerSocketFactory(),
        Tls.context(Tls.trusting(server.authorityPem()), null).getSocketFactory());
  }

  public String url() {
    return "https://" + target.getHost() + ":" + listener.getLocalPort();
  }

  /** Drops every connection, now and as it comes. The port is kept, so no one else gets it. */
  public synchronized void cut() {
    enter(Mode.CUT);
    sockets.forEach(TcpRelay::drop);
    sockets.clear();
  }

  /** Keeps connections open and passes nothing on. */
  public void freeze() {
    enter(Mode.FROZEN);
  }

  public void restore() {
    enter(Mode.PASSING);
  }

  @Override
  public void close() {
    drop(listener);
    cut();
  }

  private synchronized void enter(Mode next) {
    mode = next;
    notifyAll();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        connect(listener.accept());
      } catch (IOException _) {
        cut();
      }
    }
  }

  private synchronized void connect(Socket client) throws IOException {
    if (mode == Mode.CUT) {
      drop(client);
      return;
    }
    sockets.add(client);
    Socket server = onward.createSocket(target.getHost(), target.getPort());
    sockets.add(server);
    Thread.startVirtualThread(() -> pump(client, server));
    Thread.startVirtualThread(() -> pump(server, client));
  }

  private void pump(Socket from, Socket to) {
    byte[] buffer = new byte[16_384];
    try {
      to.setTcpNoDelay(true);
      InputStream in = from.getInputStream();
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        awaitThaw();
        to.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException | InterruptedException _) {
      drop(from);
    }
    drop(to);
  }

  private synchronized void awaitThaw() throws InterruptedException {
    while (mode == Mode.FROZEN) {
      wait();
    }
  }

  private static void drop(Closeable socket) {
    try {
      socket.close();
    } catch (IOException _) {
      // It is broken already, which is all that was wanted.
    }
  }
}
