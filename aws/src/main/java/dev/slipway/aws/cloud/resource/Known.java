package dev.slipway.aws.cloud.resource;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The values that AWS has chosen so far. It notes which were asked for. */
public final class Known {
  /** Stands in for a value that only the apply will tell. */
  public static final String LATER = "(known after apply)";

  private static final String NEW = "(new ";

  private final Map<Key, Found<?>> found;
  private final Set<Key> read = new LinkedHashSet<>();

  public Known(Map<Key, Found<?>> found) {
    this.found = found;
  }

  public String id(Key key) {
    return value(key, Found::id);
  }

  public String output(Key key, String output) {
    return value(key, it -> it.output(output));
  }

  /** Whether this stands in for the value of a resource that is still to be made. */
  public static boolean isStandIn(String value) {
    return value.startsWith(NEW);
  }

  /** Whether all that was asked for so far was there. */
  public boolean isComplete() {
    return found.keySet().containsAll(read);
  }

  Set<Key> read() {
    return read;
  }

  private String value(Key key, Function<Found<?>, String> part) {
    read.add(key);
    Found<?> there = found.get(key);
    return there == null ? NEW + key + ")" : part.apply(there);
  }
}
