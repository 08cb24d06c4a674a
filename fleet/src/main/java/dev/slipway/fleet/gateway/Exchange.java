package dev.slipway.fleet.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.slipway.core.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One request and its answer, in the terms of Kubernetes' API. */
record Exchange(HttpExchange http) {
  static final String JSON = "application/json";

  /** As much as the API server takes. */
  private static final int LARGEST_BODY = 3 << 20;

  private static final String EXTRA = "x-remote-extra-";

  String method() {
    return http.getRequestMethod();
  }

  String rawPath() {
    return Objects.toString(http.getRequestURI().getRawPath(), "");
  }

  String rawQuery() {
    return Objects.toString(http.getRequestURI().getRawQuery(), "");
  }

  /** The header's first value, or "". */
  String header(String name) {
    return Objects.toString(http.getRequestHeaders().getFirst(name), "");
  }

  /** Reads {@code watch} as the API server does: the first value, true unless 0 or false. */
  boolean asksToWatch() {
    return Arrays.stream(rawQuery().split("&"))
        .map(parameter -> URLDecoder.decode(parameter, UTF_8))
        .filter(parameter -> parameter.equals("watch") || parameter.startsWith("watch="))
        .limit(1)
        .anyMatch(parameter -> !parameter.matches("(?i)watch=(0|false)"));
  }

  /** The accepted types that are JSON, which is all that the gateway can translate. */
  String acceptedJson() {
    String accept = header("Accept");
    String json =
        Arrays.stream(accept.split(","))
            .map(String::strip)
            .map(type -> type.replaceFirst("^(\\*|application)/\\*", JSON))
            .filter(type -> type.matches("application/json(;[ -~]*)?"))
            .collect(Collectors.joining(","));
    if (json.isEmpty() && !accept.isBlank()) {
      throw new Refusal(406, "NotAcceptable", "clusters are served only as " + JSON);
    }
    return json.isEmpty() ? JSON : json;
  }

  /** Who is calling, as the spec of a SubjectAccessReview. */
  ObjectNode caller() {
    ObjectNode caller =
        Json.object().put("user", header("X-Remote-User")).put("uid", header("X-Remote-Uid"));
    http.getRequestHeaders()
        .forEach(
            (name, values) -> {
              String lower = name.toLowerCase(Locale.ROOT);
              if (lower.equals("x-remote-group")) {
                caller.set("groups", Json.tree(values));
              } else if (lower.startsWith(EXTRA)) {
                caller
                    .withObjectProperty("extra")
                    .set(
                        URLDecoder.decode(lower.substring(EXTRA.length()), UTF_8),
                        Json.tree(values));
              }
            });
    return caller;
  }

  byte[] body() throws IOException {
    byte[] body = http.getRequestBody().readNBytes(LARGEST_BODY + 1);
    if (body.length > LARGEST_BODY) {
      throw new Refusal(413, "RequestEntityTooLarge", "a request may hold at most 3 MiB");
    }
    return body;
  }

  void answer(int code, JsonNode body) throws IOException {
    byte[] bytes = Json.bytes(body);
    boolean headersOnly = method().equals("HEAD");
    begin(code, headersOnly ? -1 : bytes.length);
    if (!headersOnly) {
      http.getResponseBody().write(bytes);
    }
  }

  /** Begins an answer of unknown length, and sends its headers now. */
  OutputStream stream() throws IOException {
    begin(200, 0);
    http.getResponseBody().flush();
    return http.getResponseBody();
  }

  /** An answer that has begun can only be cut short. */
  void refuse(Refusal refusal) throws IOException {
    if (http.getResponseCode() < 0) {
      answer(refusal.code(), refusal.status());
    }
  }

  private void begin(int code, long length) throws IOException {
    http.getResponseHeaders().putIfAbsent("Content-Type", List.of(JSON));
    http.sendResponseHeaders(code, length);
  }
}
