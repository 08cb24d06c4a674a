package dev.slipway.console.feed;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tables of immutable rows, and their readers. A reader gets all rows and then those that change.
 * It is owed only keys, so a slow one skips to each row's latest value, and holds nobody up.
 */
public final class Feed {
  private static final int LARGEST_BATCH = 500;

  /** A row as it is now, which is null if it is gone. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record Change(Topic topic, String key, @Nullable Object row) {}

  /**
   * Some changes, or none to show that the console lives.
   *
   * @param more whether some of the rows that were there when the reader came have yet to follow
   */
  public record Batch(List<Change> changes, boolean more) {}

  private record Address(Topic topic, String key) {}

  private final Map<Topic, Map<String, Object>> tables = new EnumMap<>(Topic.class);
  private final Set<Reader> readers = new HashSet<>();

  public synchronized void put(Topic topic, String key, Object row) {
    if (!row.equals(table(topic).put(key, row))) {
      announce(new Address(topic, key));
    }
  }

  public synchronized void remove(Topic topic, String key) {
    if (table(topic).remove(key) != null) {
      announce(new Address(topic, key));
    }
  }

  public synchronized void retain(Topic topic, Predicate<String> keys) {
    table(topic).keySet().stream()
        .filter(keys.negate())
        .toList()
        .forEach(key -> remove(topic, key));
  }

  public synchronized Reader open() {
    Reader reader = new Reader();
    tables.forEach(
        (topic, rows) -> rows.keySet().forEach(key -> reader.owed.add(new Address(topic, key))));
    reader.firstOwed = reader.owed.size();
    readers.add(reader);
    return reader;
  }

  /** Whether any page is open. */
  public synchronized boolean isRead() {
    return !readers.isEmpty();
  }

  private Map<String, Object> table(Topic topic) {
    return tables.computeIfAbsent(topic, _ -> new HashMap<>());
  }

  private void announce(Address address) {
    readers.forEach(reader -> reader.owed.add(address));
    notifyAll();
  }

  /** One page's place in the feed. */
  public final class Reader implements AutoCloseable {
    private final SequencedSet<Address> owed = new LinkedHashSet<>();

    private int firstOwed;

    private Reader() {}

    /** Waits for a change, but no longer than this. */
    public Batch next(Duration patience) throws InterruptedException {
      long end = System.nanoTime() + patience.toNanos();
      synchronized (Feed.this) {
        while (owed.isEmpty() && end - System.nanoTime() > 0) {
          TimeUnit.NANOSECONDS.timedWait(Feed.this, end - System.nanoTime());
        }
        List<Change> changes = new ArrayList<>();
        while (!owed.isEmpty() && changes.size() < LARGEST_BATCH) {
          Address next = owed.removeFirst();
          changes.add(new Change(next.topic(), next.key(), table(next.topic()).get(next.key())));
        }
        firstOwed = Math.max(0, firstOwed - changes.size());
        return new Batch(changes, firstOwed > 0);
      }
    }

    @Override
    public void close() {
      synchronized (Feed.this) {
        readers.remove(this);
      }
    }
  }
}
