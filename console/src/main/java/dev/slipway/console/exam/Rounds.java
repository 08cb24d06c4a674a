package dev.slipway.console.exam;

import dev.slipway.console.feed.Feed;
import dev.slipway.console.feed.Topic;
import dev.slipway.console.watch.Lookout;
import dev.slipway.console.watch.Rights;
import dev.slipway.console.watch.Upsets;
import dev.slipway.console.watch.Watches;
import dev.slipway.fleet.api.cluster.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The doctor's rounds, while a page is open: the hub, and beside it one member at a time. */
public final class Rounds implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(500);
  private static final int MOST_ASKED_AT_ONCE = 3;

  /** An examination, and the rights that it was made with. */
  private record Visit(Exam exam, Instant ended, Duration took, Rights rights) {}

  private final Examiner examiner;
  private final Lookout lookout;
  private final Feed feed;
  private final Map<String, Visit> visits = new ConcurrentHashMap<>();
  private final Set<String> underWay = ConcurrentHashMap.newKeySet();
  private final Semaphore asked = new Semaphore(MOST_ASKED_AT_ONCE);
  private final CountDownLatch closed = new CountDownLatch(1);
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

  public Rounds(Examiner examiner, Lookout lookout, Feed feed) {
    this.examiner = examiner;
    this.lookout = lookout;
    this.feed = feed;
  }

  public void start() {
    var _ = threads.submit(() -> go(Pace.HUB, _ -> Set.of(Upsets.HUB)));
    var _ = threads.submit(() -> go(Pace.MEMBER, this::members));
  }

  /** Examines the hub or a member out of turn. False if the fleet has none of that name. */
  public boolean examineNow(String place) throws InterruptedException {
    Optional<Watches> watches =
        lookout.watches().filter(it -> place.equals(Upsets.HUB) || namesIn(it).contains(place));
    if (watches.isPresent()) {
      asked.acquire();
      try {
        visit(place, watches.get());
      } finally {
        asked.release();
      }
    }
    return watches.isPresent();
  }

  @Override
  public void close() {
    closed.countDown();
    threads.shutdownNow();
  }

  private boolean go(Pace pace, Function<Watches, Set<String>> places) throws InterruptedException {
    while (!closed.await(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
      Optional<Watches> watches = lookout.watches().filter(it -> it.settled() && feed.isRead());
      Optional<String> next =
          watches.flatMap(it -> mostOverdue(places.apply(it), pace, it.rights()));
      if (next.isPresent()) {
        visit(next.get(), watches.orElseThrow());
      }
    }
    return true;
  }

  private Optional<String> mostOverdue(Set<String> places, Pace pace, Rights rights) {
    Function<String, Instant> due =
        place ->
            Optional.ofNullable(visits.get(place))
                .filter(last -> last.rights().equals(rights))
                .map(
                    last ->
                        last.ended()
                            .plus(
                                pace.restAfter(
                                    last.exam(), last.took(), lookout.upsets().at(place))))
                .orElse(Instant.EPOCH);
    return places.stream()
        .filter(place -> !underWay.contains(place))
        .min(Comparator.comparing(due))
        .filter(place -> due.apply(place).isBefore(Instant.now()));
  }

  /** Also forgets those that have left. */
  private Set<String> members(Watches watches) {
    Set<String> names = namesIn(watches);
    visits.keySet().removeIf(place -> !place.equals(Upsets.HUB) && !names.contains(place));
    feed.retain(Topic.EXAMS, place -> place.equals(Upsets.HUB) || names.contains(place));
    return names;
  }

  /** One who may not list the clusters may still enter those that their workloads are on. */
  private static Set<String> namesIn(Watches watches) {
    return watches
        .clusters()
        .map(clusters -> clusters.stream().map(Cluster::name))
        .orElseGet(
            () ->
                watches.workloads().values().stream().flatMap(row -> row.cells().keySet().stream()))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private void visit(String place, Watches watches) throws InterruptedException {
    if (!underWay.add(place)) {
      return;
    }
    try {
      Visit last = visits.get(place);
      feed.put(Topic.EXAMS, place, (last == null ? Exam.NONE : last.exam()).begunAgain());
      lookout.upsets().clear(place);
      Instant began = Instant.now();
      Exam exam =
          isAway(place, watches)
              ? Exam.missed("It is not Ready.")
              : examiner.examine(place, watches);
      Instant ended = Instant.now();
      visits.put(place, new Visit(exam, ended, Duration.between(began, ended), watches.rights()));
      feed.put(Topic.EXAMS, place, exam);
    } finally {
      underWay.remove(place);
    }
  }

  /** The hub's proxy would keep the others waiting for it. */
  private static boolean isAway(String place, Watches watches) {
    return watches.clusters().stream()
        .flatMap(List::stream)
        .anyMatch(cluster -> cluster.name().equals(place) && !cluster.ready());
  }
}
