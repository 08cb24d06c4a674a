package dev.slipway.kube.control;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;

/** Keys that come due later. Each keeps the earliest of its times, and the greatest haste. */
final class Timers<K> {
  private record Timer<K>(K key, long dueNanos, Haste haste) {}

  private final Map<K, Timer<K>> current = new HashMap<>();
  private final PriorityQueue<Timer<K>> byTime =
      new PriorityQueue<>(Comparator.comparingLong(Timer::dueNanos));

  /** Whether the next of all is now due sooner. */
  boolean set(K key, Duration delay, Haste haste) {
    Timer<K> timer = new Timer<>(key, System.nanoTime() + delay.toNanos(), haste);
    Timer<K> before = current.get(key);
    if (before != null) {
      timer =
          new Timer<>(key, Math.min(before.dueNanos, timer.dueNanos), haste.orMore(before.haste));
      if (timer.dueNanos == before.dueNanos && timer.haste == before.haste) {
        return false;
      }
    }
    Timer<K> first = byTime.peek();
    current.put(key, timer);
    byTime.add(timer);
    return first == null || timer.dueNanos < first.dueNanos;
  }

  /** Hands over what is due, and returns the nanoseconds until more is. */
  long fire(BiConsumer<K, Haste> due) {
    for (Timer<K> next = byTime.peek(); next != null; next = byTime.peek()) {
      long left = next.dueNanos - System.nanoTime();
      if (left > 0) {
        return left;
      }
      byTime.remove();
      if (current.remove(next.key, next)) {
        due.accept(next.key, next.haste);
      }
    }
    return Long.MAX_VALUE;
  }
}
