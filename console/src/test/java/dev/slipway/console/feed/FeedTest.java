package dev.slipway.console.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FeedTest {
  private static Feed.Batch take(Feed.Reader reader, Map<String, Object> copy)
      throws InterruptedException {
    Feed.Batch batch = reader.next(Duration.ZERO);
    batch.changes().forEach(change -> copy.compute(change.key(), (_, _) -> change.row()));
    return batch;
  }

  @Property(seed = "1", tries = 50)
  void aReaderEndsWithTheSameRowsWheneverItComesAndHoweverRarelyItReads(@ForAll long seed)
      throws InterruptedException {
    Random dice = new Random(seed);
    Feed feed = new Feed();
    Map<String, Object> truth = new HashMap<>();
    Map<String, Object> copy = new HashMap<>();
    Feed.Reader reader = null;
    int arrival = dice.nextInt(3000);
    for (int step = 0; step < 3000; step++) {
      String key = "row" + dice.nextInt(1200);
      if (dice.nextInt(4) == 0) {
        truth.remove(key);
        feed.remove(Topic.WORKLOADS, key);
      } else {
        truth.put(key, dice.nextInt(3));
        feed.put(Topic.WORKLOADS, key, truth.get(key));
      }
      if (step == arrival) {
        reader = feed.open();
      } else if (reader != null && dice.nextInt(700) == 0) {
        take(reader, copy);
      }
    }
    boolean more = true;
    while (more) {
      more = !take(reader, copy).changes().isEmpty();
    }
    assertThat(copy).isEqualTo(truth);
  }

  @Test
  void aFirstPictureIsWholeThoughChangesNeverEnd() throws InterruptedException {
    Feed feed = new Feed();
    IntStream.range(0, 700).forEach(row -> feed.put(Topic.WORKLOADS, "row" + row, 1));
    try (Feed.Reader reader = feed.open()) {
      Map<String, Object> copy = new HashMap<>();
      assertThat(take(reader, copy).more()).isTrue();
      IntStream.range(0, 700).forEach(row -> feed.put(Topic.WORKLOADS, "row" + row, 2));

      assertThat(take(reader, copy).more()).isFalse();
      assertThat(copy).hasSize(700);
    }
  }

  @Test
  void sendsOnlyNewsAndOnlyTheLatest() throws InterruptedException {
    Feed feed = new Feed();
    feed.put(Topic.CLUSTERS, "same", 1);
    feed.put(Topic.CLUSTERS, "gone", 1);
    try (Feed.Reader reader = feed.open()) {
      reader.next(Duration.ZERO);
      feed.put(Topic.CLUSTERS, "same", 1);
      feed.put(Topic.CLUSTERS, Topic.ONLY, 1);
      feed.put(Topic.CLUSTERS, Topic.ONLY, 2);
      feed.retain(Topic.CLUSTERS, key -> !key.equals("gone"));

      assertThat(Json.tree(reader.next(Duration.ZERO)))
          .hasToString("{\"changes\":[[\"clusters\",\"\",2],[\"clusters\",\"gone\",null]]}");
      assertThat(Json.tree(reader.next(Duration.ZERO))).hasToString("{}");
      assertThat(feed.isRead()).isTrue();
    }
    assertThat(feed.isRead()).isFalse();
  }
}
