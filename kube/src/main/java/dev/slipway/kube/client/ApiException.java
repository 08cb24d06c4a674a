package dev.slipway.kube.client;

import dev.slipway.core.json.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A call that the server refused, or that never got an answer. */
public final class ApiException extends RuntimeException {
  private final int status;
  private final String reason;

  ApiException(int status, String reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.status = status;
    this.reason = reason;
  }

  /** From a {@code Status} object, which the server sends as a body or in a watch. */
  static ApiException from(JsonNode status) {
    return new ApiException(
        (int) Json.number(status.path("code")),
        Json.text(status.path("reason")),
        Json.text(status.path("message")),
        null);
  }

  /** The HTTP status, or 0 if there was no answer. */
  public int status() {
    return status;
  }

  /** Kubernetes' word for it, such as {@code AlreadyExists}; may be "". */
  public String reason() {
    return reason;
  }

  public boolean unreachable() {
    return status == 0;
  }

  /** Why there was no answer. */
  public Obstacle obstacle() {
    return getCause() instanceof IOException e ? Obstacle.of(e) : Obstacle.OTHER;
  }

  public boolean notFound() {
    return status == 404;
  }

  /** The object changed meanwhile, or exists already. */
  public boolean conflict() {
    return status == 409;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
