package dev.slipway.core.state;

import java.util.List;
import java.util.Optional;

/**
 * Keeps small values under keys such as {@code local/hub/ca.key}. Any value may be a secret, so all
 * are private to their owner. A reader sees a whole value or none, even after a crash. Whatever
 * goes wrong throws a {@link Failure}: a value that cannot be read is never taken for absent.
 */
public interface StateStore {
  /** Held until it is closed or its process ends, however that happens. */
  interface Lock extends AutoCloseable {
    @Override
    void close();
  }

  Optional<byte[]> read(String key);

  /** Returns once the value would survive a power cut. */
  void write(String key, byte[] value);

  /** Removes a key and all below it. It need not exist. */
  void delete(String key);

  /** All keys below this one, sorted; "" gives every key. */
  List<String> list(String prefix);

  /**
   * Takes a lock without waiting, or fails with {@code state-locked}, naming who holds it.
   *
   * @param purpose shown to whoever finds it taken, such as {@code slipway up}
   */
  Lock lock(String name, String purpose);

  /** Where a user finds the value: a path or a URL. */
  String locate(String key);

  /**
   * Reads a document. A newer one fails with {@code state-newer}, a broken one with {@code
   * state-damaged}.
   */
  default <T> Optional<T> load(String key, Format<T> format) {
    return read(key).map(bytes -> format.decode(bytes, locate(key)));
  }

  /** Writes a document, unless that would destroy one that {@link #load} cannot read. */
  default <T> void save(String key, Format<T> format, T value) {
    load(key, format);
    write(key, format.encode(value));
  }
}
