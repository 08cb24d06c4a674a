package dev.slipway.core.finding;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Ends a piece of work with findings. Commands print those, never this exception's stack. */
public class Failure extends RuntimeException {
  private final List<Finding> findings;

  public Failure(Finding finding) {
    this(List.of(finding), null);
  }

  public Failure(Finding finding, Throwable cause) {
    this(List.of(finding), cause);
  }

  public Failure(List<Finding> findings) {
    this(findings, null);
  }

  private Failure(List<Finding> findings, @Nullable Throwable cause) {
    super(findings.stream().map(Finding::message).collect(Collectors.joining(" ")), cause);
    if (findings.isEmpty()) {
      throw new IllegalArgumentException("a failure needs a finding");
    }
    this.findings = List.copyOf(findings);
  }

  public final List<Finding> findings() {
    return findings;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
