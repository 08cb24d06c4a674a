package dev.slipway.components.network;

import dev.slipway.cluster.blueprint.Artifacts;
import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.spec.Cidr;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Network;
import dev.slipway.cluster.spec.Version;
import dev.slipway.components.chart.Chart;
import dev.slipway.components.chart.ChartInstall;
import dev.slipway.components.chart.HelmBinary;
import dev.slipway.core.download.Artifact;
import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Key;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Calico, by its operator. */
final class CalicoChart {
  /** From a Kubernetes minor release on. Each Calico release has one release of the operator. */
  private record Pin(int since, Version calico, String operator) {}

  private static final List<Pin> PINS =
      List.of(
          new Pin(32, new Version(3, 31, 7), "v1.40.15"),
          new Pin(31, new Version(3, 30, 7), "v1.38.13"),
          new Pin(27, new Version(3, 28, 5), "v1.34.13"),
          new Pin(0, new Version(3, 26, 5), "v1.30.11"));

  /** Calico's blocks have at most this many bits. */
  private static final int WIDEST_BLOCK = 12;

  private final Blueprint blueprint;
  private final ClusterSpec spec;
  private final Network.Calico settings;
  private final Pin pin;

  CalicoChart(Blueprint blueprint) {
    this.blueprint = blueprint;
    spec = blueprint.spec();
    settings = spec.network().calico();
    pin =
        PINS.stream()
            .filter(it -> spec.kubernetes().version().atLeast(1, it.since))
            .findFirst()
            .orElseThrow();
  }

  ChartInstall with(HelmBinary helm) {
    String version = "v" + pin.calico;
    String url =
        Artifacts.gitHub(
            spec.registry(),
            "projectcalico/calico",
            pin.calico,
            "tigera-operator-" + version + ".tgz");
    Image operator = Image.of(spec.registry(), "quay.io/tigera/operator", pin.operator);
    ObjectNode values = Json.object();
    values
        .putObject("tigeraOperator")
        .put("registry", operator.host())
        .put("image", operator.path())
        .put("version", operator.tag());
    // What is not networking or policy stays off: it would be more images to mirror and pods to
    // run.
    for (String extra : List.of("apiServer", "goldmane", "whisker")) {
      values.putObject(extra).put("enabled", false);
    }
    values.put("kubeletVolumePluginPath", "None");
    values.set("installation", installation());
    List<String> images =
        Stream.concat(
                Stream.of(operator),
                Stream.of("node", "cni", "typha", "kube-controllers").map(this::image))
            .map(Image::toString)
            .toList();
    return new ChartInstall(
        new Chart("Calico", version, Artifact.withSibling(url, "SHA256SUMS")),
        new Key("tigera-operator", "calico"),
        values,
        images,
        helm);
  }

  private Image image(String name) {
    String upstream = pin.calico.atLeast(3, 30) ? "quay.io" : "docker.io";
    return Image.of(spec.registry(), upstream + "/calico/" + name, "v" + pin.calico);
  }

  private ObjectNode installation() {
    Image node = image("node");
    ObjectNode installation =
        Json.object()
            .put("registry", node.host() + "/")
            .put("imagePath", node.path().substring(0, node.path().lastIndexOf('/')))
            .put("flexVolumePath", "None")
            .put("kubeletVolumePluginPath", "None");
    // Only VXLAN finds its routes without BGP.
    ObjectNode network =
        installation
            .putObject("calicoNetwork")
            .put("bgp", settings.vxlanMode().equals("Never") ? "Enabled" : "Disabled");
    if (settings.mtu() != 0) {
      network.put("mtu", settings.mtu());
    }
    if (blueprint.proxyMode() == Kubernetes.ProxyMode.NFTABLES && pin.calico.atLeast(3, 30)) {
      network.put("linuxDataplane", "Nftables");
    }
    // The list is there even when empty, or the operator would make a pool of its own.
    ArrayNode pools = network.putArray("ipPools");
    for (Cidr range : PodRanges.all(spec)) {
      if (settings.defaultPool()) {
        pools.add(pool(range));
      }
      network.set("nodeAddressAutodetection" + (range.isIpv6() ? "V6" : "V4"), detection(range));
    }
    return installation;
  }

  private ObjectNode pool(Cidr range) {
    boolean six = range.isIpv6();
    int mask = six ? spec.network().nodeMaskSize6() : spec.network().nodeMaskSize();
    return Json.object()
        .put("cidr", range.toString())
        .put("blockSize", Math.max(mask, range.width() - WIDEST_BLOCK))
        .put("encapsulation", encapsulation(six))
        .put(
            "natOutgoing",
            (six ? settings.natOutgoing6() : settings.natOutgoing()) ? "Enabled" : "Disabled");
  }

  private String encapsulation(boolean ipv6) {
    if (!settings.vxlanMode().equals("Never")) {
      return "VXLAN" + settings.vxlanMode().replace("Always", "");
    }
    // IP-in-IP carries only IPv4.
    return ipv6 || settings.ipipMode().equals("Never")
        ? "None"
        : "IPIP" + settings.ipipMode().replace("Always", "");
  }

  /** The file's method is for the first family. Otherwise Calico takes the kubelet's address. */
  private ObjectNode detection(Cidr range) {
    boolean first = range.equals(PodRanges.all(spec).getFirst());
    if (!first && spec.nodes().stream().anyMatch(host -> host.address6().isEmpty())) {
      return Json.object().put("firstFound", true);
    }
    String[] method = (first ? settings.ipAutoDetection() : "").split("=", 2);
    return switch (method[0]) {
      case "first-found" -> Json.object().put("firstFound", true);
      case "can-reach" -> Json.object().put("canReach", method[1]);
      case "interface" -> Json.object().put("interface", method[1]);
      case "skip-interface" -> Json.object().put("skipInterface", method[1]);
      case "cidr" -> Json.object().set("cidrs", Json.tree(method[1].split(",", -1)));
      default -> Json.object().put("kubernetes", "NodeInternalIP");
    };
  }
}
