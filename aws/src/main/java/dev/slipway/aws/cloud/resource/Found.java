package dev.slipway.aws.cloud.resource;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A resource as AWS holds it.
 *
 * @param outputs what AWS chose beside the id, such as an address
 */
public record Found<S extends Record>(
    Kind<S> kind,
    String name,
    String id,
    S state,
    Map<String, String> tags,
    Map<String, String> outputs) {
  /** An output that says, while it is there, why the resource cannot be used yet. */
  public static final String PENDING = "pending";

  /** An output that is there if something builds on the resource, which decides between twins. */
  public static final String IN_USE = "inUse";

  /** One whose name is in its tags, since AWS gives it none. */
  public static <S extends Record> Found<S> tagged(
      Kind<S> kind, String id, S state, Map<String, String> tags) {
    return named(kind, tags.getOrDefault(Mark.NAME, id), id, state, tags);
  }

  public static <S extends Record> Found<S> named(
      Kind<S> kind, String name, String id, S state, Map<String, String> tags) {
    return new Found<>(kind, name, id, state, tags, Map.of());
  }

  /** With one more output, unless its value is absent or empty. */
  public Found<S> with(String output, @Nullable String value) {
    Map<String, String> more = new TreeMap<>(outputs);
    if (value != null && !value.isEmpty()) {
      more.put(output, value);
    }
    return new Found<>(kind, name, id, state, tags, more);
  }

  public Found<S> inUse(boolean used) {
    return with(IN_USE, used ? "true" : "");
  }

  public String output(String output) {
    return outputs.getOrDefault(output, "");
  }

  public Key key() {
    return kind.key(name);
  }
}
