package dev.slipway.fleet.gateway;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsExchange;
import dev.slipway.kube.client.ApiException;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Admits a request, and answers it with a document, from storage, or with a {@code Status}. */
record Router(FrontProxy proxy, Documents documents, Relay relay) implements HttpHandler {
  private static final Logger LOG = LoggerFactory.getLogger(Router.class);

  @Override
  public void handle(HttpExchange http) throws IOException {
    try (http) {
      Exchange exchange = new Exchange(http);
      try {
        route(exchange);
      } catch (Refusal e) {
        exchange.refuse(e);
      } catch (ApiException e) {
        exchange.refuse(new Refusal(503, "ServiceUnavailable", e.getMessage()));
      } catch (RuntimeException e) {
        LOG.error("{} {} failed", exchange.method(), exchange.rawPath(), e);
        exchange.refuse(new Refusal(500, "InternalError", "the gateway failed: see the hub's log"));
      }
    }
  }

  private void route(Exchange exchange) throws IOException {
    if (!proxy.sent((HttpsExchange) exchange.http())) {
      throw new Refusal(401, "Unauthorized", "only the hub's API server may call the gateway");
    }
    Optional<JsonNode> document = documents.at(exchange.rawPath());
    if (document.isPresent() && exchange.method().equals("GET")) {
      exchange.answer(200, document.get());
    } else {
      relay.pass(exchange, Route.of(exchange.rawPath()));
    }
  }
}
