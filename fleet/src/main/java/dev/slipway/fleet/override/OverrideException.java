package dev.slipway.fleet.override;

/** A rule cannot be applied. The message never quotes the manifest, which may be a Secret. */
public final class OverrideException extends RuntimeException {
  OverrideException(String message) {
    super(message);
  }

  /** Runs a step, and names it in any failure. */
  static void naming(String place, Runnable step) {
    try {
      step.run();
    } catch (OverrideException e) {
      throw new OverrideException(place + ": " + e.getMessage());
    }
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
