package dev.slipway.core.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class TogetherTest {
  @Test
  void runsAllAtOnceAndKeepsTheOrder() throws InterruptedException {
    CountDownLatch started = new CountDownLatch(3);

    Together<String, Integer> all =
        Together.each(
            List.of("ccc", "a", "bb"),
            name -> {
              started.countDown();
              started.await();
              return name.length();
            });

    assertThat(all.orFail())
        .containsExactly(Map.entry("ccc", 3), Map.entry("a", 1), Map.entry("bb", 2));
  }

  @Test
  void gathersEveryFailureBesideTheResults() throws InterruptedException {
    Together<String, String> all =
        Together.each(
            List.of("lost1", "fine", "lost2"),
            name -> {
              if (name.startsWith("lost")) {
                throw new Failure(Finding.error("lost", name, "It is gone.", "Find it."));
              }
              return name;
            });

    assertThat(all.results()).containsOnlyKeys("fine");
    assertThat(all.findings()).extracting(Finding::subject).containsExactly("lost1", "lost2");
    assertThatThrownBy(all::orFail).isInstanceOf(Failure.class);
  }

  @Test
  void aBugEndsTheOtherWork() {
    CountDownLatch waiting = new CountDownLatch(1);
    AtomicBoolean ended = new AtomicBoolean();
    Together.Work<String, String> work =
        name -> {
          if (name.equals("bug")) {
            waiting.await();
            throw new IllegalArgumentException(name);
          }
          try {
            waiting.countDown();
            new CountDownLatch(1).await();
            return name;
          } finally {
            ended.set(true);
          }
        };

    assertThatThrownBy(() -> Together.each(List.of("bug", "endless"), work))
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(ended).isTrue();
  }
}
