package dev.slipway.aws.spec;

import java.util.List;
import java.util.Optional;

/**
 * The cluster's IPv4 network.
 *
 * @param id of a VPC that exists already; "" to make one
 * @param cidr may be "" for one that exists
 * @param tagsSharedSubnets whether subnets that exist already get the tags by which balancers find
 *     them
 */
public record Vpc(
    String id,
    String cidr,
    List<String> additionalCidrs,
    List<Subnet> subnets,
    boolean tagsSharedSubnets) {
  public boolean isShared() {
    return !id.isEmpty();
  }

  public Optional<Subnet> subnet(String name) {
    return subnets.stream().filter(subnet -> subnet.name().equals(name)).findFirst();
  }

  /** Sorted. */
  public List<String> zones() {
    return subnets.stream().map(Subnet::zone).distinct().sorted().toList();
  }
}
