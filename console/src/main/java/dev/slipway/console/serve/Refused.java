package dev.slipway.console.serve;

/** Ends a request with a status, and words for the page to show. */
public final class Refused extends RuntimeException {
  private final int status;

  public Refused(int status, String message) {
    super(message);
    this.status = status;
  }

  int status() {
    return status;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
