package dev.slipway.components.network;

import dev.slipway.cluster.spec.Cidr;
import dev.slipway.cluster.spec.ClusterSpec;
import java.util.List;
import java.util.Optional;

/** The pod ranges of a checked spec. */
final class PodRanges {
  private PodRanges() {}

  static Optional<Cidr> ipv4(ClusterSpec spec) {
    return all(spec).stream().filter(range -> !range.isIpv6()).findFirst();
  }

  static Optional<Cidr> ipv6(ClusterSpec spec) {
    return all(spec).stream().filter(Cidr::isIpv6).findFirst();
  }

  static List<Cidr> all(ClusterSpec spec) {
    return spec.network().podRanges().stream().map(text -> Cidr.parse(text).orElseThrow()).toList();
  }
}
