package dev.slipway.core.json;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A few fields in two arrays, read-only and in order, at a fifth of a hash map's size. */
final class FlatMap extends AbstractMap<String, JsonNode> {
  private static final int MOST_SEARCHED = 24;

  private final String[] keys;
  private final JsonNode[] values;

  private FlatMap(String[] keys, JsonNode[] values) {
    this.keys = keys;
    this.values = values;
  }

  /** Keeps the arrays. The keys are distinct. */
  static Map<String, JsonNode> of(String[] keys, JsonNode[] values) {
    FlatMap flat = new FlatMap(keys, values);
    return keys.length <= MOST_SEARCHED
        ? flat
        : Collections.unmodifiableMap(new LinkedHashMap<>(flat));
  }

  @Override
  public @Nullable JsonNode get(@Nullable Object key) {
    for (int i = 0; i < keys.length; i++) {
      if (keys[i].equals(key)) {
        return values[i];
      }
    }
    return null;
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return get(key) != null;
  }

  @Override
  public int size() {
    return keys.length;
  }

  @Override
  public Collection<JsonNode> values() {
    return Collections.unmodifiableList(Arrays.asList(values));
  }

  @Override
  public Set<Entry<String, JsonNode>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return keys.length;
      }

      @Override
      public Iterator<Entry<String, JsonNode>> iterator() {
        return new Cursor();
      }
    };
  }

  private final class Cursor implements Iterator<Entry<String, JsonNode>> {
    private int at;

    @Override
    public boolean hasNext() {
      return at < keys.length;
    }

    @Override
    public Entry<String, JsonNode> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return Map.entry(keys[at], values[at++]);
    }
  }
}
