package dev.slipway.components.operator;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Reasons;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.BooleanSupplier;

/** Answers the kubelet's probes. */
public final class HealthServer implements AutoCloseable {
  private final HttpServer server;

  public HealthServer(InetSocketAddress address, BooleanSupplier ready) {
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw new Failure(
          Finding.error(
              "port-unusable",
              "port " + address.getPort(),
              "The probes cannot be served on port %s: %s."
                  .formatted(address.getPort(), Reasons.of(e)),
              "Name another with --health-port."),
          e);
    }
    server.createContext("/livez", exchange -> answer(exchange, true));
    server.createContext("/readyz", exchange -> answer(exchange, ready.getAsBoolean()));
    server.setExecutor(Thread::startVirtualThread);
    server.start();
  }

  private static void answer(HttpExchange exchange, boolean well) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(well ? 200 : 503, -1);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
