package dev.slipway.cli.kops;

import dev.slipway.aws.kept.Assignment;
import dev.slipway.aws.kept.Kept;
import dev.slipway.aws.kops.KopsFiles;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.hosts.kubekey.KubernetesVersion;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "cluster",
    description =
        "Raise the version of Kubernetes in the manifests. `reconcile cluster` then installs it.")
final class UpgradeCommand extends ClusterCommand {
  @Option(
      names = "--kubernetes-version",
      paramLabel = "VERSION",
      description = "The version; else the next minor release that this Slipway knows.")
  String wanted = "";

  @Override
  void preview(Session session, Kept kept) {
    upgraded(session, kept).ifPresent(changed -> session.checked(changed, List.of()));
  }

  @Override
  void change(Session session, Kept kept) {
    upgraded(session, kept)
        .ifPresent(
            changed -> {
              session.save(changed, List.of());
              session
                  .report()
                  .closingLine(
                      "The manifests are changed. To install it, run: kops reconcile cluster --yes "
                          + kept.name());
            });
  }

  private Optional<Kept> upgraded(Session session, Kept kept) {
    KopsFiles.Result read = kept.read(List.of(), Session.today());
    Version old =
        read.clusters().stream()
            .findFirst()
            .orElseThrow(() -> new Failure(read.findings()))
            .settings()
            .kubernetes()
            .version();
    Version next =
        wanted.isEmpty()
            ? after(old)
            : Version.parse(wanted)
                .or(() -> Version.parsePreRelease(wanted))
                .orElseThrow(
                    () ->
                        wrongUsage(
                            "--kubernetes-version takes a version such as "
                                + KubernetesVersion.DEFAULT));
    session.report().field("old", old.toString());
    session.report().field("new", next.toString());
    if (next.equals(old)) {
      session.report().line("No upgrade is needed: the manifests have Kubernetes " + old + ".");
      return Optional.empty();
    }
    if (next.compareTo(old) < 0 || next.minor() > old.minor() + 1) {
      throw new Failure(
          Finding.error(
              "upgrade-refused",
              "--kubernetes-version",
              "Kubernetes cannot go from %s to %s: it moves up, by one minor release at most."
                  .formatted(old, next),
              "Go to 1.%d first. For a cluster that is not built yet, use `kops edit cluster`."
                  .formatted(old.minor() + 1)));
    }
    session
        .report()
        .table(
            List.of("ITEM", "PROPERTY", "OLD", "NEW"),
            List.of(List.of("Cluster", "KubernetesVersion", old.toString(), next.toString())));
    return Optional.of(kept.with(Assignment.set(kept.cluster(), "spec.kubernetesVersion=" + next)));
  }

  private static Version after(Version old) {
    return KubernetesVersion.lastKnown(old.minor() + 1)
        .or(() -> KubernetesVersion.lastKnown(old.minor()))
        .filter(known -> known.compareTo(old) > 0)
        .orElse(old);
  }
}
