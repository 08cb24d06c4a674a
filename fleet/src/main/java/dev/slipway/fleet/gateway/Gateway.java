package dev.slipway.fleet.gateway;

import com.sun.net.httpserver.HttpsServer;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.pki.Identity;
import dev.slipway.kube.client.KubeClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * The server behind {@code cluster.karmada.io}. The hub's API server authenticates and authorises
 * each caller, and then hands the request on to this one.
 */
public final class Gateway implements AutoCloseable {
  static {
    // The JDK reads these once, when its first server is made. Without the first, small answers
    // wait
    // 40 ms; the second outlasts the API server's 90 s, so that it never reuses a closing
    // connection.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.idleInterval", "120");
  }

  /** The name that the API server expects in the gateway's certificate. */
  public static final String NAME = Registration.HOST;

  private static final String LOOPBACK = "127.0.0.1";
  private static final int BACKLOG = 256;

  /**
   * Where and as whom the gateway listens.
   *
   * @param port 0 takes any that is free
   * @param serving a certificate for {@code slipway-gateway.karmada-system.svc}
   * @param authorityPem the CA that signed it
   * @param host where the API server finds it. Unless that is loopback, it listens on every address
   */
  public record Settings(int port, Identity serving, String authorityPem, String host) {
    /** For an API server on the same machine. */
    public Settings(int port, Identity serving, String authorityPem) {
      this(port, serving, authorityPem, LOOPBACK);
    }
  }

  private final HttpsServer server;
  private final ExecutorService requests =
      Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("gateway-", 0).factory());

  private Gateway(HttpsServer server) {
    this.server = server;
  }

  /**
   * Returns once the hub serves Clusters. The fleet's kinds must be installed.
   *
   * @throws Failure if the port is taken, or the hub cannot call the gateway
   */
  public static Gateway start(KubeClient hub, Settings settings) {
    Registration.requireUsable(settings);
    FrontProxy proxy = FrontProxy.of(hub);
    Router router = new Router(proxy, Documents.of(hub), new Relay(hub));
    Gateway gateway = new Gateway(listen(settings));
    try {
      gateway.server.setHttpsConfigurator(proxy.tls(settings.serving()));
      gateway.server.setExecutor(gateway.requests);
      gateway.server.createContext("/", router);
      gateway.server.start();
      Registration.register(hub, settings.host(), gateway.port(), settings.authorityPem());
      return gateway;
    } catch (RuntimeException e) {
      gateway.close();
      throw e;
    }
  }

  public int port() {
    return server.getAddress().getPort();
  }

  /**
   * Ends all requests and watches. The registration stays, so that clients hear "unavailable"
   * rather than that there are no Clusters.
   */
  @Override
  public void close() {
    server.stop(0);
    requests.shutdownNow();
    requests.close();
  }

  private static HttpsServer listen(Settings settings) {
    int port = settings.port();
    InetSocketAddress address =
        settings.host().equals(LOOPBACK)
            ? new InetSocketAddress(InetAddress.ofLiteral(LOOPBACK), port)
            : new InetSocketAddress(port);
    try {
      return HttpsServer.create(address, BACKLOG);
    } catch (IOException e) {
      throw new Failure(
          Finding.error(
              "gateway-port-taken",
              settings.host() + ":" + port,
              "The gateway cannot listen on port " + port + ": " + e.getMessage() + ".",
              "End the process that holds the port, or choose another."),
          e);
    }
  }
}
