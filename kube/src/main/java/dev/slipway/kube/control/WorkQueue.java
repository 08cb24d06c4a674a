package dev.slipway.kube.control;

import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Courtesy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keys waiting for a reconciler, first come first served. A key waits at most once however often it
 * is added, is never worked on twice at a time, and runs again if it was added meanwhile. Each turn
 * has a virtual thread of its own, so an idle queue costs one thread however many it may use.
 */
public final class WorkQueue<K> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkQueue.class);
  private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(50), Duration.ofSeconds(30));
  private static final Duration ASK_AGAIN = Duration.ofMillis(100);

  private record Turn(Thread thread, Line.Standing standing) {}

  private final String name;
  private final QueueMeter<K> meter;
  private final ReentrantLock lock = new ReentrantLock();
  private final java.util.concurrent.locks.Condition changed = lock.newCondition();
  private final ToIntFunction<K> rank;
  private final Line<K> waiting = new Line<>();
  private final Timers<K> timers = new Timers<>();
  private final Map<K, Turn> running = new HashMap<>();
  private final Map<K, Haste> addedWhileRunning = new HashMap<>();
  private final Map<K, Integer> failures = new HashMap<>();
  private final List<Thread> ushers = new CopyOnWriteArrayList<>();
  private volatile boolean closed;

  /** Takes keys at once, and holds them until {@link #start}. */
  public WorkQueue(String name) {
    this(name, _ -> 0);
  }

  /**
   * With an order other than that of arrival.
   *
   * @param rank higher goes first. It is asked under the queue's lock, so it may only read caches
   */
  public WorkQueue(String name, ToIntFunction<K> rank) {
    this.rank = rank;
    this.name = name;
    meter = new QueueMeter<>(name);
  }

  public void start(int workerCount, Reconciler<K> reconciler) {
    start(Pace.atMost(workerCount), reconciler);
  }

  public void start(Pace pace, Reconciler<K> reconciler) {
    meter.show();
    ushers.add(Thread.ofVirtual().name(name).start(() -> usher(pace, reconciler)));
  }

  public void add(K key) {
    add(key, Haste.ROUTINE);
  }

  public void add(K key, Haste haste) {
    locked(() -> enqueue(key, haste));
  }

  /** Adds the key after the delay, unless an earlier time is set for it already. */
  public void addAfter(K key, Duration delay) {
    addAfter(key, delay, Haste.ROUTINE);
  }

  public void addAfter(K key, Duration delay, Haste haste) {
    locked(() -> schedule(key, delay, haste));
  }

  /** How many keys are in line. */
  public int waiting() {
    return read(waiting::size);
  }

  /** The haste of the turn that a key is having, so that its reconciler can pass it on. */
  public Haste hasteOf(K key) {
    return read(() -> Optional.ofNullable(running.get(key)))
        .map(turn -> turn.standing.haste())
        .orElse(Haste.ROUTINE);
  }

  /** Whether some key of a higher rank that passes the test waits or is being worked on. */
  public boolean anyAbove(int own, Predicate<K> test) {
    return read(
        () ->
            waiting.above(own).anyMatch(test)
                || running.entrySet().stream()
                    .anyMatch(
                        other ->
                            other.getValue().standing.rank() > own && test.test(other.getKey())));
  }

  /** Cuts short the pause of every key that failed, for when their cause may be gone. */
  public void retryFailed() {
    locked(() -> List.copyOf(failures.keySet()).forEach(key -> enqueue(key, Haste.ROUTINE)));
  }

  /** Interrupts the work and waits for it, so that nothing is written afterwards. */
  @Override
  public void close() {
    closed = true;
    Threads.stop(ushers);
    Threads.stop(read(() -> running.values().stream().map(Turn::thread).toList()));
    meter.hide();
  }

  /** Keeps the time, and lets keys in as fast as the pace allows. */
  private void usher(Pace pace, Reconciler<K> reconciler) {
    Courtesy courtesy = new Courtesy();
    lock.lock();
    try {
      while (!closed) {
        long pause = timers.fire(this::enqueue);
        if (waiting.isEmpty()) {
          var _ = changed.awaitNanos(pause);
        } else if (pace.admits(waiting.backlog(running.size()))) {
          begin(waiting.take(), reconciler);
          if (courtesy.isDue()) {
            giveWay(courtesy);
          }
        } else {
          var _ = changed.awaitNanos(Math.min(pause, ASK_AGAIN.toNanos()));
        }
      }
    } catch (InterruptedException _) {
      LOG.trace("{}: closed", name);
    } finally {
      lock.unlock();
    }
  }

  private void giveWay(Courtesy courtesy) {
    lock.unlock();
    try {
      courtesy.giveWay();
    } finally {
      lock.lock();
    }
  }

  private void begin(Map.Entry<K, Line.Standing> next, Reconciler<K> reconciler) {
    K key = next.getKey();
    Thread thread = Thread.ofVirtual().name(name).start(() -> work(key, reconciler));
    running.put(key, new Turn(thread, next.getValue()));
  }

  private void work(K key, Reconciler<K> reconciler) {
    QueueMeter<K>.Work work = meter.begin(key);
    try {
      Outcome outcome = reconciler.reconcile(key);
      work.succeeded();
      locked(() -> succeeded(key, outcome));
    } catch (RuntimeException | StackOverflowError e) {
      // An object that is nested too deeply fails like any other.
      log(key, e);
      locked(() -> failed(key));
    } finally {
      work.end();
      locked(() -> release(key));
    }
  }

  private void log(K key, Throwable failure) {
    if (closed || (failure instanceof ApiException e && e.conflict())) {
      LOG.debug("{}: {}: {}", name, key, failure.getMessage());
    } else if (failure instanceof ApiException) {
      LOG.warn("{}: {}: {}", name, key, failure.getMessage());
    } else {
      LOG.error("{}: {}", name, key, failure);
    }
  }

  private void enqueue(K key, Haste haste) {
    if (running.containsKey(key)) {
      addedWhileRunning.merge(key, haste, Haste::orMore);
    } else if (waiting.add(key, rank.applyAsInt(key), haste)) {
      meter.added(key);
      changed.signal();
    }
  }

  private void schedule(K key, Duration delay, Haste haste) {
    if (timers.set(key, delay, haste)) {
      changed.signal();
    }
  }

  private void succeeded(K key, Outcome outcome) {
    failures.remove(key);
    if (outcome instanceof Outcome.Again(Duration after)) {
      schedule(key, after, Haste.ROUTINE);
    }
  }

  /** One conflict does not send an edit to the back. What keeps failing holds nobody up. */
  private void failed(K key) {
    int count = failures.merge(key, 1, Integer::sum);
    schedule(key, BACKOFF.after(count), count == 1 ? hasteOf(key) : Haste.ROUTINE);
  }

  private void release(K key) {
    running.remove(key);
    Haste haste = addedWhileRunning.remove(key);
    if (haste != null) {
      enqueue(key, haste);
    }
    if (!waiting.isEmpty()) {
      changed.signal();
    }
  }

  private void locked(Runnable change) {
    lock.lock();
    try {
      change.run();
    } finally {
      lock.unlock();
    }
  }

  private <T> T read(Supplier<T> look) {
    lock.lock();
    try {
      return look.get();
    } finally {
      lock.unlock();
    }
  }
}
