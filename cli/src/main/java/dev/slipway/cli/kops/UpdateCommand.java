package dev.slipway.cli.kops;

import dev.slipway.aws.kept.Kept;
import dev.slipway.aws.site.AwsSite;
import dev.slipway.aws.site.Goal;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "cluster",
    description = "Make the cloud's resources match the manifests. No instance is replaced.")
final class UpdateCommand extends ClusterCommand {
  @Mixin Login login = new Login();

  @Option(
      names = "--create-kube-config",
      arity = "0..1",
      paramLabel = "BOOL",
      description = "Whether to add the cluster to your kubeconfig; true by default.")
  boolean export = true;

  @Option(names = "--target", hidden = true)
  String target = "direct";

  /** What the manifests no longer name is always removed. */
  @Option(names = "--prune", hidden = true)
  boolean prune;

  @Override
  void preview(Session session, Kept kept) throws InterruptedException {
    try (AwsSite site = site(session, kept)) {
      site.plan(Goal.UPDATE);
    }
  }

  @Override
  void change(Session session, Kept kept) throws IOException, InterruptedException {
    try (AwsSite site = site(session, kept)) {
      site.apply(Goal.UPDATE);
    }
    if (export) {
      login.export(session, kept.name());
    }
  }

  private AwsSite site(Session session, Kept kept) {
    if (!target.equals("direct")) {
      throw wrongUsage(
          "Slipway takes only --target direct: it writes no Terraform, and changes AWS itself");
    }
    login.check();
    return session.site(kept);
  }
}
