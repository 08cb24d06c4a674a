package dev.slipway.kube;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Passes connections on to a server, and can be cut to play an outage. */
public final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new ArrayList<>();
  private final int serverPort;
  private boolean cut;

  public Relay(String serverUrl) throws IOException {
    serverPort = URI.create(serverUrl).getPort();
    Thread.startVirtualThread(this::accept);
  }

  public String url() {
    return "https://127.0.0.1:" + listener.getLocalPort();
  }

  /** Drops every connection, and all new ones until {@link #mend}. */
  public synchronized void cut() throws IOException {
    cut = true;
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  public synchronized void mend() {
    cut = false;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }

  private void accept() {
    try {
      while (true) {
        connect(listener.accept());
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(Relay.class).debug("closed: {}", e.getMessage());
    }
  }

  private synchronized void connect(Socket client) throws IOException {
    if (cut) {
      client.close();
      return;
    }
    Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
    sockets.addAll(List.of(client, server));
    Thread.startVirtualThread(() -> pump(client, server));
    Thread.startVirtualThread(() -> pump(server, client));
  }

  private static void pump(Socket from, Socket to) {
    try (from;
        to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException e) {
      LoggerFactory.getLogger(Relay.class).debug("dropped: {}", e.getMessage());
    }
  }
}
