package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.fleet.rollout.Order;
import dev.slipway.fleet.rollout.RolloutReport;
import dev.slipway.fleet.steer.Steering;
import picocli.CommandLine.Command;

@Command(
    name = "undo",
    description =
        "Return all clusters to the earlier revision at once. The template stays as it is.")
final class RolloutUndoCommand extends SteeringCommand {
  @Override
  RolloutReport steer(Steering steering, int expectedRevision, Report report) {
    return steering.give(new Order.Undo(), new Steering.Expectation(expectedRevision, ""));
  }
}
