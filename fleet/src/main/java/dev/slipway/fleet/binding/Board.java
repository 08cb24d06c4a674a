package dev.slipway.fleet.binding;

import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.control.Haste;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * Where the hub's controllers meet, in memory. The binder posts workloads, each member's dispatcher
 * reports its delivery, and the collector writes those back to the hub. Nothing here outlives the
 * process: all of it follows again from bindings, templates and the members' own objects.
 */
public final class Board {
  /**
   * One posting of a workload, and what members have said of this very posting.
   *
   * @param edition differs for every posting, so that a late report on an old one is dropped
   * @param haste lasts until every member has reported
   */
  public record Entry(
      long edition, Workload workload, Map<String, Delivery> deliveries, Haste haste) {
    public Entry(long edition, Workload workload, Map<String, Delivery> deliveries) {
      this(edition, workload, deliveries, Haste.ROUTINE);
    }

    public Optional<Delivery> deliveryTo(String cluster) {
      return Optional.ofNullable(deliveries.get(cluster));
    }

    /** Whether every member that is involved has reported. */
    public boolean complete() {
      return deliveries.keySet().containsAll(workload.clusters().keySet());
    }
  }

  private final Map<Ref, Entry> entries = new ConcurrentHashMap<>();
  private final AtomicLong editions = new AtomicLong();
  private final Rush rush = new Rush(System::nanoTime);
  private final List<BiConsumer<Ref, Entry>> postListeners = new CopyOnWriteArrayList<>();
  private final List<BiConsumer<Ref, Entry>> reportListeners = new CopyOnWriteArrayList<>();

  public Rush rush() {
    return rush;
  }

  public void onPost(BiConsumer<Ref, Entry> listener) {
    postListeners.add(listener);
  }

  public void onReport(BiConsumer<Ref, Entry> listener) {
    reportListeners.add(listener);
  }

  public Optional<Entry> get(Ref ref) {
    return Optional.ofNullable(entries.get(ref));
  }

  public List<Ref> matching(Predicate<Workload> test) {
    return entries.entrySet().stream()
        .filter(entry -> test.test(entry.getValue().workload()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Posts the workload, unless the same is posted already. One thread at a time posts a ref. */
  public Entry post(Ref ref, Workload workload) {
    return post(ref, workload, Haste.ROUTINE);
  }

  /** The same, for a workload that somebody may be waiting for. */
  public Entry post(Ref ref, Workload workload, Haste haste) {
    Entry posted = entries.get(ref);
    if (posted != null && posted.workload().asksTheSameAs(workload)) {
      return posted;
    }
    // Whoever waited for the posting that this one overtakes waits still.
    Haste overtaken = posted == null || posted.complete() ? Haste.ROUTINE : posted.haste();
    Entry next = new Entry(editions.incrementAndGet(), workload, Map.of(), haste.orMore(overtaken));
    entries.put(ref, next);
    rush.step();
    postListeners.forEach(listener -> listener.accept(ref, next));
    return next;
  }

  public void withdraw(Ref ref) {
    entries.remove(ref);
  }

  public void report(Ref ref, long edition, String cluster, Delivery delivery) {
    Entry now =
        entries.computeIfPresent(
            ref,
            (_, entry) -> {
              if (entry.edition() != edition) {
                return entry;
              }
              Map<String, Delivery> deliveries = new TreeMap<>(entry.deliveries());
              if (deliveries.put(cluster, delivery) == null) {
                rush.step();
              }
              return new Entry(
                  edition,
                  entry.workload(),
                  Collections.unmodifiableMap(deliveries),
                  entry.complete() ? Haste.ROUTINE : entry.haste());
            });
    if (now != null && now.edition() == edition) {
      reportListeners.forEach(listener -> listener.accept(ref, now));
    }
  }
}
