package dev.slipway.fleet.place;

import dev.slipway.core.text.Fnv;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * Webster's apportionment: each replica goes to the highest weight / (2 x held + 1). Ties go to the
 * cluster that holds fewer, then by name. More replicas never make a share smaller.
 */
final class Webster {

  private record Share(String name, BigInteger weight, int held) {
    /** This share's claim to the next replica, scaled so as to compare exactly with the other's. */
    BigInteger claimAgainst(Share other) {
      return weight.multiply(BigInteger.valueOf(2L * other.held + 1));
    }
  }

  private final Comparator<String> nameOrder;

  /**
   * Half of all workloads take names backwards, so that odd replicas do not pile up in one place.
   */
  Webster(String uid) {
    nameOrder = (Fnv.hash(uid) & 1) == 0 ? Comparator.naturalOrder() : Comparator.reverseOrder();
  }

  Comparator<String> nameOrder() {
    return nameOrder;
  }

  /**
   * The shares that are above 0, by cluster.
   *
   * @param weight must be above 0 for at least one candidate
   * @param anchors get a replica each before the rest are shared
   */
  Map<String, Integer> divide(
      int replicas,
      List<Candidate> candidates,
      ToLongFunction<Candidate> weight,
      Set<Candidate> anchors) {
    BigInteger totalWeight =
        candidates.stream()
            .map(candidate -> BigInteger.valueOf(weight.applyAsLong(candidate)))
            .reduce(BigInteger.ZERO, BigInteger::add);
    // Rounding adds at most one replica a cluster, so each is sure of its proportion of this many.
    // That leaves at most two turns a cluster for the loop, however many replicas there are.
    BigInteger certain = BigInteger.valueOf(Math.max(replicas - candidates.size(), 0));
    Queue<Share> queue = new PriorityQueue<>(nextInLine());
    int left = replicas;
    for (Candidate candidate : candidates) {
      BigInteger own = BigInteger.valueOf(weight.applyAsLong(candidate));
      int proportion = certain.multiply(own).divide(totalWeight).intValueExact();
      int start = Math.max(proportion, anchors.contains(candidate) ? 1 : 0);
      queue.add(new Share(candidate.name(), own, start));
      left -= start;
    }
    for (; left > 0; left--) {
      Share next = queue.remove();
      queue.add(new Share(next.name, next.weight, next.held + 1));
    }
    return queue.stream()
        .filter(share -> share.held > 0)
        .collect(Collectors.toMap(Share::name, Share::held));
  }

  private Comparator<Share> nextInLine() {
    Comparator<Share> strongest = (a, b) -> b.claimAgainst(a).compareTo(a.claimAgainst(b));
    return strongest.thenComparingInt(Share::held).thenComparing(Share::name, nameOrder);
  }
}
