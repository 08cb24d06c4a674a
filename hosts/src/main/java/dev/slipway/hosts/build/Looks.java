package dev.slipway.hosts.build;

import dev.slipway.core.parallel.Together;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** The latest look at each of some things, shared by all who wait for them. */
final class Looks<K, V> {
  private record Look<V>(long began, V seen) {}

  private final Map<K, Look<V>> latest = new ConcurrentHashMap<>();
  private final Map<K, ReentrantLock> turns = new ConcurrentHashMap<>();
  private final Together.Work<K, V> looking;

  Looks(Together.Work<K, V> looking) {
    this.looking = looking;
  }

  /** From a look that began no earlier than this {@link System#nanoTime}. */
  V since(long earliest, K subject) throws InterruptedException {
    ReentrantLock turn = turns.computeIfAbsent(subject, _ -> new ReentrantLock());
    turn.lockInterruptibly();
    try {
      Look<V> look = latest.get(subject);
      if (look == null || look.began() - earliest < 0) {
        look = new Look<>(System.nanoTime(), looking.doFor(subject));
        latest.put(subject, look);
      }
      return look.seen();
    } finally {
      turn.unlock();
    }
  }
}
