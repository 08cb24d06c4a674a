package dev.slipway.fleet.process;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.fleet.api.Marks;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Lease;
import dev.slipway.kube.object.Key;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the controllers for as long as this replica holds the hub's lease. One that loses it stops
 * them, forgets all they knew, and stands again.
 */
public final class Leadership implements AutoCloseable {
  /** On the hub. Its holder is the replica that leads. */
  public static final Key LEASE = new Key(Marks.SYSTEM_NAMESPACE, "slipway-hub");

  /** A standby waits this out and then fills its caches, all of which is to take under 20 s. */
  public static final Duration TERM = Duration.ofSeconds(12);

  private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);

  /** What only the leader may run. */
  @FunctionalInterface
  public interface Duty {
    /** Returns what ends it. An interrupt must leave nothing running. */
    Runnable start(KubeClient client) throws InterruptedException;
  }

  /** A duty that can have its lead confirmed: that asks the hub, and throws if another leads. */
  @FunctionalInterface
  public interface WaryDuty {
    Runnable start(KubeClient client, Runnable confirmLead) throws InterruptedException;
  }

  private final KubeClient hub;
  private final String replica;
  private final Duration term;
  private final WaryDuty duty;
  private final CountDownLatch settled = new CountDownLatch(1);
  private final Thread campaign = Thread.ofVirtual().name("leadership").unstarted(this::campaign);
  private String leader = "";

  private volatile boolean leading;
  private volatile Optional<String> trouble = Optional.of("it has not found the leader yet");

  /** Does nothing until it is started. */
  public Leadership(KubeClient hub, String replica, Duration term, Duty duty) {
    this(hub, replica, term, (client, _) -> duty.start(client));
  }

  /** The same, for a duty that reaches beyond the hub. */
  public Leadership(KubeClient hub, String replica, Duration term, WaryDuty duty) {
    this.hub = hub;
    this.replica = replica;
    this.term = term;
    this.duty = duty;
  }

  /** Returns once the duty runs here, or another replica is known to lead. */
  public void start() throws InterruptedException {
    campaign.start();
    settled.await();
  }

  /** Whether the duty runs here. */
  public boolean leads() {
    return leading;
  }

  /** Why this replica neither runs the duty nor knows who does. */
  public Optional<String> trouble() {
    return trouble;
  }

  private void campaign() {
    try {
      while (!Thread.interrupted()) {
        stand();
      }
    } catch (InterruptedException _) {
      LOG.debug("{} stands no more", replica);
    }
  }

  private void stand() throws InterruptedException {
    CountDownLatch deposed = new CountDownLatch(1);
    try (Lease lease = new Lease(hub, LEASE, replica, term)) {
      lease.acquire(this::follow, deposed::countDown);
      leader = replica;
      trouble = Optional.of("its controllers are starting");
      LOG.info("The leader is this one, {}.", replica);
      lead(lease, deposed);
      LOG.warn("{} leads no longer, and has stopped its controllers.", replica);
    } catch (ApiException e) {
      trouble = Optional.of("the lease cannot be read: " + e.getMessage());
      LOG.warn("The lease {} cannot be had: {}", LEASE, e.getMessage());
    }
    LockSupport.parkNanos(term.dividedBy(15).toNanos());
  }

  private void follow(String holder) {
    if (!holder.equals(leader)) {
      leader = holder;
      LOG.info("The leader is {}.", holder);
    }
    trouble = Optional.empty();
    settled.countDown();
  }

  /** The duty has a thread of its own, since the lease may be lost while it is still starting. */
  private void lead(Lease lease, CountDownLatch deposed) throws InterruptedException {
    Thread serving = Thread.startVirtualThread(() -> serve(lease, deposed));
    try {
      deposed.await();
    } finally {
      serving.interrupt();
      serving.join();
    }
  }

  private void serve(Lease lease, CountDownLatch deposed) {

    try (KubeClient client = fenced(lease, deposed)) {
      Runnable end = duty.start(client, () -> insist(lease.isConfirmed(), deposed));
      leading = true;
      trouble = Optional.empty();
      settled.countDown();
      while (!Thread.interrupted()) {
        LockSupport.park();
      }
      end.run();
    } catch (InterruptedException _) {
      LOG.debug("The lead ended before the controllers had started");
    } catch (RuntimeException e) {
      LOG.error("The controllers failed to start or to stop", e);
    } finally {
      leading = false;
      trouble = Optional.of("it leads no longer");
      deposed.countDown();
    }
  }

  /**
   * A client that makes no call without the lease: a thawed process runs all its threads at once.
   */
  private KubeClient fenced(Lease lease, CountDownLatch deposed) {
    Credentials own = hub.endpoint().credentials();
    return new KubeClient(
        hub.endpoint()
            .as(
                () -> {
                  insist(lease.isHeld(), deposed);
                  return own.current();
                }));
  }

  private void insist(boolean leads, CountDownLatch deposed) {
    if (!leads) {
      deposed.countDown();
      throw new Failure(
          Finding.error(
              "not-the-leader",
              replica,
              "This replica has lost the lease " + LEASE + ".",
              "Nothing: the next leader carries on."));
    }
  }

  @Override
  public void close() {
    campaign.interrupt();
    try {
      if (campaign.isAlive()) {
        campaign.join();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
