package dev.slipway.components.network;

import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.blueprint.Images;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.components.chart.Chart;
import dev.slipway.components.chart.ChartInstall;
import dev.slipway.components.chart.HelmBinary;
import dev.slipway.core.download.Artifact;
import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Key;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/** Cilium, tunnelling between the subnets that Kubernetes gives the nodes. */
final class CiliumChart {
  private static final String REPOSITORY = "https://helm.cilium.io";

  /** By the Kubernetes minor release from which each is used. */
  private static final NavigableMap<Integer, String> VERSIONS =
      new TreeMap<>(Map.of(0, "1.14.19", 27, "1.16.19", 30, "1.18.12", 32, "1.19.6"));

  private final ClusterSpec spec;
  private final String version;

  CiliumChart(ClusterSpec spec) {
    this.spec = spec;
    version = requireNonNull(VERSIONS.floorEntry(spec.kubernetes().version().minor())).getValue();
  }

  ChartInstall with(HelmBinary helm) {
    ObjectNode values = Json.object();
    values.putObject("ipam").put("mode", "kubernetes");
    values.putObject("ipv4").put("enabled", PodRanges.ipv4(spec).isPresent());
    values.putObject("ipv6").put("enabled", PodRanges.ipv6(spec).isPresent());
    if (PodRanges.ipv4(spec).isEmpty()) {
      values.put("underlayProtocol", "ipv6");
    }
    // The agent then starts Envoy itself, and only for a policy that needs it.
    values.putObject("envoy").put("enabled", false);
    values.put("kubeProxyReplacement", Boolean.toString(spec.kubernetes().disableKubeProxy()));
    if (spec.kubernetes().disableKubeProxy()) {
      // Until Cilium runs, nothing serves the Service by which pods find the API server.
      values
          .put("k8sServiceHost", spec.endpoint().domain())
          .put("k8sServicePort", spec.endpoint().port());
    }
    // Replicas refuse to share a node, so one too many would be Pending for ever.
    long untainted = spec.nodes().stream().filter(host -> host.taints().isEmpty()).count();
    ObjectNode operator = values.putObject("operator").put("replicas", untainted < 3 ? 1 : 2);
    if (untainted == 0) {
      operator.putArray("tolerations").addObject().put("operator", "Exists");
    }
    List<String> images = List.of(image(values, "cilium"), image(operator, "operator-generic"));
    Artifact archive = Artifact.chart(REPOSITORY + "/cilium-" + version + ".tgz", REPOSITORY);
    return new ChartInstall(
        new Chart("Cilium", version, archive),
        new Key("kube-system", "cilium"),
        values,
        images,
        helm);
  }

  /** The chart pins its images by digest, which a copy in another registry need not have. */
  private String image(ObjectNode section, String name) {
    String upstream = "quay.io/cilium/" + name + ":v" + version;
    String image = Images.relocate(spec.registry(), upstream);
    if (!image.equals(upstream)) {
      section.putObject("image").put("override", image);
    }
    return image;
  }
}
