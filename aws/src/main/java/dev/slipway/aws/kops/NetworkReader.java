package dev.slipway.aws.kops;

import dev.slipway.cluster.spec.Cidr;
import dev.slipway.cluster.spec.Network;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.yaml.Field;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Reads the pod network: its plugin and its ranges. */
final class NetworkReader {
  private static final List<String> BUILT =
      List.of("cilium", "calico", "flannel", "cni", "external", "bridge");
  private static final List<String> OTHERS =
      List.of(
          "amazonvpc",
          "kubenet",
          "kindnet",
          "kuberouter",
          "canal",
          "weave",
          "kopeio",
          "romana",
          "lyftvpc",
          "classic",
          "gce");
  private static final String CHOOSE =
      "Use cilium, calico or flannel, or cni to install a plugin of your own.";
  private static final Cidr SHARED_SPACE = Cidr.parse("100.64.0.0/10").orElseThrow();

  private NetworkReader() {}

  static Network read(Field spec, Aliases aliases) {
    Field networking = aliases.of("network.plugin", spec.get("networking"));
    Field whole = spec.get("nonMasqueradeCIDR");
    Cidr space =
        Cidr.parse(Forms.ipv4Range(whole))
            .filter(range -> range.prefixLength() < 29)
            .orElse(SHARED_SPACE);
    Field manager = spec.get("kubeControllerManager");
    Field named = Forms.either(manager.get("clusterCIDR"), spec.get("podCIDR"));
    Field pods = named.isSet() ? named : whole;
    Field services =
        spec.get("serviceClusterIPRange").isSet() ? spec.get("serviceClusterIPRange") : whole;
    return new Network(
        plugin(networking),
        range(aliases.of("network.kubePodsCIDR", pods), whole, Carving.split(space, 1).getLast()),
        range(
            aliases.of("network.kubeServiceCIDR", services),
            whole,
            new Cidr(false, space.first(), Math.max(12, space.prefixLength() + 3))),
        aliases.of("kubernetes.nodeCidrMaskSize", manager.get("nodeCIDRMaskSize")).integer(24, 32),
        64,
        calico(aliases.of("network.calico", networking.get("calico")), aliases),
        new Network.Flannel("vxlan", false));
  }

  static ObjectNode ciliumValues(Field cilium) {
    ObjectNode values = Table.read("cilium", cilium).add("hubble", cilium.get("hubble")).values();
    if (Json.isTrue(values.at("/encryption/enabled"))
        && !Json.text(values.at("/encryption/type")).equals("wireguard")) {
      Unbuilt.refuse(
          cilium.get("enableEncryption"),
          "IPsec, which needs a key that kOps keeps",
          "Set encryptionType to wireguard.");
    }
    return values;
  }

  private static List<String> range(Field field, Field whole, Cidr usual) {
    String range = field.equals(whole) ? "" : Forms.ipv4Range(field);
    return List.of(range.isEmpty() ? usual.toString() : range);
  }

  private static Network.Plugin plugin(Field networking) {
    List<String> chosen =
        Stream.concat(BUILT.stream(), OTHERS.stream())
            .filter(key -> networking.get(key).isSet())
            .toList();
    Table.read("flannel", networking.get("flannel"));
    Table.read("cni", networking.get("cni"));
    if (chosen.size() != 1) {
      networking.error(
          "network-plugin-unclear",
          chosen.isEmpty()
              ? "networking chooses no plugin."
              : "networking chooses " + Prose.list(chosen) + ".",
          "Give it one key with braces for a value, as in networking: {cilium: {}}. " + CHOOSE);
      return Network.Plugin.NONE;
    }
    String name = chosen.getFirst();
    if (OTHERS.contains(name)) {
      Unbuilt.refuse(networking.get(name), "the network plugin " + name, CHOOSE);
    } else if (name.equals("bridge")) {
      networking
          .get(name)
          .judgement(
              "bridge-on-aws",
              "The bridge plugin needs nodes on one network that forwards any address, and a VPC does not.",
              CHOOSE);
    }
    return OTHERS.contains(name) || name.equals("cni") || name.equals("external")
        ? Network.Plugin.NONE
        : Network.Plugin.valueOf(name.toUpperCase(Locale.ROOT));
  }

  /** A VPC drops packets from pods' own addresses, so all of them go through the tunnel. */
  private static Network.Calico calico(Field calico, Aliases aliases) {
    Table.read("calico", calico);
    String tunnel = calico.get("encapsulationMode").choice("ipip", "ipip", "vxlan");
    for (String each : List.of("ipip", "vxlan")) {
      Field mode = calico.get(each + "Mode");
      String wanted = each.equals(tunnel) ? "Always" : "Never";
      if (!mode.choice(wanted, "Always", "CrossSubnet", "Never").equals(wanted)) {
        Unbuilt.warn(
            mode, "all traffic between nodes' pods goes through the " + tunnel + " tunnel");
      }
    }
    return new Network.Calico(
        tunnel.equals("ipip") ? "Always" : "Never",
        tunnel.equals("vxlan") ? "Always" : "Never",
        aliases.of("network.calico.vethMTU", calico.get("mtu")).integer(0, 65_535),
        aliases
            .of("network.calico.ipAutoDetectionMethod", calico.get("ipv4AutoDetectionMethod"))
            .text(),
        true,
        false,
        true);
  }
}
