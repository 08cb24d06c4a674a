package dev.slipway.cluster.check;

import dev.slipway.cluster.spec.Cidr;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Network;
import dev.slipway.core.json.Json;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The address ranges of pods and services: their form, families, sizes and neighbours. */
final class RangeRules {
  private static final String PODS = "network.kubePodsCIDR";
  private static final String SERVICES = "network.kubeServiceCIDR";
  private static final String FAMILIES = "ip-family-mismatch";
  private static final int MOST_SERVICE_BITS = 20;
  private static final int FEWEST_BITS = 4;
  private static final int MOST_NODE_BITS = 16;

  /** A node's subnet also holds its own address, the gateway's and the broadcast address. */
  private static final int RESERVED = 3;

  private final Review review;
  private final ClusterSpec spec;
  private final Network network;

  RangeRules(Review review) {
    this.review = review;
    spec = review.spec();
    network = spec.network();
  }

  void check() {
    List<Cidr> pods = read(PODS, network.podRanges());
    List<Cidr> services = read(SERVICES, network.serviceRanges());
    if (maxPods() < 1) {
      review.error(
          maxPodsPath(),
          "max-pods-invalid",
          "A node cannot run " + maxPods() + " pods.",
          "Use a positive number, or leave it out for 110.");
    }
    for (Cidr range : pods) {
      services.stream().filter(range::overlaps).forEach(other -> overlap(range, other));
      machinesIn(PODS, "pod", range);
      nodeSubnets(range);
    }
    for (Cidr range : services) {
      machinesIn(SERVICES, "service", range);
      serviceCount(range);
    }
    if (!pods.isEmpty() && !services.isEmpty()) {
      families(pods, services);
    }
  }

  /** The ranges, or none if they are not one range or one of each family. */
  private List<Cidr> read(String path, List<String> texts) {
    String fix =
        "Write one range like 10.233.0.0/18, or one of each family like 10.233.0.0/18,fd00:1::/112.";
    List<Cidr> ranges = new ArrayList<>();
    for (String text : texts) {
      Cidr range = Cidr.parse(text).orElse(null);
      if (range == null) {
        review.error(
            path, "range-invalid", "'%s' is not a range in CIDR form.".formatted(text), fix);
      } else if (Syntax.isSpecial(range)) {
        review.error(
            path,
            "range-invalid",
            text + " holds loopback, link-local, multicast or unspecified addresses.",
            "Choose a range within 10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16 or fd00::/8.");
      } else {
        ranges.add(range);
      }
    }
    if (ranges.size() < texts.size()) {
      return List.of();
    }
    if (ranges.isEmpty() || Set.copyOf(familiesOf(ranges)).size() < ranges.size()) {
      review.error(
          path, "range-invalid", "There must be one range, or an IPv4 and an IPv6 one.", fix);
      return List.of();
    }
    return ranges;
  }

  private void overlap(Cidr pods, Cidr services) {
    review.error(
        spec.origins().isSet(PODS) ? PODS : SERVICES,
        "ranges-overlap",
        "The pod range %s overlaps the service range %s.".formatted(pods, services),
        pods.isIpv6()
            ? "Move one of them, as in fd00:2::/108 for pods and fd00:1::/112 for services."
            : "Move or shrink one of them, as in 10.233.64.0/18 for pods and 10.233.0.0/18 for services.");
  }

  private void machinesIn(String path, String what, Cidr range) {
    List<String> inside =
        spec.hosts().stream()
            .filter(host -> range.contains(host.address()) || range.contains(host.address6()))
            .map(Host::name)
            .collect(Collectors.toCollection(ArrayList::new));
    if (inside.isEmpty() && range.contains(spec.endpoint().address())) {
      inside.add("the control plane endpoint");
    }
    if (!inside.isEmpty()) {
      review.error(
          path,
          "range-holds-host",
          "The %s range %s holds the address of %s%s."
              .formatted(
                  what,
                  range,
                  inside.getFirst(),
                  inside.size() > 1 ? " and %d more".formatted(inside.size() - 1) : ""),
          "Set " + path + " to a range that your network does not use.");
    }
  }

  private void serviceCount(Cidr range) {
    int bits = range.width() - range.prefixLength();
    String fix =
        "Use a prefix from /%d to /%d."
            .formatted(range.width() - MOST_SERVICE_BITS, range.width() - FEWEST_BITS);
    if (bits > MOST_SERVICE_BITS) {
      review.error(
          SERVICES,
          "range-too-large",
          "The service range " + range + " is larger than kubeadm and the API server allow.",
          fix);
    } else if (bits < FEWEST_BITS) {
      review.error(
          SERVICES,
          "range-too-small",
          "The service range " + range + " has fewer than the ten addresses that kubeadm demands.",
          fix);
    }
  }

