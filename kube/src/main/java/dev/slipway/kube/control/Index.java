package dev.slipway.kube.control;

import dev.slipway.kube.object.Key;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds a cache's values by the terms that they yield. */
public final class Index<I, T> {
  private final Function<T, Collection<I>> terms;
  private final Map<I, SortedMap<Key, T>> byTerm = new HashMap<>();

  Index(Function<T, Collection<I>> terms) {
    this.terms = terms;
  }

  /** The values that yield the term, in the order of their keys. */
  public synchronized List<T> get(I term) {
    SortedMap<Key, T> found = byTerm.get(term);
    return found == null ? List.of() : List.copyOf(found.values());
  }

  synchronized void update(Key key, @Nullable T before, @Nullable T after) {
    if (before != null) {
      for (I term : terms.apply(before)) {
        SortedMap<Key, T> found = byTerm.get(term);
        if (found != null && found.remove(key) != null && found.isEmpty()) {
          byTerm.remove(term);
        }
      }
    }
    if (after != null) {
      terms
          .apply(after)
          .forEach(term -> byTerm.computeIfAbsent(term, _ -> new TreeMap<>()).put(key, after));
    }
  }
}
