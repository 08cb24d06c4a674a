package dev.slipway.doctor.gather.trees;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The fields of an object, which cannot be changed. Objects with the same names share an index. */
final class Fields extends AbstractMap<String, JsonNode> {
  private final Map<String, Integer> index;
  private final JsonNode[] values;

  Fields(Map<String, Integer> index, JsonNode[] values) {
    this.index = index;
    this.values = values;
  }

  @Override
  public @Nullable JsonNode get(Object name) {
    Integer at = index.get(name);
    return at == null ? null : values[at];
  }

  @Override
  public int size() {
    return index.size();
  }

  @Override
  public Set<Entry<String, JsonNode>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return index.size();
      }

      @Override
      public Iterator<Entry<String, JsonNode>> iterator() {
        Iterator<Entry<String, Integer>> names = index.entrySet().iterator();
        return new Iterator<>() {
          @Override
          public boolean hasNext() {
            return names.hasNext();
          }

          @Override
          public Entry<String, JsonNode> next() {
            Entry<String, Integer> name = names.next();
            return Map.entry(name.getKey(), values[name.getValue()]);
          }
        };
      }
    };
  }
}