  private void nodeSubnets(Cidr range) {
    int mask = range.isIpv6() ? network.nodeMaskSize6() : network.nodeMaskSize();
    String maskPath = "kubernetes.nodeCidrMaskSize" + (range.isIpv6() ? "IPv6" : "");
    String path = spec.origins().isSet(maskPath) ? maskPath : PODS;
    int nodeBits = mask - range.prefixLength();
    if (mask < 1 || mask > range.width() - 2) {
      review.error(
          maskPath,
          "node-mask-invalid",
          "A /" + mask + " cannot be a node's subnet for pods.",
          "Leave it out for /" + (range.width() - 8) + ".");
    } else if (nodeBits < 0 || range.width() - range.prefixLength() < FEWEST_BITS) {
      review.error(
          path,
          "range-too-small",
          "The pod range %s is too small to be cut into a /%d for each node."
              .formatted(range, mask),
          "Widen " + PODS + ", or raise " + maskPath + ".");
    } else if (nodeBits > MOST_NODE_BITS) {
      review.error(
          path,
          "range-too-large",
          "The pod range %s would be cut into more than 65536 subnets of /%d, which the controller manager refuses."
              .formatted(range, mask),
          "Shrink %s to a /%d, or lower %s to %d."
              .formatted(
                  PODS, mask - MOST_NODE_BITS, maskPath, range.prefixLength() + MOST_NODE_BITS));
    } else {
      nodeCount(range, mask, maskPath);
      podCount(range.width() - mask, maskPath);
    }
  }

  private void nodeCount(Cidr range, int mask, String maskPath) {
    int subnets = 1 << (mask - range.prefixLength());
    int nodes = spec.nodes().size();
    if (nodes <= subnets) {
      return;
    }
    String message =
        "The pod range %s has a /%d for only %d of the %d nodes."
            .formatted(range, mask, subnets, nodes);
    String fix =
        "Widen %s to a /%d, or raise %s."
            .formatted(PODS, mask - BigInteger.valueOf(nodes - 1L).bitLength(), maskPath);
    if (usesNodeSubnets()) {
      review.error(PODS, "range-too-small", message, fix);
    } else {
      review.warning(PODS, "range-too-small", message, fix);
    }
  }

  private void podCount(int hostBits, String maskPath) {
    long addresses = (1L << Math.min(hostBits, Integer.SIZE)) - RESERVED;
    if (usesNodeSubnets() && maxPods() > addresses) {
      review.judgement(
          spec.origins().isSet(maxPodsPath()) ? maxPodsPath() : maskPath,
          "node-subnet-too-small",
          "A node may be given %d pods, but its subnet has addresses for %d, and the rest would never start."
              .formatted(maxPods(), addresses),
          "Lower maxPods to %d, or lower %s.".formatted(addresses, maskPath));
    }
  }

  /** Calico hands out addresses by itself, and so may a plugin of the user's. */
  private boolean usesNodeSubnets() {
    return network.plugin() != Network.Plugin.CALICO && network.plugin() != Network.Plugin.NONE;
  }

  private long maxPods() {
    JsonNode overriding = spec.kubernetes().kubeletConfiguration().path("maxPods");
    return overriding.isNumber() ? Json.number(overriding) : spec.kubernetes().maxPods();
  }

  private String maxPodsPath() {
    return spec.kubernetes().kubeletConfiguration().has("maxPods")
        ? "kubernetes.kubeletConfiguration.maxPods"
        : "kubernetes.maxPods";
  }

  private void families(List<Cidr> pods, List<Cidr> services) {
    if (!familiesOf(pods).equals(familiesOf(services))) {
      review.error(
          pods.size() < services.size() ? PODS : SERVICES,
          FAMILIES,
          "Pods have %s addresses, but services %s ones."
              .formatted(
                  String.join(" and ", familiesOf(pods)),
                  String.join(" and ", familiesOf(services))),
          "Give kubePodsCIDR and kubeServiceCIDR the same families, in the same order.");
      return;
    }
    Cidr first = services.getFirst();
    List<Host> readable =
        spec.nodes().stream().filter(host -> Cidr.isAddress(host.address())).toList();
    Optional<Host> stranger =
        readable.stream()
            .filter(host -> Cidr.isIpv6Address(host.address()) != first.isIpv6())
            .findFirst();
    if (stranger.isPresent()) {
      review.error(
          SERVICES,
          FAMILIES,
          "The cluster's first family is %s, but %s has the address %s."
              .formatted(
                  familiesOf(services).getFirst(), stranger.get().name(), stranger.get().address()),
          "Put the ranges of the hosts' family first.");
    } else if (services.size() == 2 && !first.isIpv6()) {
      readable.stream()
          .filter(host -> host.address6().isEmpty())
          .findFirst()
          .ifPresent(this::singleStacked);
    }
  }

  private void singleStacked(Host host) {
    review.judgement(
        "hosts[" + spec.hosts().indexOf(host) + "].internalAddress",
        "host-ipv6-missing",
        "The cluster is dual-stack, but "
            + host.name()
            + " has no IPv6 address to which its pods' traffic can be sent.",
        "Write each node's internalAddress like 192.0.2.11,2001:db8::11.");
  }

  private static List<String> familiesOf(List<Cidr> ranges) {
    return ranges.stream().map(range -> range.isIpv6() ? "IPv6" : "IPv4").toList();
  }
}
