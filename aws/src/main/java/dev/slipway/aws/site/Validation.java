package dev.slipway.aws.site;

import dev.slipway.core.finding.Finding;
import java.time.Duration;
import java.util.List;

/** Whether a cluster is whole: it is if no finding is an error. */
public record Validation(List<InstanceRow> instances, List<Finding> findings) {
  /**
   * How to validate.
   *
   * @param patience how long to go on looking; zero for one look
   * @param count how many looks in a row must pass
   * @param unreadyWorkers how many workers may be missing or not Ready
   */
  public record Options(Duration patience, int count, int unreadyWorkers) {
    public static final Options ONCE = new Options(Duration.ZERO, 1, 0);
  }

  public boolean passed() {
    return findings.stream().noneMatch(Finding::isError);
  }
}
