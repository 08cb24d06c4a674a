package dev.slipway.hosts.preflight;

import dev.slipway.cluster.spec.Cidr;
import dev.slipway.cluster.spec.ClusterSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The names that the hosts cannot resolve yet, but will once the cluster has written them. */
final class HostsFile {
  private HostsFile() {}

  static Map<String, String> addressesByName(ClusterSpec spec) {
    Map<String, String> addresses = new HashMap<>();
    spec.hosts().forEach(host -> addresses.put(host.name(), host.address()));
    for (String line : spec.dns().nodeHosts().lines().toList()) {
      List<String> words = List.of(line.replaceFirst("#.*", "").strip().split("\\s+"));
      if (Cidr.isAddress(words.getFirst())) {
        words.stream()
            .skip(1)
            .forEach(
                name -> addresses.putIfAbsent(name.toLowerCase(Locale.ROOT), words.getFirst()));
      }
    }
    return addresses;
  }
}
