package dev.slipway.hosting.reach;

import dev.slipway.core.finding.Failure;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.host.Rollouts;
import dev.slipway.hosting.settings.Part;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.local.Loopback;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A port on loopback that leads to a ready pod of one part, through the host's API server. */
public final class Forwarder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Forwarder.class);

  private final Supplier<Host> connect;
  private final Part part;
  private final ServerSocket listener;
  private final ExecutorService connections = Executors.newVirtualThreadPerTaskExecutor();
  private final AtomicInteger open = new AtomicInteger();
  private volatile Host host;
  private volatile long used = System.nanoTime();
  private volatile String trouble = "";

  /**
   * Listens at once.
   *
   * @param connect is asked again after a failure, since a host may have a new address by then
   * @param port 0 for any that is free
   */
  public Forwarder(Supplier<Host> connect, Part part, int port) throws IOException {
    this.connect = connect;
    this.part = part;
    host = connect.get();
    listener = new ServerSocket(port, 128, InetAddress.ofLiteral(Loopback.ADDRESS));
    Thread.startVirtualThread(this::accept);
  }

  public static String urlOf(int port) {
    return "https://" + Loopback.ADDRESS + ":" + port;
  }

  public String url() {
    return urlOf(listener.getLocalPort());
  }

  /** Why the last connection that failed did; its client saw only that it was closed. */
  public String trouble() {
    return trouble;
  }

  Duration idleFor() {
    return open.get() > 0 ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - used);
  }

  static Optional<KubeObject> readyPod(Host host, Part part) {
    return host.client().list(Resource.PODS, part.pods(host.namespace())).stream()
        .filter(Rollouts::isReady)
        .findFirst();
  }

  private void accept() {
    try {
      while (true) {
        Socket connection = listener.accept();
        connections.execute(() -> carry(connection));
      }
    } catch (IOException | RejectedExecutionException e) {
      LOG.debug("{} takes no more connections: {}", url(), e.getMessage());
    }
  }

  private void carry(Socket connection) {
    open.incrementAndGet();
    try (connection) {
      connection.setTcpNoDelay(true);
      try {
        forward(connection);
      } catch (ApiException e) {
        // Before the connection is closed, so that its client finds the cause.
        note(e.getMessage());
        host = connect.get();
      }
    } catch (IOException | Failure e) {
      note(String.valueOf(e.getMessage()));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      used = System.nanoTime();
      open.decrementAndGet();
    }
  }

  private void forward(Socket connection) throws InterruptedException {
    Host current = host;
    Optional<KubeObject> pod = readyPod(current, part);
    if (pod.isPresent()) {
      current.client().forward(pod.get().key(), part.port(), connection);
    } else {
      note("no pod of " + part.words() + " is ready");
    }
  }

  private void note(String cause) {
    trouble = cause;
    LOG.info("A connection failed: {}", cause);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    connections.shutdownNow();
  }
}
