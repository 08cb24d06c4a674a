package dev.slipway.components.operator;

import dev.slipway.components.engine.Workshop;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Events;
import dev.slipway.kube.control.Lease;
import dev.slipway.kube.object.Key;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a cluster's components as its ClusterConfiguration asks, while it is the leader. */
public final class Operator {
  static final Key LEADER = new Key("kube-system", "slipway-operator");

  private static final Logger LOG = LoggerFactory.getLogger(Operator.class);
  private static final Duration TERM = Duration.ofSeconds(30);
  private static final Duration PAUSE = Duration.ofSeconds(3);

  private final KubeClient client;
  private final Workshop workshop;
  private final String identity;
  private volatile String leader = "";

  /**
   * Does nothing until it is run.
   *
   * @param identity unlike that of any other that runs; with the same again, it leads on at once
   */
  public Operator(KubeClient client, Workshop workshop, String identity) {
    this.client = client;
    this.workshop = workshop;
    this.identity = identity;
  }

  /** Whether it leads, or has learnt from the API server who does. */
  public boolean isReady() {
    return !leader.isEmpty();
  }

  /** Ends only by an interrupt, and has handed its leases back by then. */
  public void run() throws InterruptedException {
    while (!Thread.interrupted()) {
      CountDownLatch deposed = new CountDownLatch(1);
      try (Lease lease = new Lease(client, LEADER, identity, TERM)) {
        lease.acquire(this::follow, deposed::countDown);
        follow(identity);
        lead(deposed);
        LOG.warn("The lease {} could not be renewed, so this operator has stopped.", LEADER);
      } catch (ApiException e) {
        leader = "";
        LOG.warn("The lease {} cannot be had: {}", LEADER, e.getMessage());
        var _ = deposed.await(PAUSE.toMillis(), TimeUnit.MILLISECONDS);
      }
    }
    throw new InterruptedException();
  }

  private void follow(String holder) {
    if (!holder.equals(leader)) {
      leader = holder;
      LOG.info("The leader is {}.", holder.equals(identity) ? "this one, " + holder : holder);
    }
  }

  private void lead(CountDownLatch deposed) throws InterruptedException {
    try (Events events = new Events(client);
        Schedule schedule = new Schedule(new Runs(client, workshop, events, identity));
        Watches watches = new Watches(client, schedule::hear)) {
      watches.awaitSynced();
      if (deposed.getCount() > 0) {
        schedule.start();
      }
      deposed.await();
    }
  }
}
