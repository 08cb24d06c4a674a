package dev.slipway.cli.components;

import dev.slipway.components.catalogue.Resolution;
import dev.slipway.components.chart.HelmSupply;
import dev.slipway.components.engine.Choices;
import dev.slipway.components.engine.Workshop;
import dev.slipway.components.platform.Demand;
import dev.slipway.components.stack.Target;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.download.SourceUnavailable;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Severity;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Renders stacks with the Helm and the charts that this machine has, and says what it lacks. */
public final class OfflineCheck {
  private OfflineCheck() {}

  /** The nodes are the planned ones, or none if they are not known. */
  public static List<Finding> run(
      Map<String, String> environment,
      Demand demand,
      Target target,
      List<KubeObject> nodes,
      Choices choices)
      throws InterruptedException {
    Downloader downloader = Downloader.offline(environment);
    List<Finding> findings;
    try (Workshop workshop =
        new Workshop(HelmSupply.obtain(environment, downloader, _ -> {}), downloader)) {
      findings = demand.rehearse(target, nodes, choices, workshop).findings();
    } catch (SourceUnavailable noHelm) {
      findings =
          Stream.concat(
                  demand.resolve(target).findings().stream()
                      .map(finding -> finding.unless(choices.accepted())),
                  noHelm.findings().stream())
              .toList();
    }
    Map<Boolean, List<Finding>> unfetched =
        findings.stream().collect(Collectors.partitioningBy(OfflineCheck::isUnfetched));
    List<Finding> found = new ArrayList<>();
    unfetched.getOrDefault(false, List.of()).stream()
        // The cluster may have gained a class since it was built.
        .map(
            finding ->
                finding.code().equals(Resolution.NO_CLASS)
                    ? finding.withSeverity(Severity.WARNING)
                    : finding)
        .forEach(found::add);
    List<String> lacking =
        unfetched.getOrDefault(true, List.of()).stream().map(Finding::subject).distinct().toList();
    if (!lacking.isEmpty()) {
      found.add(
          Finding.info(
                  "not-rendered",
                  demand.owner(),
                  "Helm or some charts are not on this machine, so their APIs and the placement of their pods were not checked.",
                  "`slipway plan` fetches them into the cache, and checks the rest.")
              .withEvidence(lacking));
    }
    return found;
  }

  private static boolean isUnfetched(Finding finding) {
    return Set.of("download-unreachable", "download-absent").contains(finding.code());
  }
}
