package dev.slipway.core.text;

/** Text that must never reach a log, a plan or a command line. "" stands for none. */
public record Secret(String reveal) {
  public static final Secret NONE = new Secret("");

  public boolean isSet() {
    return !reveal.isEmpty();
  }

  @Override
  public String toString() {
    return isSet() ? "<hidden>" : "<none>";
  }
}
