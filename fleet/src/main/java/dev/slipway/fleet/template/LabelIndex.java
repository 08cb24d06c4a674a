package dev.slipway.fleet.template;

import dev.slipway.fleet.api.common.LabelSelector;
import dev.slipway.fleet.api.common.Requirement;
import dev.slipway.fleet.api.policy.ResourceSelector;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the templates of one kind that a selector chooses, by a look at the fewest that it can. */
final class LabelIndex {
  private final Map<Key, KubeObject> templates = new HashMap<>();
  private final Map<String, Set<Key>> byNamespace = new HashMap<>();
  private final Map<String, Map<String, Set<Key>>> byLabel = new HashMap<>();

  /**
   * Hears of a change.
   *
   * @param after null if the template has gone
   */
  synchronized void update(Key key, @Nullable KubeObject after) {
    KubeObject before = after == null ? templates.remove(key) : templates.put(key, after);
    if (before != null
        && after != null
        && before.metadata().path("labels").equals(after.metadata().path("labels"))) {
      return;
    }
    if (before != null) {
      unfile(byNamespace, key.namespace(), key);
      before
          .labels()
          .forEach(
              (label, value) ->
                  byLabel.computeIfPresent(
                      label, (_, byValue) -> unfile(byValue, value, key) ? null : byValue));
    }
    if (after != null) {
      file(byNamespace, key.namespace(), key);
      after
          .labels()
          .forEach(
              (label, value) ->
                  file(byLabel.computeIfAbsent(label, _ -> new HashMap<>()), value, key));
    }
  }

  /**
   * In no order.
   *
   * @param reach the policy's namespace; "" for a cluster-wide one
   */
  synchronized List<Key> chosenBy(ResourceSelector selector, String reach) {
    return narrowed(selector, reach.isEmpty() ? selector.namespace() : reach)
        .filter(key -> reach.isEmpty() || reach.equals(key.namespace()))
        .filter(
            key -> {
              KubeObject template = templates.get(key);
              return template != null && selector.match(template) != ResourceSelector.Match.NONE;
            })
        .toList();
  }

  private Stream<Key> narrowed(ResourceSelector selector, String namespace) {
    Collection<String> namespaces = namespace.isEmpty() ? byNamespace.keySet() : List.of(namespace);
    if (!selector.name().isEmpty()) {
      return namespaces.stream().map(each -> new Key(each, selector.name()));
    }
    Set<Key> inReach =
        namespace.isEmpty() ? templates.keySet() : byNamespace.getOrDefault(namespace, Set.of());
    return Stream.concat(
            Stream.<Collection<Set<Key>>>of(List.of(inReach)),
            Optional.ofNullable(selector.labelSelector()).stream().flatMap(this::demands))
        .min(Comparator.comparingInt(sets -> sets.stream().mapToInt(Set::size).sum()))
        .orElseThrow()
        .stream()
        .flatMap(Set::stream);
  }

  /** For each label that the selector demands, the templates that have it, by value. */
  private Stream<Collection<Set<Key>>> demands(LabelSelector selector) {
    return Stream.concat(
        selector.matchLabels().entrySet().stream()
            .map(label -> having(label.getKey(), List.of(label.getValue()))),
        selector.matchExpressions().stream().flatMap(each -> demand(each).stream()));
  }

  private Optional<Collection<Set<Key>>> demand(Requirement requirement) {
    return switch (requirement.operator()) {
      case "In" -> Optional.of(having(requirement.key(), requirement.values()));
      case "Exists" -> Optional.of(byLabel.getOrDefault(requirement.key(), Map.of()).values());
      default -> Optional.empty();
    };
  }

  private Collection<Set<Key>> having(String label, List<String> values) {
    Map<String, Set<Key>> byValue = byLabel.getOrDefault(label, Map.of());
    return values.stream().distinct().map(value -> byValue.getOrDefault(value, Set.of())).toList();
  }

  private static void file(Map<String, Set<Key>> files, String term, Key key) {
    files.computeIfAbsent(term, _ -> new HashSet<>(2)).add(key);
  }

  /** Says whether that has left no file at all. */
  private static boolean unfile(Map<String, Set<Key>> files, String term, Key key) {
    files.computeIfPresent(term, (_, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
    return files.isEmpty();
  }
}
