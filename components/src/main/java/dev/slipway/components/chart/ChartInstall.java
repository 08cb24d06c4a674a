package dev.slipway.components.chart;

import dev.slipway.core.download.Artifact;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.StepContext;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.helm.Helm;
import dev.slipway.kube.helm.Release;
import dev.slipway.kube.helm.Revision;
import dev.slipway.kube.object.Key;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * A chart as a cluster should have it. Making one touches neither the network nor the disk.
 *
 * @param release its namespace and name
 * @param images all that its pods pull
 */
public record ChartInstall(
    Chart chart, Key release, ObjectNode values, List<String> images, HelmBinary helm) {

  /** Such as "Cilium 1.19.6". */
  public String description() {
    return chart.title() + " " + chart.version().replaceFirst("^v", "");
  }

  /** Whether it is deployed with this version and these values. Needs no download. */
  public boolean isCurrent(KubeClient client) {
    return Revision.latest(client, release)
        .filter(revision -> revision.isCurrent(chart.version(), values))
        .isPresent();
  }

  /** What this machine needs to install it. */
  public List<Artifact> downloads() {
    return List.of(helm.archive(), chart.archive());
  }

  /**
   * Fetches and verifies the chart and Helm, so that installing needs no source any more.
   *
   * @throws Failure with a finding for each that cannot be had
   */
  public void checkSources(Downloader downloader) throws InterruptedException {
    List<Finding> findings = new ArrayList<>();
    for (Artifact artifact : downloads()) {
      try {
        downloader.fetch(artifact, _ -> {});
      } catch (Failure failure) {
        findings.addAll(failure.findings());
      }
    }
    if (!findings.isEmpty()) {
      throw new Failure(findings);
    }
  }

  /** Installs or upgrades it, and returns without waiting for its pods. */
  public void install(KubeClient client, Downloader downloader, StepContext context)
      throws InterruptedException {
    Helm binary = helm.obtain(downloader, context::status);
    Path archive = downloader.fetch(chart.archive(), context::status);
    context.status("Installing " + description());
    binary.install(
        client, new Release(release.name(), release.namespace(), archive, chart.version(), values));
  }

  /** Without the values, which may hold secrets. */
  @Override
  public String toString() {
    return description();
  }
}
