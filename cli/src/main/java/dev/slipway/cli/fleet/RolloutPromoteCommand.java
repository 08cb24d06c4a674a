package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.fleet.rollout.Order;
import dev.slipway.fleet.rollout.RolloutReport;
import dev.slipway.fleet.steer.Steering;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "promote",
    description = "End the wait at a gate, in a soak, or for members that are away.")
final class RolloutPromoteCommand extends SteeringCommand {
  @Option(
      names = "--stage",
      paramLabel = "NAME",
      description = "Fail if the rollout is at another stage than this.")
  String stage = "";

  @Option(
      names = "--skip",
      paramLabel = "CLUSTER",
      split = ",",
      description = "Go on without a cluster that it waits for, even an unhealthy one.")
  List<String> skip = List.of();

  @Option(
      names = "--full",
      description = "Give all clusters the revision at once, past every gate and soak.")
  boolean full;

  @Option(names = "--retry", description = "Start again with a revision that was rolled back.")
  boolean retry;

  @Override
  void checkUsage() {
    if (Stream.of(!skip.isEmpty(), full, retry).filter(given -> given).count() > 1) {
      throw wrongUsage("Give at most one of --skip, --full and --retry");
    }
  }

  @Override
  RolloutReport steer(Steering steering, int expectedRevision, Report report) {
    return steering.give(order(), new Steering.Expectation(expectedRevision, stage));
  }

  private Order order() {
    if (full) {
      return new Order.Finish();
    }
    if (retry) {
      return new Order.Retry();
    }
    return skip.isEmpty() ? new Order.Promote() : new Order.Skip(skip);
  }
}
