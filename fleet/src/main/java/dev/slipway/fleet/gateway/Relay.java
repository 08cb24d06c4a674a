package dev.slipway.fleet.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Reply;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Passes a request on to the stored kind, and its answer back. */
record Relay(KubeClient hub) {
  private static final Set<String> METHODS = Set.of("GET", "POST", "PUT", "PATCH", "DELETE");
  private static final List<String> ANSWER_HEADERS =
      List.of("Content-Type", "Retry-After", "Warning");

  /** The API server ends a watch within an hour, and any other request within a minute. */
  private static final Duration WATCH_SILENCE = Duration.ofMinutes(61);

  private static final Duration SILENCE = Duration.ofSeconds(61);

  void pass(Exchange exchange, Route route) throws IOException {
    if (!METHODS.contains(exchange.method())) {
      throw new Refusal(
          405, "MethodNotAllowed", "the server does not allow this method on clusters");
    }
    boolean watch =
        exchange.method().equals("GET") && route.name().isEmpty() && exchange.asksToWatch();
    try (Reply reply = hub.send(call(exchange, route).within(watch ? WATCH_SILENCE : SILENCE))) {
      for (String name : ANSWER_HEADERS) {
        reply.headers(name).forEach(value -> exchange.http().getResponseHeaders().add(name, value));
      }
      if (watch && reply.status() == 200) {
        stream(reply, exchange.stream());
      } else {
        exchange.answer(reply.status(), Renaming.OUTWARD.answer(whole(reply, exchange)));
      }
    }
  }

  /** No other header is copied: one that impersonates would act with the gateway's rights. */
  private Call call(Exchange exchange, Route route) throws IOException {
    String query = exchange.rawQuery().isEmpty() ? "" : "?" + exchange.rawQuery();
    Call call =
        Call.of(exchange.method(), route.storedPath() + query)
            .header("Accept", exchange.acceptedJson())
            // It names the field manager of a write that names none.
            .header("User-Agent", exchange.header("User-Agent").replaceAll("[^ -~]", ""));
    byte[] bytes = exchange.body();
    if (call.method().equals("GET") || (call.method().equals("DELETE") && bytes.length == 0)) {
      return call;
    }
    Body body = Body.stored(exchange.header("Content-Type"), bytes);
    if (body.isApply()
        && !route.name().isEmpty()
        && !route.status()
        && !mayCreate(exchange, route.name())) {
      body.pinTo(existing(exchange, route.name()).uid());
    }
    return call.body(body.type(), Json.bytes(body.tree()));
  }

  /** An apply can create, but the hub has only checked that the caller may patch. */
  private boolean mayCreate(Exchange exchange, String name) {
    Resource clusters = FleetResources.CLUSTERS;
    ObjectNode question = exchange.caller();
    question
        .putObject("resourceAttributes")
        .put("verb", "create")
        .put("group", clusters.kind().group())
        .put("version", clusters.kind().version())
        .put("resource", clusters.plural())
        .put("name", name);
    Call review =
        Call.of("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews")
            .json(Json.object().set("spec", question));
    return Json.isTrue(hub.call(review).at("/status/allowed"));
  }

  private KubeObject existing(Exchange exchange, String name) {
    return hub.get(FleetResources.MEMBERS, Key.of(name))
        .orElseThrow(
            () ->
                new Refusal(
                    403,
                    "Forbidden",
                    "there is no cluster \"%s\", and user \"%s\" cannot create one"
                        .formatted(name, exchange.header("X-Remote-User"))));
  }

  private static JsonNode whole(Reply reply, Exchange exchange) {
    try {
      return Json.parse(reply.body().readAllBytes());
    } catch (IOException | JacksonException _) {
      exchange.http().getResponseHeaders().remove("Content-Type");
      throw new Refusal(
          503,
          "ServiceUnavailable",
          "the hub's storage gave no whole answer (HTTP " + reply.status() + ")");
    }
  }

  private static void stream(Reply reply, OutputStream out) throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(reply.body(), UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      JsonNode event = Json.parse(line);
      Renaming.OUTWARD.answer(event.path("object"));
      out.write((event + "\n").getBytes(UTF_8));
      out.flush();
    }
  }
}
