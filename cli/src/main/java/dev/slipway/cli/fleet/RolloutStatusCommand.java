package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.core.finding.Finding;
import dev.slipway.fleet.rollout.Phase;
import dev.slipway.fleet.rollout.RolloutReport;
import dev.slipway.fleet.steer.Steering;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Show which cluster runs which revision. Fails if the rollout has.")
final class RolloutStatusCommand extends SteeringCommand {
  @Option(
      names = {"-w", "--watch"},
      description = "Wait until it is complete, has failed, or is rolled back.")
  boolean watch;

  @Option(
      names = "--until-gate",
      description = "As --watch, but end also when it waits for a promotion.")
  boolean untilGate;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "Fail if the wait takes longer. Default: no limit.")
  @Nullable Integer timeout;

  @Override
  void checkUsage() {
    if (timeout != null && (timeout < 1 || !(watch || untilGate))) {
      throw wrongUsage("--timeout takes at least 1 second, and goes with --watch or --until-gate");
    }
  }

  @Override
  RolloutReport steer(Steering steering, int expectedRevision, Report report)
      throws InterruptedException {
    Steering.Expectation expected = new Steering.Expectation(expectedRevision, "");
    RolloutReport rollout =
        watch || untilGate ? follow(steering, expected, report) : steering.status(expected);
    rollout.finding(steering.template()).ifPresent(report::add);
    return rollout;
  }

  private RolloutReport follow(Steering steering, Steering.Expectation expected, Report report)
      throws InterruptedException {
    Instant limit = timeout == null ? Instant.MAX : Instant.now().plusSeconds(timeout);
    RolloutReport last =
        steering.watch(
            expected,
            now -> isAwaited(now) || Instant.now().isAfter(limit),
            now -> report.note(now.message()));
    if (!last.phase().isEnd() && !isAwaited(last)) {
      report.add(
          Finding.error(
              "rollout-timeout",
              last.subject(),
              "The rollout has not ended within %d s. %s".formatted(timeout, last.message()),
              "It goes on without this command. Run it again to keep watching."));
    }
    return last;
  }

  private boolean isAwaited(RolloutReport rollout) {
    return untilGate && rollout.phase() == Phase.AWAITING_PROMOTION;
  }
}
