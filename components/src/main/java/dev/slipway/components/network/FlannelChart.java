package dev.slipway.components.network;

import dev.slipway.cluster.blueprint.Artifacts;
import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.spec.Cidr;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Version;
import dev.slipway.components.chart.Chart;
import dev.slipway.components.chart.ChartInstall;
import dev.slipway.components.chart.HelmBinary;
import dev.slipway.core.download.Artifact;
import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Key;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Flannel. One release serves every Kubernetes, since it asks the API server only for nodes. */
final class FlannelChart {
  private static final Version VERSION = new Version(0, 28, 9);
  private static final String PLUGIN_TAG = "v1.9.1-flannel3";
  private static final String REPOSITORY = "https://flannel-io.github.io/flannel";

  private final Blueprint blueprint;
  private final ClusterSpec spec;

  FlannelChart(Blueprint blueprint) {
    this.blueprint = blueprint;
    spec = blueprint.spec();
  }

  ChartInstall with(HelmBinary helm) {
    ObjectNode values =
        Json.object()
            .put("podCidr", PodRanges.ipv4(spec).map(Cidr::toString).orElse(""))
            .put("podCidrv6", PodRanges.ipv6(spec).map(Cidr::toString).orElse(""));
    ObjectNode flannel =
        values
            .putObject("flannel")
            .put("backend", spec.network().flannel().backend())
            .put("directRouting", spec.network().flannel().directRouting())
            .put("enableNFTables", blueprint.proxyMode() == Kubernetes.ProxyMode.NFTABLES);
    // Its probes would take the hosts' port 8081, and it would not start where that is in use.
    flannel.putObject("healthz").put("port", 0);
    List<String> images =
        List.of(
            image(flannel, "flannel", "v" + VERSION),
            image(flannel.putObject("flannel_cni"), "flannel-cni-plugin", PLUGIN_TAG));
    String url = Artifacts.gitHub(spec.registry(), "flannel-io/flannel", VERSION, "flannel.tgz");
    return new ChartInstall(
        new Chart("Flannel", "v" + VERSION, Artifact.chart(url, REPOSITORY)),
        new Key("kube-flannel", "flannel"),
        values,
        images,
        helm);
  }

  private String image(ObjectNode section, String name, String tag) {
    Image image = Image.of(spec.registry(), "ghcr.io/flannel-io/" + name, tag);
    section.putObject("image").put("repository", image.repository()).put("tag", tag);
    return image.toString();
  }
}
