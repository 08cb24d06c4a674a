package dev.slipway.kube.control;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Keys that wait, by rank, then by haste, and then by arrival. Every eighth turn goes to the one
 * that has waited longest, so that busy keys of a high rank starve no other.
 */
final class Line<K> {
  private static final int FAIR_TURN = 8;

  record Standing(int rank, Haste haste) {}

  private record Arrival(Standing standing, long nanos) {}

  private final SequencedMap<K, Arrival> byArrival = new LinkedHashMap<>();
  private final NavigableMap<Standing, SequencedSet<K>> byStanding =
      new TreeMap<>(Comparator.comparingInt(Standing::rank).thenComparing(Standing::haste));
  private long turns;

  /** False if the key waits already; it then takes the new rank, and the greater haste. */
  boolean add(K key, int rank, Haste haste) {
    Arrival before = byArrival.get(key);
    Arrival now =
        before == null
            ? new Arrival(new Standing(rank, haste), System.nanoTime())
            : new Arrival(new Standing(rank, haste.orMore(before.standing.haste)), before.nanos);
    if (before != null && !before.standing.equals(now.standing)) {
      leave(key, before.standing);
    }
    byArrival.put(key, now);
    byStanding.computeIfAbsent(now.standing, _ -> new LinkedHashSet<>()).add(key);
    return before == null;
  }

  Map.Entry<K, Standing> take() {
    K key =
        ++turns % FAIR_TURN == 0
            ? byArrival.firstEntry().getKey()
            : byStanding.lastEntry().getValue().getFirst();
    Standing standing = requireNonNull(byArrival.remove(key)).standing;
    leave(key, standing);
    return Map.entry(key, standing);
  }

  int size() {
    return byArrival.size();
  }

  boolean isEmpty() {
    return byArrival.isEmpty();
  }

  /** For a line that is not empty. */
  Pace.Backlog backlog(int running) {
    return new Pace.Backlog(
        running,
        byStanding.lastKey().haste,
        Duration.ofNanos(System.nanoTime() - byArrival.firstEntry().getValue().nanos));
  }

  Stream<K> above(int rank) {
    return byStanding.tailMap(new Standing(rank, Haste.URGENT), false).values().stream()
        .flatMap(Set::stream);
  }

  private void leave(K key, Standing standing) {
    byStanding.computeIfPresent(
        standing, (_, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
  }
}
