package dev.slipway.hosts.preflight;

import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.Cidr;
import dev.slipway.cluster.spec.Network;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.finding.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A host's addresses, ports and firewall. */
final class NetworkRules {
  /** The devices that network plugins, kube-proxy and node-local DNS make. */
  private static final Pattern CLUSTER_DEVICE =
      Pattern.compile(
          "cni\\d+|kube-.*|slipway.*|nodelocaldns|tunl0|flannel.*|cali.*|.*\\.calico|cilium_.*");

  private static final Set<String> EVERY_ADDRESS = Set.of("*", "0.0.0.0", "[::]", "::");
  private static final int DNS = 53;

  private NetworkRules() {}

  static Stream<Finding> addresses(Candidate host) {
    HostFacts.Networking network = host.facts().network();
    List<String> has = network.addresses().stream().map(HostFacts.Address::ip).toList();
    return Stream.of(host.host().address(), host.host().address6())
        .filter(ip -> !ip.isEmpty() && !has.isEmpty() && network.find(ip).isEmpty())
        .map(
            ip ->
                host.at(
                    "internalAddress",
                    host.error(
                        "address-not-on-host",
                        "No interface of %s has the address %s. It has %s."
                            .formatted(host.name(), ip, Words.list(has)),
                        "Set internalAddress to the host's own address on the network that the hosts share. A public address in front of it belongs in address.")));
  }

  /** On a member, whatever lies in these ranges beside its own address is the cluster's work. */
  static Stream<Finding> overlaps(Candidate node) {
    List<HostFacts.Address> addresses =
        node.ours()
            ? node.address().stream().toList()
            : node.facts().network().addresses().stream()
                .filter(address -> !CLUSTER_DEVICE.matcher(address.device()).matches())
                .toList();
    Network network = node.spec().network();
    return Stream.concat(
        overlaps(node, addresses, network.podRanges(), "network.kubePodsCIDR"),
        overlaps(node, addresses, network.serviceRanges(), "network.kubeServiceCIDR"));
  }

  private static Stream<Finding> overlaps(
      Candidate node, List<HostFacts.Address> addresses, List<String> ranges, String path) {
    List<Finding> findings = new ArrayList<>();
    for (Cidr range : ranges.stream().flatMap(text -> Cidr.parse(text).stream()).toList()) {
      addresses.stream()
          .filter(address -> address.network().overlaps(range))
          .findFirst()
          .map(
              address ->
                  node.doubt(
                      "network-overlap",
                      "The network %s on %s of %s overlaps the range %s, so packets for one would go to the other."
                          .formatted(address.network(), address.device(), node.name(), range),
                      "Set " + path + " to a range that no host uses."))
          .ifPresent(finding -> findings.add(node.spec().origins().place(finding, path)));
    }
    return findings.stream();
  }

  /** kube-vip announces its address by ARP, which does not leave the network. */
  static Stream<Finding> virtualAddress(Candidate node) {
    ApiEndpoint endpoint = node.spec().endpoint();
    String vip = endpoint.address();
    HostFacts.Networking network = node.facts().network();
    if (endpoint.balancer() != ApiEndpoint.Balancer.KUBE_VIP || node.address().isEmpty()) {
      return Stream.empty();
    }
    Finding finding;
    if (!node.ours() && network.find(vip).isPresent()) {
      finding =
          node.doubt(
              "vip-in-use",
              "%s already has the address %s, which kube-vip is to move between hosts."
                  .formatted(node.name(), vip),
              "Choose an unused address, or remove this one from the host.");
    } else if (node.host().has(Role.CONTROL_PLANE)
        && network.addresses().stream().noneMatch(own -> own.network().contains(vip))) {
      finding =
          node.doubt(
              "vip-outside-network",
              "The address %s lies outside the network %s of %s, so kube-vip cannot announce it."
                  .formatted(vip, node.address().orElseThrow().network(), node.name()),
              "Choose an unused address on the network that the control planes share.");
    } else {
      return Stream.empty();
    }
    return Stream.of(node.spec().origins().place(finding, "controlPlaneEndpoint.address"));
  }

  static Stream<Finding> ports(Candidate host) {
    List<HostFacts.Listener> listeners = host.facts().network().listeners();
    Stream<HostFacts.Listener> inTheWay =
        Ports.on(host.blueprint(), host.host()).stream()
            .flatMap(
                port -> listeners.stream().filter(other -> blocks(host, other, port)).limit(1));
    // The DNS cache has an address of its own, so only a server on every address is in its way.
    Stream<HostFacts.Listener> nameServers =
        listeners.stream()
            .filter(_ -> host.host().isNode() && host.blueprint().nodeLocalDns())
            .filter(other -> other.port() == DNS && EVERY_ADDRESS.contains(other.address()))
            .limit(1);
    return Stream.concat(inTheWay, nameServers)
        .map(
            other ->
                host.doubt(
                    "port-in-use",
                    "On %s, %s listens on port %d/%s, which the cluster needs."
                        .formatted(
                            host.name(),
                            other.program().isEmpty() ? "the kernel" : other.program(),
                            other.port(),
                            other.protocol()),
                    "Stop and disable what listens there, or move it to another port."));
  }

  /** A run that was cut short may have started our services before the host got the CA. */
  private static boolean blocks(Candidate host, HostFacts.Listener other, Ports.Port port) {
    boolean begun = host.ours() || host.facts().software().touched();
    return other.port() == port.number()
        && other.protocol().equals(port.protocol())
        && !(begun && other.program().equals(port.program()));
  }

  static Stream<Finding> firewall(Candidate host) {
    return host.facts().network().firewalls().stream()
        .filter(_ -> !host.ours())
        .map(
            firewall ->
                host.warning(
                    "firewall-active",
                    "The firewall %s is active on %s and stays so."
                        .formatted(firewall, host.name()),
                    opening(host, firewall)));
  }

  private static String opening(Candidate host, String firewall) {
    List<String> ports =
        Ports.on(host.blueprint(), host.host()).stream()
            .filter(Ports.Port::shared)
            .map(Ports.Port::toString)
            .toList();
    String fix =
        "Open "
            + String.join(", ", ports)
            + " to the other hosts"
            + switch (firewall) {
              case "firewalld" -> " with 'firewall-cmd --permanent --add-port=PORT' and a reload.";
              case "ufw" -> " with 'ufw allow PORT'.";
              default -> ".";
            };
    if (!host.host().isNode()) {
      return fix;
    }
    Network network = host.spec().network();
    return fix
        + " Accept and forward all that comes from %s%s. NodePort Services need 30000-32767."
            .formatted(
                Words.list(network.podRanges()),
                Ports.tunnels(network).contains(Feature.IPIP) ? ", and accept IP protocol 4" : "");
  }
}
