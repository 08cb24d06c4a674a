package dev.slipway.cluster.check;

import dev.slipway.cluster.spec.Cidr;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Dns;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Domains, certificate names, name servers and hosts entries. */
final class DnsRules {
  private static final Pattern TRANSPORT = Pattern.compile("^(dns|tls)://");

  private final Review review;
  private final ClusterSpec spec;

  DnsRules(Review review) {
    this.review = review;
    spec = review.spec();
  }

  void check() {
    String domain = spec.kubernetes().dnsDomain();
    if (!Syntax.isDnsName(domain)) {
      review.error(
          "kubernetes.dnsDomain",
          "dns-domain-invalid",
          "'%s' cannot be the cluster's domain.".formatted(domain),
          "Use " + Syntax.DNS_NAME_FORM + ", such as cluster.local.");
    }
    Review.each(
        "kubernetes.apiserverCertExtraSans", spec.kubernetes().extraSans(), this::certificateName);
    Dns dns = spec.dns();
    Review.each("dns.coredns.upstreamDNSServers", dns.upstreams(), this::nameServer);
    zones("dns.coredns.externalZones", dns.zones());
    zones("dns.nodelocaldns.externalZones", dns.nodeLocalZones());
    hostsFile("dns.dnsEtcHosts", dns.clusterHosts());
    hostsFile("dns.nodeEtcHosts", dns.nodeHosts());
  }

  private void certificateName(String path, String name) {
    if (!name.isEmpty()
        && !Cidr.isAddress(name)
        && !Syntax.isDnsName(name.replaceFirst("^\\*\\.", ""))) {
      review.error(
          path,
          "san-invalid",
          "'%s' cannot be a name in the API server's certificate.".formatted(name),
          "Give an IP address or a DNS name in lower case, with no scheme or port.");
    }
  }

  private void zones(String path, List<Dns.Zone> zones) {
    Set<String> served = new HashSet<>();
    Review.each(
        path,
        zones,
        (at, zone) -> {
          if (zone.domains().isEmpty()) {
            review.error(
                at,
                "dns-zone-invalid",
                "This zone names no domain.",
                "List its domains under zones.");
          }
          Review.each(
              at + ".zones", zone.domains(), (item, domain) -> zoneName(item, domain, served));
          Review.each(at + ".nameservers", zone.nameservers(), this::nameServer);
        });
  }

  private void zoneName(String path, String domain, Set<String> served) {
    String name = domain.toLowerCase(Locale.ROOT).replaceFirst("\\.?(:53)?$", "");
    if (Cidr.parse(domain).isEmpty()
        && !Syntax.isDnsName(name.replaceFirst("\\.?:\\d{1,5}$", "").replace('_', 'x'))) {
      review.error(
          path,
          "dns-zone-invalid",
          "'%s' cannot be a zone's domain.".formatted(domain),
          "Write it like example.com. For all other names, use upstreamDNSServers.");
    } else if (!served.add(name)) {
      review.error(
          path,
          "dns-zone-duplicate",
          "The domain " + domain + " is in the zones twice, and CoreDNS does not start so.",
          "Keep one of the two.");
    }
  }

  private void nameServer(String path, String server) {
    if (server.matches("/[\\w./-]+")) {
      return;
    }
    Optional<Cidr> address =
        Syntax.hostOf(TRANSPORT.matcher(server).replaceFirst("")).flatMap(Cidr::ofAddress);
    if (address.isEmpty()) {
      review.error(
          path,
          "dns-server-invalid",
          "'%s' is not a name server that CoreDNS can forward to.".formatted(server),
          "Give an IP address, perhaps with a port, or the path of a resolv.conf.");
    } else if (server.matches("(127\\.[\\d.]+|\\[?::1]?)(:53)?")) {
      review.error(
          path,
          "dns-loop",
          "To CoreDNS, " + server + " is itself: it would find the loop and stop.",
          "Give the address of a name server on your network.");
    }
  }

  private void hostsFile(String path, String text) {
    text.lines()
        .map(line -> line.replaceFirst("#.*", "").strip())
        .filter(line -> !line.isEmpty())
        .forEach(
            line -> {
              String[] words = line.split("\\s+", -1);
              if (words.length < 2 || !Cidr.isAddress(words[0]) || line.matches(".*[{}\"].*")) {
                review.error(
                    path,
                    "hosts-entry-invalid",
                    "'%s' is not a line of a hosts file.".formatted(line),
                    "Write an IP address and then its names, like 192.0.2.5 registry.example.com.");
              }
            });
  }
}
