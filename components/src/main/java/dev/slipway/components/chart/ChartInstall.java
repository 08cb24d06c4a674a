package dev.slipway.components.chart;

import dev.slipway.components.stack.ChartSource;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Stack;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.download.Artifact;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.parallel.Together;
import dev.slipway.kube.object.Key;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * A network plugin's chart as a cluster should have it. Making one touches neither the network nor
 * the disk.
 *
 * @param release its namespace and name
 * @param images all that its pods pull
 */
public record ChartInstall(
    Chart chart, Key release, ObjectNode values, List<String> images, HelmBinary helm) {
  private static final String NETWORK = "network";

  /** Such as "Cilium 1.19.6". */
  public String description() {
    return chart.title() + " " + chart.version().replaceFirst("^v", "");
  }

  public Stack stack() {
    Unit unit = new Unit(release, new ChartSource.Released(chart.archive()), values, List.of());
    return new Stack(
        NETWORK, List.of(new Component(NETWORK, List.of(), List.of(unit), List.of(), null)));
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
    var _ = Together.each(downloads(), artifact -> downloader.fetch(artifact, _ -> {})).orFail();
  }

  /** Without the values, which may hold secrets. */
  @Override
  public String toString() {
    return description();
  }
}
