package dev.slipway.cluster.objects;

import dev.slipway.cluster.blueprint.Addresses;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Dns;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The configuration of CoreDNS, and of the cache on each node. */
final class Corefile {
  static final String HOSTS_FILE = "hosts";

  private static final int USUAL_CACHE_SECONDS = 30;

  private Corefile() {}

  static String cluster(ClusterSpec spec) {
    Dns dns = spec.dns();
    String domain = spec.kubernetes().dnsDomain();
    String hosts =
        dns.clusterHosts().isBlank()
            ? ""
            : block("hosts /etc/coredns/" + HOSTS_FILE, "fallthrough");
    String upstreams =
        dns.upstreams().isEmpty() ? "/etc/resolv.conf" : String.join(" ", dns.upstreams());
    // The cluster's own names are in memory anyway, and a cached miss would hide a new Service.
    String cache =
        spec.kubernetes().version().atLeast(1, 29)
            ? block(cache(0), "disable success " + domain, "disable denial " + domain)
            : cache(0);
    return zones(dns.zones(), hosts)
        + block(
            ".:53",
            dns.additionalConfig(),
            "errors",
            block("health", "lameduck 5s"),
            "ready",
            dns.rewrites(),
            hosts,
            block(
                "kubernetes " + domain + " in-addr.arpa ip6.arpa",
                "pods insecure",
                "fallthrough in-addr.arpa ip6.arpa",
                "ttl 30"),
            "prometheus :9153",
            block("forward . " + upstreams, "max_concurrent 1000"),
            cache,
            "loop",
            "reload",
            "loadbalance");
  }

  /** Asks CoreDNS for all but its own zones, so that pods get the same answers with and without. */
  static String nodeLocal(ClusterSpec spec) {
    String bind = "bind " + Addresses.NODE_LOCAL_DNS;
    return zones(spec.dns().nodeLocalZones(), bind)
        + block(
            ".:53",
            "errors",
            bind,
            "health " + Addresses.NODE_LOCAL_DNS + ":9254",
            "prometheus :9253",
            block("forward . " + new Addresses(spec).clusterDns(), "force_tcp"),
            block("cache", "success 9984 30", "denial 9984 5"),
            "reload");
  }

  private static String zones(List<Dns.Zone> zones, String common) {
    return zones.stream().map(zone -> zone(zone, common)).collect(Collectors.joining());
  }

  private static String zone(Dns.Zone zone, String common) {
    return block(
        String.join(" ", zone.domains()),
        "errors",
        common,
        zone.rewrites().stream().map(rule -> "rewrite " + rule).collect(Collectors.joining("\n")),
        "forward . " + String.join(" ", zone.nameservers()),
        cache(zone.cacheSeconds()),
        "loadbalance");
  }

  private static String cache(int seconds) {
    return "cache " + (seconds == 0 ? USUAL_CACHE_SECONDS : seconds);
  }

  private static String block(String head, String... parts) {
    return Stream.of(parts)
        .flatMap(String::lines)
        .filter(line -> !line.isBlank())
        .map(line -> "    " + line.stripTrailing() + "\n")
        .collect(Collectors.joining("", head + " {\n", "}\n"));
  }
}
