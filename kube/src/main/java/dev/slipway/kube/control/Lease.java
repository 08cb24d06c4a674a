package dev.slipway.kube.control;

import dev.slipway.core.json.Json;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A lock among processes, held by renewing a Lease object. Others take it once they have seen it
 * unchanged for its whole term, so no two clocks are ever compared.
 */
public final class Lease implements AutoCloseable {
  public static final Resource LEASES =
      Resource.namespaced("coordination.k8s.io/v1", "Lease", "leases");

  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
  private static final DateTimeFormatter MICROSECONDS =
      new DateTimeFormatterBuilder().appendInstant(6).toFormatter(Locale.ROOT);
  private static final int LOOKS_A_TERM = 10;

  private final KubeClient client;
  private final Key key;
  private final String holder;
  private final Duration term;
  private final CountDownLatch closing = new CountDownLatch(1);
  private final List<Thread> threads = new ArrayList<>();
  private volatile long renewed;
  private volatile boolean taken;

  /**
   * Takes nothing yet.
   *
   * @param holder says who this is, and must be unlike every other
   */
  public Lease(KubeClient client, Key key, String holder, Duration term) {
    this.client = client;
    this.key = key;
    this.holder = holder;
    this.term = term;
  }

  /**
   * Waits for the lock, and then keeps it until closed.
   *
   * @param waiting hears who holds it meanwhile
   * @param lost is run once if it could not be renewed, well before another may take it
   */
  public void acquire(Consumer<String> waiting, Runnable lost) throws InterruptedException {
    String lastSeen = "";
    long unchangedSince = 0;
    while (true) {
      Optional<KubeObject> current = client.get(LEASES, key);
      String version = current.map(KubeObject::resourceVersion).orElse("");
      if (!version.equals(lastSeen)) {
        lastSeen = version;
        unchangedSince = System.nanoTime();
      }
      String other = current.map(Lease::holderOf).orElse("");
      long theirTerm =
          current.map(it -> Json.number(it.spec().path("leaseDurationSeconds"))).orElse(0L);
      if (other.isEmpty()
          || other.equals(holder)
          || System.nanoTime() - unchangedSince > TimeUnit.SECONDS.toNanos(theirTerm)) {
        if (claim(current)) {
          break;
        }
      } else {
        waiting.accept(other);
        var _ = closesWithin(term.dividedBy(LOOKS_A_TERM));
      }
    }
    // The watchman has a thread of its own, since a call may hang for longer than the term.
    threads.add(Thread.startVirtualThread(() -> every(this::renew)));
    threads.add(Thread.startVirtualThread(() -> every(() -> isFresh(lost))));
  }

  private boolean claim(Optional<KubeObject> current) {
    long began = System.nanoTime();
    ObjectNode lease = current.map(KubeObject::copy).orElseGet(() -> LEASES.blank(key));
    lease
        .withObjectProperty("spec")
        .put("holderIdentity", holder)
        .put("leaseDurationSeconds", term.toSeconds())
        .put("renewTime", MICROSECONDS.format(Instant.now()));
    try {
      var _ = current.isEmpty() ? client.create(LEASES, lease) : client.update(LEASES, lease);
      renewed = began;
      return true;
    } catch (ApiException e) {
      if (e.conflict()) {
        return false;
      }
      throw e;
    }
  }

  private boolean renew() {
    try {
      Optional<KubeObject> current = client.get(LEASES, key);
      // One that was deleted by hand is made again.
      if (current.map(Lease::holderOf).orElse(holder).equals(holder)) {
        claim(current);
      } else {
        taken = true;
      }
    } catch (ApiException e) {
      LOG.debug("Could not renew the lease {}: {}", key, e.getMessage());
    }
    return true;
  }

  /**
   * After {@link #acquire}: whether it is still ours. A process that was frozen learns it here
   * first.
   */
  public boolean isHeld() {
    return !taken && System.nanoTime() - renewed < term.toNanos() * 3 / 4;
  }

  /** As {@link #isHeld}, but asks the server: a machine that was suspended has no sense of time. */
  public boolean isConfirmed() {
    if (!client.get(LEASES, key).map(Lease::holderOf).orElse("").equals(holder)) {
      return false;
    }
    return isHeld();
  }

  private boolean isFresh(Runnable lost) {
    boolean fresh = isHeld();
    if (!fresh) {
      closing.countDown();
      lost.run();
    }
    return fresh;
  }

  private void every(BooleanSupplier work) {
    try {
      boolean goOn = true;
      while (goOn && !closesWithin(term.dividedBy(LOOKS_A_TERM))) {
        goOn = work.getAsBoolean();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean closesWithin(Duration time) throws InterruptedException {
    return closing.await(time.toNanos(), TimeUnit.NANOSECONDS);
  }

  private static String holderOf(KubeObject lease) {
    return Json.text(lease.spec().path("holderIdentity"));
  }

  /** Hands it back, so that the next need not wait out the term. */
  @Override
  public void close() {
    closing.countDown();
    boolean interrupted = Thread.interrupted();
    try {
      for (Thread thread : threads) {
        thread.join();
      }
      client
          .get(LEASES, key)
          .filter(it -> holderOf(it).equals(holder))
          .ifPresent(it -> client.deleteUnchanged(LEASES, it));
    } catch (ApiException e) {
      LOG.debug("The lease {} is left to run out: {}", key, e.getMessage());
    } catch (InterruptedException _) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
