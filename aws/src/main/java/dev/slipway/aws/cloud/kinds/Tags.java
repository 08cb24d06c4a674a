package dev.slipway.aws.cloud.kinds;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Each service has a type of its own for a tag. */
final class Tags {
  private Tags() {}

  static <T> Map<String, String> read(
      Collection<T> tags, Function<T, String> key, Function<T, @Nullable String> value) {
    Map<String, String> read = new TreeMap<>();
    tags.forEach(tag -> read.put(key.apply(tag), Objects.toString(value.apply(tag), "")));
    return read;
  }

  static <T> List<T> write(Map<String, String> tags, BiFunction<String, String, T> tag) {
    return tags.entrySet().stream().map(it -> tag.apply(it.getKey(), it.getValue())).toList();
  }
}
