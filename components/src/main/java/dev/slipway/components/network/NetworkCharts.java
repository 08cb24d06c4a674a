package dev.slipway.components.network;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.components.chart.ChartInstall;
import dev.slipway.components.chart.HelmBinary;
import java.util.Optional;

/** Chooses the chart of a cluster's network plugin. */
public final class NetworkCharts {
  private NetworkCharts() {}

  /** Empty for the plugins that have no chart. */
  public static Optional<ChartInstall> of(Blueprint blueprint) {
    HelmBinary helm = new HelmBinary(blueprint.spec().registry(), blueprint.versions().helm());
    return switch (blueprint.spec().network().plugin()) {
      case CALICO -> Optional.of(new CalicoChart(blueprint).with(helm));
      case CILIUM -> Optional.of(new CiliumChart(blueprint.spec()).with(helm));
      case FLANNEL -> Optional.of(new FlannelChart(blueprint).with(helm));
      case BRIDGE, NONE -> Optional.empty();
    };
  }
}
