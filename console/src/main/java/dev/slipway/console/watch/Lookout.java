package dev.slipway.console.watch;

import dev.slipway.console.feed.Feed;
import dev.slipway.console.feed.Topic;
import dev.slipway.core.finding.Failure;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the watches in step with the user's rights, and tells the page whether they are current.
 */
public final class Lookout implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Lookout.class);
  private static final Duration PULSE = Duration.ofSeconds(3);
  private static final Duration RIGHTS_LAST = Duration.ofSeconds(30);
  private static final int REST_PER_WORK = 10;

  /** A longer gap between pulses means that this machine slept, and its connections died. */
  private static final Duration LONGEST_GAP = Duration.ofSeconds(45);

  /** A busy hub may miss a pulse, and must not be made to list everything for that. */
  private static final int BORNE_SILENCES = 1;

  private final KubeClient hub;
  private final Viewpoint viewpoint;
  private final Feed feed;
  private final Upsets upsets = new Upsets();
  private final Semaphore news = new Semaphore(0);
  private final Thread thread = Thread.ofVirtual().name("lookout").unstarted(this::run);

  private volatile @Nullable Watches watches;
  private volatile boolean closed;
  private volatile Contact told = Contact.LOADING;
  private Instant answered = Instant.EPOCH;
  private int silences;
  private Instant rightsDue = Instant.EPOCH;
  private @Nullable Instant lastCurrent;

  public Lookout(KubeClient hub, Viewpoint viewpoint, Feed feed) {
    this.hub = hub;
    this.viewpoint = viewpoint;
    this.feed = feed;
  }

  public void start() {
    feed.put(Topic.CONTACT, Topic.ONLY, told);
    thread.start();
  }

  /** Empty until the hub has said what the user may see. */
  public Optional<Watches> watches() {
    return Optional.ofNullable(watches);
  }

  /** Whether the hub and its controllers answer, and the lists are whole. */
  public boolean isLive() {
    return told.equals(Contact.LIVE);
  }

  public Upsets upsets() {
    return upsets;
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }

  private void run() {
    try {
      while (!closed) {
        tell(pulse());
        var _ = news.tryAcquire(PULSE.toMillis(), TimeUnit.MILLISECONDS);
        news.drainPermits();
      }
    } catch (InterruptedException _) {
      LOG.trace("closed");
    } finally {
      watches().ifPresent(Watches::close);
    }
  }

  private Contact pulse() {
    try {
      Contact controllers = Contact.probe(hub);
      Watches current = renewed();
      answered = Instant.now();
      silences = 0;
      // Judged before the sweep, so that no row of the past is ever shown as live.
      Contact lists = current.contact();
      current.sweep();
      return lists.equals(Contact.LOADING) || controllers.equals(Contact.LIVE)
          ? lists
          : controllers;
    } catch (ApiException e) {
      if (e.unreachable()) {
        silences++;
      } else {
        answered = Instant.now();
      }
      return Contact.after(e);
    } catch (Failure e) {
      return Contact.stale(e.getMessage(), e.findings().getFirst().fix());
    } catch (RuntimeException e) {
      LOG.error("The hub could not be followed", e);
      return Contact.stale(
          "Slipway did not expect this: " + e, "Report it with the console's log.");
    }
  }

  /** After a break, a watch may hang on a dead connection for over a minute, so all start anew. */
  private Watches renewed() {
    Instant now = Instant.now();
    boolean broken = silences > BORNE_SILENCES || answered.plus(LONGEST_GAP).isBefore(now);
    Watches current = watches;
    if (current != null && !broken && rightsDue.isAfter(now)) {
      return current;
    }
    Rights rights = Rights.ask(hub, viewpoint.namespaces(), viewpoint.ownNamespace());
    // It may take a review for each of thousands of namespaces.
    rightsDue =
        now.plus(RIGHTS_LAST)
            .plus(Duration.between(now, Instant.now()).multipliedBy(REST_PER_WORK));
    if (current != null && !broken && rights.equals(current.rights())) {
      return current;
    }
    watches().ifPresent(Watches::close);
    Watches next = new Watches(hub, rights, feed, upsets);
    feed.put(Topic.SESSION, Topic.ONLY, Session.of(viewpoint.hub(), rights));
    next.start(news::release);
    watches = next;
    return next;
  }

  private void tell(Contact contact) {
    if (contact.equals(Contact.LIVE)) {
      lastCurrent = Instant.now();
    }
    if (contact.state() != told.state()) {
      LOG.info("The page is {}. {}", contact.state().word(), contact.why());
      upsets.note(Set.of());
    }
    told = contact;
    feed.put(Topic.CONTACT, Topic.ONLY, contact.lastCurrentAt(lastCurrent));
  }
}
