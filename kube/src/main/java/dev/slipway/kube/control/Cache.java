package dev.slipway.kube.control;

import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The last known state of one kind's objects, each read into a {@code T} once.
 *
 * <p>It never goes back in time. A writer hands the server's answer to {@link #wrote} and reads it
 * back at once; the watch's older events for that object are then dropped.
 */
public final class Cache<T> {
  /** Told of every change, in order and under the cache's lock: do no more than add keys. */
  @FunctionalInterface
  public interface Listener<T> {
    void changed(Key key, @Nullable T before, @Nullable T after);
  }

  /** An object as it is kept, which is often far less than the server sent. */
  record Entry<T>(Key key, T value, long revision) {}

  private final Function<KubeObject, T> reader;
  private final Map<Key, Entry<T>> entries = new ConcurrentHashMap<>();
  private final List<Listener<T>> listeners = new CopyOnWriteArrayList<>();

  /** The watch has shown everything up to here, deletions too. */
  private long watchedRevision;

  Cache(Function<KubeObject, T> reader) {
    this.reader = reader;
  }

  public Optional<T> get(Key key) {
    return Optional.ofNullable(entries.get(key)).map(Entry::value);
  }

  public List<Key> keys() {
    return List.copyOf(entries.keySet());
  }

  /** All values, in no order. */
  public List<T> values() {
    return entries.values().stream().map(Entry::value).toList();
  }

  /** Adds a listener, and tells it of what is there already. */
  public synchronized void listen(Listener<T> listener) {
    listeners.add(listener);
    entries.forEach((key, entry) -> listener.changed(key, null, entry.value()));
  }

  /** A look-up by terms that each value yields, kept current with the cache. */
  public <I> Index<I, T> index(Function<T, Collection<I>> terms) {
    Index<I, T> index = new Index<>(terms);
    listen(index::update);
    return index;
  }

  /** Takes in the server's answer to a write, and returns it as read. */
  public T wrote(KubeObject answer) {
    Entry<T> entry = alreadyRead(answer).orElseGet(() -> read(answer));
    synchronized (this) {
      if (entry.revision() > watchedRevision) {
        putIfNews(entry);
      }
    }
    return entry.value();
  }

  Entry<T> read(KubeObject object) {
    return new Entry<>(object.key(), reader.apply(object), object.revision());
  }

  synchronized void saw(KubeObject object) {
    putIfNews(alreadyRead(object).orElseGet(() -> read(object)));
    watchedRevision = Math.max(watchedRevision, object.revision());
  }

  synchronized void sawDeleted(KubeObject object) {
    removeUpTo(object.key(), object.revision());
    watchedRevision = Math.max(watchedRevision, object.revision());
  }

  /** Takes in a whole list, as of the given revision. */
  synchronized void replace(List<Entry<T>> listed, long revision) {
    // A server restored from a backup counts again from there, and the list is then the only truth.
    if (revision < watchedRevision) {
      entries.replaceAll((key, entry) -> new Entry<>(key, entry.value(), 0));
    }
    Set<Key> missing = new HashSet<>(entries.keySet());
    for (Entry<T> entry : listed) {
      missing.remove(entry.key());
      putIfNews(entry);
    }
    missing.forEach(key -> removeUpTo(key, revision));
    watchedRevision = revision;
  }

  /** Each of our own writes comes twice: as its answer, and by the watch. */
  private Optional<Entry<T>> alreadyRead(KubeObject object) {
    long revision = object.revision();
    return Optional.ofNullable(entries.get(object.key()))
        .filter(known -> revision != 0 && known.revision() == revision);
  }

  private void putIfNews(Entry<T> entry) {
    Entry<T> known = entries.get(entry.key());
    if (known == null || entry.revision() == 0 || entry.revision() > known.revision()) {
      entries.put(entry.key(), entry);
      listeners.forEach(
          listener ->
              listener.changed(entry.key(), known == null ? null : known.value(), entry.value()));
    }
  }

  private void removeUpTo(Key key, long revision) {
    Entry<T> known = entries.get(key);
    if (known != null && known.revision() <= revision) {
      entries.remove(key);
      listeners.forEach(listener -> listener.changed(key, known.value(), null));
    }
  }
}
