package dev.slipway.aws.cloud.resource;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A resource that the file asks for.
 *
 * @param state a pure function. The resources whose values it reads are made first
 * @param after further resources to make first
 */
public record Wanted<S extends Record>(
    Kind<S> kind,
    String name,
    Map<String, String> tags,
    Function<Known, S> state,
    List<Key> after) {
  public Key key() {
    return kind.key(name);
  }

  public Wanted<S> tagged(Map<String, String> more) {
    Map<String, String> all = new TreeMap<>(tags);
    all.putAll(more);
    return new Wanted<>(kind, name, all, state, after);
  }

  public Wanted<S> after(Collection<Key> others) {
    return new Wanted<>(
        kind, name, tags, state, Stream.concat(after.stream(), others.stream()).toList());
  }
}
