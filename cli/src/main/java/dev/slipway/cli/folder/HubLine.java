package dev.slipway.cli.folder;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.fleet.join.Waits;
import dev.slipway.fleetfile.site.HubSite;
import dev.slipway.fleetfile.site.HubState;
import dev.slipway.kube.client.KubeClient;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A client of the hub for a long wait. The way there is sought anew now and then while it is away.
 */
final class HubLine implements Supplier<KubeClient> {
  /** Seeking asks the hub's host, and makes a client that lives until the run ends. */
  private static final Duration BETWEEN_SEARCHES = Duration.ofSeconds(15);

  private final HubSite site;
  private final ReentrantLock searching = new ReentrantLock();
  private volatile @Nullable KubeClient client;
  private long searched = System.nanoTime();

  HubLine(HubSite site, HubState state) {
    this.site = site;
    client = state.client().orElse(null);
  }

  @Override
  public KubeClient get() {
    KubeClient known = client;
    if (known == null) {
      return search();
    }
    try {
      Waits.requireControllers(known);
      return known;
    } catch (Failure away) {
      if (!searching.tryLock()) {
        throw away;
      }
      try {
        if (System.nanoTime() - searched < BETWEEN_SEARCHES.toNanos()) {
          throw away;
        }
        searched = System.nanoTime();
        return search();
      } finally {
        searching.unlock();
      }
    }
  }

  private KubeClient search() {
    try {
      KubeClient found = site.serving();
      client = found;
      return found;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure(
          Finding.error(
              "interrupted",
              "hub",
              "The search for the hub was interrupted.",
              "Run it again; that is always safe."),
          e);
    }
  }
}
