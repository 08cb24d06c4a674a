package dev.slipway.cli.kops;

import dev.slipway.aws.roll.RollOptions;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.cli.output.Report;
import dev.slipway.core.finding.Finding;
import java.time.Duration;
import java.util.Set;
import picocli.CommandLine.Option;

/** The options of the commands that replace instances. */
final class Pace {
  @Option(
      names = "--cloudonly",
      description = "Neither drain nor validate, for a cluster whose API is down.")
  boolean cloudOnly;

  @Option(
      names = "--drain-timeout",
      paramLabel = "SPAN",
      description = "How long a drain may take; 15m by default.")
  Duration drainTimeout = RollOptions.USUAL.drainTimeout();

  @Option(
      names = "--validation-timeout",
      paramLabel = "SPAN",
      description = "How long the cluster may take to be whole again; 15m by default.")
  Duration validationTimeout = RollOptions.USUAL.validationTimeout();

  @Option(
      names = "--validate-count",
      paramLabel = "N",
      description = "How many looks in a row must find it whole; 2 by default.")
  int validateCount = RollOptions.USUAL.validateCount();

  @Option(
      names = {
        "--node-interval",
        "--control-plane-interval",
        "--master-interval",
        "--bastion-interval",
        "--post-drain-delay"
      },
      hidden = true)
  Duration pause = Duration.ZERO;

  RollOptions of(
      Report report,
      boolean force,
      Set<String> groups,
      Set<GroupRole> roles,
      Set<String> instances) {
    if (!pause.isZero()) {
      report.add(
          Finding.warning(
              "option-ignored",
              "the intervals and delays",
              "Slipway makes no fixed pauses: it goes on once the cluster is whole.",
              "To go more slowly, raise --validate-count or give workloads a PodDisruptionBudget."));
    }
    return new RollOptions(
        force,
        cloudOnly,
        groups,
        roles,
        instances,
        drainTimeout,
        validationTimeout,
        Math.max(1, validateCount));
  }
}
