package dev.slipway.aws.cloud.resource;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares two states, component by component. A list is compared as a set. */
public final class Fields {
  private Fields() {}

  /** With nothing before, it gives all that is set in the other. */
  static List<Difference> between(@Nullable Record before, Record after) {
    List<Difference> differences = new ArrayList<>();
    for (RecordComponent component : after.getClass().getRecordComponents()) {
      if (!component.isAnnotationPresent(Unshown.class)) {
        differences.addAll(
            ofField(
                component.getName(),
                before == null ? null : valueOf(component, before),
                valueOf(component, after)));
      }
    }
    return differences;
  }

  /** The items of the first that the second lacks. */
  public static <T> List<T> without(Collection<T> items, Collection<?> others) {
    return items.stream().filter(item -> !others.contains(item)).distinct().toList();
  }

  static List<Difference> betweenMaps(String field, Map<?, ?> before, Map<?, ?> after) {
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .distinct()
        .filter(key -> !Objects.equals(before.get(key), after.get(key)))
        .map(
            key ->
                new Difference(field, key.toString(), text(before.get(key)), text(after.get(key))))
        .sorted(Comparator.comparing(Difference::entry))
        .toList();
  }

  private static List<Difference> ofField(
      String field, @Nullable Object before, @Nullable Object after) {
    if (after instanceof Map<?, ?> map) {
      return betweenMaps(field, before instanceof Map<?, ?> old ? old : Map.of(), map);
    }
    if (after instanceof Collection<?> items) {
      Collection<?> old = before instanceof Collection<?> it ? it : List.of();
      return Stream.concat(
              without(old, items).stream().map(it -> new Difference(field, "", text(it), null)),
              without(items, old).stream().map(it -> new Difference(field, "", null, text(it))))
          .toList();
    }
    boolean unset = before == null && List.of("", "0", "false").contains(String.valueOf(after));
    return unset || Objects.equals(before, after)
        ? List.of()
        : List.of(new Difference(field, "", text(before), text(after)));
  }

  private static @Nullable String text(@Nullable Object value) {
    return value == null ? null : value.toString();
  }

  private static @Nullable Object valueOf(RecordComponent component, Record state) {
    try {
      return component.getAccessor().invoke(state);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("a state must be a public record", e);
    }
  }
}
