package dev.slipway.console.exam;

import dev.slipway.console.feed.Feed;
import dev.slipway.console.feed.Topic;
import dev.slipway.console.watch.Lookout;
import dev.slipway.console.watch.Rights;
import dev.slipway.console.watch.Upsets;
import dev.slipway.console.watch.Watches;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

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
    var _ =
        threads.submit(
            () -> go(Pace.MEMBER, watches -> lookout.isLive() ? watches.members() : Set.of()));
  }

  /** Has the hub or a member examined out of turn. False if the fleet has none of that name. */
  public boolean examineSoon(String place) {
    Optional<Watches> watches =
        lookout.watches().filter(it -> place.equals(Upsets.HUB) || it.members().contains(place));
    if (watches.isPresent() && begin(place)) {
      var _ = threads.submit(() -> visitOutOfTurn(place, watches.get()));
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
      Optional<Watches> watches = lookout.watches().filter(Watches::settled);
      watches.ifPresent(this::forgetOutdated);
      Optional<String> next =
          watches.filter(_ -> feed.isRead()).flatMap(it -> mostOverdue(places.apply(it), pace));
      if (next.isPresent() && begin(next.get())) {
        visit(next.get(), watches.orElseThrow());
      }
    }
    return true;
  }

  private Optional<String> mostOverdue(Set<String> places, Pace pace) {
    return places.stream()
        .filter(place -> !underWay.contains(place))
        .min(Comparator.comparing(place -> due(place, pace)))
        .filter(place -> due(place, pace).isBefore(Instant.now()));
  }

  private Instant due(String place, Pace pace) {
    Visit last = visits.get(place);
    return last == null
        ? Instant.EPOCH
        : last.ended().plus(pace.restAfter(last.exam(), last.took(), lookout.upsets().at(place)));
  }

  /** That of members that have left, and all that was read with other rights. */
  private void forgetOutdated(Watches watches) {
    Set<String> members = watches.members();
    visits
        .entrySet()
        .removeIf(
            visit ->
                !visit.getValue().rights().equals(watches.rights())
                    || (lookout.isLive()
                        && !visit.getKey().equals(Upsets.HUB)
                        && !members.contains(visit.getKey())));
    feed.retain(Topic.EXAMS, place -> underWay.contains(place) || visits.containsKey(place));
  }

  /** False if an examination of it is under way already. */
  private boolean begin(String place) {
    boolean first = underWay.add(place);
    if (first) {
      feed.put(Topic.EXAMS, place, lastOf(place).begunAgain());
    }
    return first;
  }

  private Exam lastOf(String place) {
    return Optional.ofNullable(visits.get(place)).map(Visit::exam).orElse(Exam.NONE);
  }

  private boolean visitOutOfTurn(String place, Watches watches) throws InterruptedException {
    asked.acquire();
    try {
      visit(place, watches);
      return true;
    } finally {
      asked.release();
    }
  }

  private void visit(String place, Watches watches) throws InterruptedException {
    try {
      lookout.upsets().clear(place);
      Instant began = Instant.now();
      Exam last = lastOf(place);
      Exam exam =
          isAway(place, watches)
              ? last.thenMissed("It is not Ready.")
              : examiner.examine(place, watches, last);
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
