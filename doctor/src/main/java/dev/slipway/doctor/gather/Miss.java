package dev.slipway.doctor.gather;

import dev.slipway.core.text.Prose;
import dev.slipway.kube.client.ApiException;

/**
 * Why something was not read.
 *
 * @param detail the server's own words, if it had any
 */
record Miss(Reason reason, String detail) {
  enum Reason {
    FORBIDDEN,
    /** There is no such thing to read, so nothing is missing. */
    ABSENT,
    SILENT,
    BAD_REQUEST,
    FAILED,
    LIMIT
  }

  static Miss of(Reason reason) {
    return new Miss(reason, "");
  }

  static Miss of(ApiException refusal) {
    return switch (refusal.status()) {
      case 403 -> of(Reason.FORBIDDEN);
      case 400 -> new Miss(Reason.BAD_REQUEST, refusal.getMessage());
      case 404, 405 -> of(Reason.ABSENT);
      case 504 -> of(Reason.SILENT);
      default -> of(refusal, refusal.getMessage());
    };
  }

  static Miss of(Exception failure, String detail) {
    return failure.getCause() instanceof java.net.SocketTimeoutException
        ? of(Reason.SILENT)
        : new Miss(Reason.FAILED, detail);
  }

  /** A clause, as a gap needs it. */
  String why() {
    return switch (reason) {
      case FORBIDDEN -> "this user is forbidden to";
      case ABSENT -> "the server has none";
      case SILENT -> "the API server did not answer in time";
      case BAD_REQUEST, FAILED -> "the call failed with " + Prose.quote(detail);
      case LIMIT -> "there is more than the doctor reads in one run";
    };
  }
}
