package dev.slipway.cluster.spec;

import java.util.List;

/**
 * Names, in the cluster and on its hosts.
 *
 * @param clusterHosts lines of a hosts file, for CoreDNS to serve
 * @param nodeHosts lines of a hosts file, for every host
 * @param additionalConfig Corefile text, for the main server block; so is {@code rewrites}
 */
public record Dns(
    String clusterHosts,
    String nodeHosts,
    String additionalConfig,
    String rewrites,
    List<String> upstreams,
    List<Zone> zones,
    List<Zone> nodeLocalZones) {
  /** Domains that other name servers answer for. A cache time of 0 is the default. */
  public record Zone(
      List<String> domains, List<String> nameservers, int cacheSeconds, List<String> rewrites) {}
}
