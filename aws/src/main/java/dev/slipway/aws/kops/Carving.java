package dev.slipway.aws.kops;

import dev.slipway.aws.spec.Subnet;
import dev.slipway.cluster.spec.Cidr;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives subnets that have no range the ones that kOps would give them. */
public final class Carving {
  private static final int MOST_BITS = 3;

  private Carving() {}

  /**
   * The VPC is cut into 1, 2, 4 or 8 blocks, of which those that touch a given range are dropped.
   * Utility subnets share the first, and the others get one each, by zone. A subnet for which
   * nothing is left stays without a range, as does one that exists already.
   */
  public static List<Subnet> of(Cidr vpc, List<Subnet> subnets) {
    List<Subnet> inside =
        subnets.stream()
            .filter(subnet -> Cidr.parse(subnet.cidr()).map(vpc::overlaps).orElse(true))
            .sorted(Comparator.comparing(Subnet::zone))
            .toList();
    List<Cidr> taken =
        inside.stream().flatMap(subnet -> Cidr.parse(subnet.cidr()).stream()).toList();
    long large = inside.stream().filter(subnet -> subnet.type() != Subnet.Type.UTILITY).count();
    boolean utilities = large < inside.size();
    long needed = Math.max(1, large + (utilities ? 1 : 0));
    Deque<Cidr> blocks =
        split(vpc, Math.min(MOST_BITS, BigInteger.valueOf(needed - 1).bitLength()));
    blocks.removeIf(block -> taken.stream().anyMatch(block::overlaps));
    Deque<Cidr> small =
        utilities && !blocks.isEmpty()
            ? split(blocks.removeFirst(), MOST_BITS)
            : new ArrayDeque<>();
    Map<String, String> given = new HashMap<>();
    for (Subnet subnet : inside) {
      Deque<Cidr> free = subnet.type() == Subnet.Type.UTILITY ? small : blocks;
      if (subnet.cidr().isEmpty() && !subnet.isShared() && !free.isEmpty()) {
        given.put(subnet.name(), free.removeFirst().toString());
      }
    }
    return subnets.stream()
        .map(
            it ->
                new Subnet(
                    it.name(),
                    it.zone(),
                    it.type(),
                    given.getOrDefault(it.name(), it.cidr()),
                    it.id(),
                    it.egress(),
                    it.routes()))
        .toList();
  }

  /** Into two to the power of {@code bits} parts; none, if the range is too small. */
  static Deque<Cidr> split(Cidr range, int bits) {
    Deque<Cidr> parts = new ArrayDeque<>();
    if (range.prefixLength() + bits <= range.width()) {
      for (int i = 0; i < 1 << bits; i++) {
        BigInteger offset = range.size().shiftRight(bits).multiply(BigInteger.valueOf(i));
        parts.add(new Cidr(range.isIpv6(), range.first().add(offset), range.prefixLength() + bits));
      }
    }
    return parts;
  }
}
