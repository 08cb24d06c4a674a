package dev.slipway.hosting.etcd;

import java.util.List;
import java.util.function.Predicate;
import okio.ByteString;

/**
 * Every lasting key of a hub at one revision.
 *
 * @param entries in etcd's order, without the hub's prefix
 */
public record Snapshot(long revision, List<Entry> entries) {
  public record Entry(String key, ByteString value) {
    /** Equal for two values of a key unless the object was edited; its status does not count. */
    public String intent() {
      return Intent.of(value);
    }

    /** Without the value, which may be a Secret. */
    @Override
    public String toString() {
      return key;
    }
  }

  public Snapshot {
    entries = List.copyOf(entries);
  }

  public Snapshot without(Predicate<String> keys) {
    return new Snapshot(
        revision, entries.stream().filter(entry -> !keys.test(entry.key())).toList());
  }
}
