package dev.slipway.hosts.preflight;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.spec.Host;
import dev.slipway.core.finding.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Judges whether a cluster can be built on its hosts, from their facts alone. */
public final class Preflight {
  private static final List<Function<Candidate, Stream<Finding>>> FOR_EACH_HOST =
      List.of(
          SystemRules::distribution,
          SystemRules::architecture,
          SystemRules::systemd,
          SystemRules::clock,
          SystemRules::tools,
          CapacityRules::memory,
          CapacityRules::disks,
          NetworkRules::addresses,
          NetworkRules::ports,
          NetworkRules::firewall,
          LeftoverRules::cluster);

  private static final List<Function<Candidate, Stream<Finding>>> FOR_EACH_NODE =
      List.of(
          KernelRules::release,
          KernelRules::cgroups,
          KernelRules::oldCgroups,
          KernelRules::features,
          KernelRules::settings,
          KernelRules::swap,
          SystemRules::seLinux,
          CapacityRules::cpus,
          CapacityRules::eviction,
          NetworkRules::overlaps,
          NetworkRules::virtualAddress,
          LeftoverRules::programs,
          LeftoverRules::podNetwork);

  private Preflight() {}

  /**
   * All findings, host by host in the file's order. A host without facts is not judged.
   *
   * @param ours the hosts that already carry this cluster's CA
   */
  public static List<Finding> judge(
      Blueprint blueprint, Map<String, HostFacts> facts, Set<String> ours) {
    List<Candidate> hosts = new ArrayList<>();
    for (Host host : blueprint.spec().hosts()) {
      HostFacts known = facts.get(host.name());
      if (known != null) {
        hosts.add(new Candidate(blueprint, host, known, ours.contains(host.name())));
      }
    }
    hosts.removeIf(host -> !host.hasWork());
    List<Finding> findings = new ArrayList<>();
    for (int i = 0; i < hosts.size(); i++) {
      Candidate host = hosts.get(i);
      FOR_EACH_HOST.forEach(rule -> rule.apply(host).forEach(findings::add));
      if (host.host().isNode()) {
        FOR_EACH_NODE.forEach(rule -> rule.apply(host).forEach(findings::add));
      }
      PeerRules.identity(host, hosts.subList(0, i)).forEach(findings::add);
      PeerRules.oneNetwork(host, hosts).forEach(findings::add);
    }
    return List.copyOf(findings);
  }
}
