package dev.slipway.hosts.preflight;

import dev.slipway.cluster.spec.Network;
import dev.slipway.core.finding.Finding;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What shows only when hosts are compared. */
final class PeerRules {
  private PeerRules() {}

  /** Against the hosts that come before it in the file, so that each pair is named once. */
  static Stream<Finding> identity(Candidate host, List<Candidate> earlier) {
    Optional<Candidate> same = earlier.stream().filter(other -> isSame(host, other)).findFirst();
    if (same.isPresent()) {
      return Stream.of(
          host.at(
              "address",
              host.error(
                  "same-machine",
                  "%s and %s are one machine.".formatted(same.get().name(), host.name()),
                  "Correct the address, or keep one entry and give it the roles of both.")));
    }
    if (!host.host().isNode()) {
      return Stream.empty();
    }
    List<Candidate> nodes = earlier.stream().filter(other -> other.host().isNode()).toList();
    return Stream.concat(
        nodes.stream()
            .filter(other -> share(host, other, HostFacts.Machine::machineId))
            .limit(1)
            .map(other -> host.ours() ? clone(other, host) : clone(host, other)),
        nodes.stream()
            .filter(other -> share(host, other, HostFacts.Machine::productUuid))
            // Containers show the UUID of the machine whose kernel they share.
            .filter(other -> !share(host, other, HostFacts.Machine::bootId))
            .limit(1)
            .map(
                other ->
                    host.warning(
                        "duplicate-product-uuid",
                        "%s has the product UUID of %s. Cloud and storage drivers tell nodes apart by it."
                            .formatted(host.name(), other.name()),
                        "Give the virtual machine a new UUID in its hypervisor.")));
  }

  private static Finding clone(Candidate copy, Candidate original) {
    return copy.doubt(
        "duplicate-machine-id",
        "%s has the machine id of %s. systemd derives the MAC addresses of tunnels and bridges from it, so those would collide."
            .formatted(copy.name(), original.name()),
        "On %s, remove /etc/machine-id and /var/lib/dbus/machine-id, run systemd-machine-id-setup and reboot."
            .formatted(copy.name()));
  }

  private static boolean isSame(Candidate one, Candidate other) {
    return share(one, other, HostFacts.Machine::bootId)
        && one.facts().machine().machineId().equals(other.facts().machine().machineId())
        && one.facts().network().addresses().equals(other.facts().network().addresses());
  }

  private static boolean share(
      Candidate one, Candidate other, Function<HostFacts.Machine, String> mark) {
    String own = mark.apply(one.facts().machine());
    return !own.isEmpty() && own.equals(mark.apply(other.facts().machine()));
  }

  /** Where pods are reached by plain routes, each node is the others' next hop. */
  static Stream<Finding> oneNetwork(Candidate host, List<Candidate> all) {
    Network network = host.spec().network();
    boolean routed =
        network.plugin() == Network.Plugin.BRIDGE
            || (network.plugin() == Network.Plugin.FLANNEL
                && network.flannel().backend().equals("host-gw"));
    if (!routed || !host.host().isNode() || host.address().isEmpty()) {
      return Stream.empty();
    }
    List<String> beyond =
        all.stream()
            .filter(other -> other.host().isNode() && other.address().isPresent())
            .filter(other -> !isNeighbour(host, other.host().address()))
            .map(Candidate::name)
            .toList();
    if (beyond.isEmpty()) {
      return Stream.empty();
    }
    Finding finding =
        host.doubt(
            "not-one-network",
            "The network %s of %s does not hold %s, and this network plugin needs all nodes on one."
                .formatted(host.address().orElseThrow().network(), host.name(), Words.list(beyond)),
            "Use calico, cilium, or flannel with its vxlan backend: they tunnel between networks.");
    return Stream.of(host.spec().origins().place(finding, "network.plugin"));
  }

  private static boolean isNeighbour(Candidate host, String ip) {
    return host.facts().network().addresses().stream().anyMatch(own -> own.network().contains(ip));
  }
}
