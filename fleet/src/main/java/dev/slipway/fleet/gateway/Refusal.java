package dev.slipway.fleet.gateway;

import dev.slipway.core.json.Json;
import tools.jackson.databind.node.ObjectNode;

/** Ends a request with a Kubernetes {@code Status}. */
final class Refusal extends RuntimeException {
  private final int code;
  private final String reason;

  Refusal(int code, String reason, String message) {
    super(message);
    this.code = code;
    this.reason = reason;
  }

  static Refusal badRequest(String message) {
    return new Refusal(400, "BadRequest", message);
  }

  int code() {
    return code;
  }

  ObjectNode status() {
    ObjectNode status = Json.object().put("kind", "Status").put("apiVersion", "v1");
    status.putObject("metadata");
    return status
        .put("status", "Failure")
        .put("message", getMessage())
        .put("reason", reason)
        .put("code", code);
  }
}
