package dev.slipway.kube.control;

import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.client.Watch;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a cache of one kind current: it lists, watches, and starts over whenever it must. The kind
 * need not be served yet. While the server is away, the cache keeps what it last saw.
 */
public final class Informer<T> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Informer.class);
  private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(2));

  /** What the cache can be trusted with. */
  public sealed interface State {
    /** No list has been answered, so the cache says nothing. */
    record Unknown(String why) implements State {}

    /**
     * The server says that it has no such kind. The cache keeps what it last saw, since the objects
     * may live on in another version.
     */
    record NotServed() implements State {}

    /** The cache holds a whole list, and the changes that have arrived since. */
    record Synced(Resource resource) implements State {}
  }

  private final KubeClient client;
  private final Kind kind;
  private final Query query;
  private final Cache<T> cache;
  private final CountDownLatch firstList = new CountDownLatch(1);
  private final CountDownLatch closed = new CountDownLatch(1);
  private final List<Runnable> stateListeners = new CopyOnWriteArrayList<>();
  private final List<Runnable> outageListeners = new CopyOnWriteArrayList<>();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private volatile boolean numerous;
  private volatile State state = new State.Unknown("it has not been listed yet");
  private volatile Optional<String> outage = Optional.empty();

  /**
   * An informer that does nothing until {@link #start}.
   *
   * @param reader must take any object that the server may hold, and should keep only what is
   *     needed
   */
  public Informer(KubeClient client, Kind kind, Query query, Function<KubeObject, T> reader) {
    this.client = client;
    this.kind = kind;
    this.query = query;
    cache = new Cache<>(reader);
  }

  /** A reader that keeps whole objects, less their bulky record of field managers. */
  public static KubeObject trimmed(KubeObject object) {
    object.json().withObjectProperty("metadata").remove("managedFields");
    return object;
  }

  /** For a kind of which there may be thousands. Call it before {@link #start}. */
  public Informer<T> numerous() {
    numerous = true;
    return this;
  }

  public void start() {
    threads.add(Thread.ofVirtual().name("watch " + kind.name()).start(this::run));
  }

  public Cache<T> cache() {
    return cache;
  }

  public State state() {
    return state;
  }

  public boolean synced() {
    return state instanceof State.Synced;
  }

  /** Whether the cache was ever whole: what it then lacks had been deleted, or is newer. */
  public boolean everSynced() {
    return firstList.getCount() == 0;
  }

  public void onStateChange(Runnable listener) {
    stateListeners.add(listener);
  }

  /**
   * Why the last list failed, in the words of the first failure. The cache may then be whole, but
   * stale.
   */
  public Optional<String> outage() {
    return outage;
  }

  public void onOutageChange(Runnable listener) {
    outageListeners.add(listener);
  }

  /** Waits for the first list, however long the server stays away. */
  public void awaitSynced() throws InterruptedException {
    firstList.await();
  }

  @Override
  public void close() {
    closed.countDown();
    Threads.stop(threads);
  }

  private void run() {
    int failures = 0;
    try {
      do {
        long started = System.nanoTime();
        listAndWatch(failures == 0);
        boolean lasted = System.nanoTime() - started > Duration.ofMinutes(1).toNanos();
        failures = lasted ? 1 : failures + 1;
      } while (!closed.await(BACKOFF.after(failures).toMillis(), TimeUnit.MILLISECONDS));
    } catch (InterruptedException _) {
      LOG.trace("{}: closed", kind);
    }
  }

  private void listAndWatch(boolean first) {
    boolean listed = false;
    try {
      Optional<Resource> resource = client.discovery().find(kind);
      if (resource.isEmpty()) {
        enter(new State.NotServed());
        note(Optional.empty());
        return;
      }
      String version = fill(resource.get());
      listed = true;
      enter(new State.Synced(resource.get()));
      note(Optional.empty());
      firstList.countDown();
      while (closed.getCount() > 0) {
        version = follow(resource.get(), version);
      }
    } catch (ApiException e) {
      LOG.atLevel(
              first && closed.getCount() > 0
                  ? org.slf4j.event.Level.INFO
                  : org.slf4j.event.Level.DEBUG)
          .log("{} at {}: {}", kind, client.endpoint(), e.getMessage());
      if (e.notFound()) {
        client.discovery().forget(kind);
      }
      if (!listed && closed.getCount() > 0) {
        note(Optional.of(e.getMessage()));
      }
      if (!synced()) {
        enter(new State.Unknown(e.getMessage()));
      }
    } catch (RuntimeException e) {
      LOG.error("{} at {}", kind, client.endpoint(), e);
    }
  }

  private String fill(Resource resource) {
    List<Cache.Entry<T>> listed = new ArrayList<>();
    Consumer<KubeObject> keep = object -> listed.add(cache.read(object));
    String version =
        fromMemory(resource, keep)
            .orElseGet(
                () -> {
                  listed.clear();
                  return client.list(resource, query, keep);
                });
    cache.replace(listed, KubeObject.revisionOf(version));
    return version;
  }

  private Optional<String> fromMemory(Resource resource, Consumer<KubeObject> keep) {
    try {
      return numerous ? client.listFromMemory(resource, query, keep) : Optional.empty();
    } catch (ApiException e) {
      LOG.debug("{} at {} is listed in pages: {}", kind, client.endpoint(), e.getMessage());
      return Optional.empty();
    }
  }

  /** Follows one watch to its end, and returns the version to go on from. */
  private String follow(Resource resource, String from) {
    // Short-lived, since only its end tells a silent connection from a quiet kind.
    Duration lifetime = Duration.ofSeconds(ThreadLocalRandom.current().nextInt(45, 75));
    String version = from;
    try (Watch watch = client.watch(resource, query, version, lifetime)) {
      for (Optional<Watch.Event> next = watch.next(); next.isPresent(); next = watch.next()) {
        KubeObject object = next.get().object();
        version = object.resourceVersion();
        switch (next.get().change()) {
          case ADDED, MODIFIED -> cache.saw(object);
          case DELETED -> cache.sawDeleted(object);
          case BOOKMARK -> {}
        }
      }
    }
    return version;
  }

  private void note(Optional<String> failure) {
    if (failure.isPresent() != outage.isPresent()) {
      outage = failure;
      outageListeners.forEach(Runnable::run);
    }
  }

  private void enter(State next) {
    if (!next.equals(state)) {
      state = next;
      stateListeners.forEach(Runnable::run);
    }
  }
}
