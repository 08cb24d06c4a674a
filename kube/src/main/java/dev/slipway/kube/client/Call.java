package dev.slipway.kube.client;

import dev.slipway.core.json.Json;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * One HTTP request.
 *
 * @param path already encoded, and may hold a query
 * @param body sent as it is, under the {@code Content-Type} header
 */
public record Call(
    String method,
    String path,
    Map<String, String> headers,
    Optional<okio.ByteString> body,
    Duration timeout) {
  private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(30);

  public static Call of(String method, String path) {
    return new Call(
        method, path, Map.of("Accept", "application/json"), Optional.empty(), USUAL_TIMEOUT);
  }

  public static Call get(String path) {
    return of("GET", path);
  }

  public Call header(String name, String value) {
    Map<String, String> more = new LinkedHashMap<>(headers);
    more.put(name, value);
    return new Call(method, path, more, body, timeout);
  }

  public Call body(String contentType, byte[] bytes) {
    return new Call(method, path, headers, Optional.of(okio.ByteString.of(bytes)), timeout)
        .header("Content-Type", contentType);
  }

  public Call json(JsonNode tree) {
    return body("application/json", Json.bytes(tree));
  }

  /** How long the server may stay silent, before its answer or within it. */
  public Call within(Duration silence) {
    return new Call(method, path, headers, body, silence);
  }

  /** Leaves out the body, which may be a Secret. */
  @Override
  public String toString() {
    return method + " " + path;
  }
}
