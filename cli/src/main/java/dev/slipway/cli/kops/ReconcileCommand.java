package dev.slipway.cli.kops;

import dev.slipway.aws.kept.Kept;
import dev.slipway.aws.site.AwsSite;
import dev.slipway.aws.site.Goal;
import picocli.CommandLine.Command;

@Command(
    name = "cluster",
    description =
        "Update the cloud's resources and replace stale instances, as `slipway apply` does.")
final class ReconcileCommand extends ClusterCommand {
  @Override
  void preview(Session session, Kept kept) throws InterruptedException {
    try (AwsSite site = session.site(kept)) {
      site.plan(Goal.RECONCILE);
    }
  }

  @Override
  void change(Session session, Kept kept) throws InterruptedException {
    try (AwsSite site = session.site(kept)) {
      site.apply(Goal.RECONCILE);
    }
  }
}
