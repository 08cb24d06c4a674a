package dev.slipway.kube.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkQueueTest {
  private final List<String> worked = new CopyOnWriteArrayList<>();

  private static void eventually(ThrowingRunnable assertion) {
    await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(assertion);
  }

  private Outcome record(String key) {
    worked.add(key);
    return Outcome.DONE;
  }

  @Test
  void keysWaitOnceEachAndInOrder() {
    try (WorkQueue<String> queue = new WorkQueue<>("test")) {
      List.of("b", "a", "b", "a", "last").forEach(queue::add);
      queue.start(1, this::record);
      eventually(() -> assertThat(worked).containsExactly("b", "a", "last"));
    }
  }

  @Test
  void hasteGoesFirstWithinARankAndIsNotLostToALaterAdd() {
    try (WorkQueue<String> queue = new WorkQueue<>("test", key -> key.equals("ranked") ? 1 : 0)) {
      List.of("resync", "edited", "ranked").forEach(queue::add);
      queue.add("made", Haste.PROMPT);
      queue.add("edited", Haste.URGENT);
      queue.add("edited");
      queue.start(1, key -> record(key + " " + queue.hasteOf(key)));
      eventually(
          () ->
              assertThat(worked)
                  .containsExactly(
                      "ranked ROUTINE", "edited URGENT", "made PROMPT", "resync ROUTINE"));
    }
  }

  @Test
  void aPaceHoldsKeysBackAndIsAskedAgainUnprompted() {
    AtomicBoolean open = new AtomicBoolean();
    try (WorkQueue<String> queue = new WorkQueue<>("test")) {
      queue.start(backlog -> open.get() || backlog.haste() == Haste.URGENT, this::record);
      queue.add("held");
      queue.addAfter("marker", Duration.ofMillis(1), Haste.URGENT);
      eventually(() -> assertThat(worked).containsExactly("marker"));

      open.set(true);
      eventually(() -> assertThat(worked).containsExactly("marker", "held"));
    }
  }

  @Test
  void queuesThatNeverRunDryLeaveRoomForWhatATimerWakes() {
    List<WorkQueue<Integer>> busy =
        Stream.generate(() -> new WorkQueue<Integer>("busy"))
            .limit(2L * Runtime.getRuntime().availableProcessors())
            .toList();
    try (WorkQueue<String> timed = new WorkQueue<>("timed")) {
      for (WorkQueue<Integer> queue : busy) {
        IntStream.range(0, 50).forEach(queue::add);
        queue.start(
            16,
            key -> {
              queue.add(key);
              return Outcome.DONE;
            });
      }
      timed.add("tick");
      timed.start(
          1,
          key -> {
            worked.add(key);
            return Outcome.again(Duration.ofMillis(5));
          });
      eventually(() -> assertThat(worked).hasSizeGreaterThan(50));
    } finally {
      busy.forEach(WorkQueue::close);
    }
  }

  @Test
  void aKeyComesBackAfterAFailureAndWhenItAsksTo() {
    try (WorkQueue<String> queue = new WorkQueue<>("test")) {
      queue.add("key");
      queue.start(
          1,
          key -> {
            worked.add(key);
            return switch (worked.size()) {
              case 1 -> throw new IllegalStateException("not yet");
              case 2 -> throw new StackOverflowError("too deep");
              case 3 -> Outcome.again(Duration.ofMillis(1));
              default -> Outcome.DONE;
            };
          });
      eventually(() -> assertThat(worked).hasSize(4));
    }
  }

  @Test
  void theEarliestOfSeveralTimesWins() {
    try (WorkQueue<String> queue = new WorkQueue<>("test")) {
      queue.start(2, this::record);
      queue.addAfter("tomorrow", Duration.ofDays(1));
      queue.addAfter("soon", Duration.ofDays(1));
      queue.addAfter("soon", Duration.ofMillis(1));
      queue.addAfter("soon", Duration.ofDays(2));
      eventually(() -> assertThat(worked).containsExactly("soon"));
    }
  }

  @Test
  void closingInterruptsWorkAndWaitsForIt() {
    WorkQueue<String> queue = new WorkQueue<>("test");
    List.of("blocks", "never").forEach(queue::add);
    queue.start(
        1,
        key -> {
          worked.add(key);
          assertThatThrownBy(new CountDownLatch(1)::await).isInstanceOf(InterruptedException.class);
          return record("interrupted");
        });
    eventually(() -> assertThat(worked).containsExactly("blocks"));
    queue.close();
    assertThat(worked).containsExactly("blocks", "interrupted");
  }

  @Property(seed = "1", tries = 50)
  void noChangeIsMissedAndNoKeyIsWorkedOnTwiceAtOnce(
      @ForAll @Size(max = 300) List<@IntRange(max = 3) Integer> changes) {
    AtomicIntegerArray wanted = new AtomicIntegerArray(4);
    AtomicIntegerArray reached = new AtomicIntegerArray(4);
    Set<Integer> busy = ConcurrentHashMap.newKeySet();
    AtomicBoolean overlapped = new AtomicBoolean();
    try (WorkQueue<Integer> queue = new WorkQueue<>("test")) {
      queue.start(
          3,
          key -> {
            overlapped.compareAndSet(false, !busy.add(key));
            int read = wanted.get(key);
            LockSupport.parkNanos(1_000);
            reached.set(key, read);
            busy.remove(key);
            return Outcome.DONE;
          });
      for (int key : changes) {
        wanted.incrementAndGet(key);
        queue.add(key);
      }
      eventually(() -> assertThat(reached).hasToString(wanted.toString()));
    }
    assertThat(overlapped).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"1, 50", "2, 100", "5, 800", "6, 1000", "2147483647, 1000"})
  void pausesDoubleUpToTheLongest(int failures, long millis) {
    assertThat(new Backoff(Duration.ofMillis(50), Duration.ofSeconds(1)).after(failures))
        .hasMillis(millis);
  }
}
