package dev.slipway.fleet.policy;

import dev.slipway.fleet.api.common.LabelSelector;
import dev.slipway.fleet.api.common.Requirement;
import dev.slipway.fleet.api.policy.ResourceSelector;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the policies that may select a template, without a look at the others.
 *
 * <p>Each selector is filed under one thing that it demands: a name, a label with one of some
 * values, or a label with any. Of several demands it takes the one that fewest others share, so a
 * label that all have in common does not put them all in one place. A selector that demands only
 * absences is filed under its kind.
 */
public final class SelectorIndex<P> {
  private enum Demand {
    NOTHING,
    KIND,
    NAME,
    LABEL,
    LABEL_VALUE
  }

  /**
   * A kind within a namespace.
   *
   * @param namespace "" for all of them
   */
  private record Reach(String namespace, String group, String kind) {
    Term demanding(Demand demand, String key, String value) {
      return new Term(this, demand, key, value);
    }
  }

  private record Term(Reach reach, Demand demand, String key, String value) {}

  private final Function<P, List<ResourceSelector>> selectors;
  private final Map<Term, Map<Key, P>> byTerm = new HashMap<>();
  private final Map<Key, Set<Term>> termsByPolicy = new HashMap<>();

  /**
   * A policy without selectors counts as selecting all in its reach, as an override policy does.
   */
  public SelectorIndex(Function<P, List<ResourceSelector>> selectors) {
    this.selectors = selectors;
  }

  /**
   * Replaces what is filed under a policy's key.
   *
   * @param policy null if it has gone
   */
  public synchronized void update(Key key, @Nullable P policy) {
    for (Term term : termsByPolicy.getOrDefault(key, Set.of())) {
      byTerm.computeIfPresent(
          term,
          (_, filed) -> {
            filed.remove(key);
            return filed.isEmpty() ? null : filed;
          });
    }
    termsByPolicy.remove(key);
    if (policy != null) {
      Set<Term> terms = termsOf(key, selectors.apply(policy));
      terms.forEach(term -> byTerm.computeIfAbsent(term, _ -> new HashMap<>(2)).put(key, policy));
      termsByPolicy.put(key, terms);
    }
  }

  /** All that select the template, and perhaps some that do not, in the order of their keys. */
  public synchronized List<P> mayChoose(KubeObject template) {
    if (byTerm.isEmpty()) {
      return List.of();
    }
    SortedMap<Key, P> found = new TreeMap<>();
    Consumer<Term> look = term -> found.putAll(byTerm.getOrDefault(term, Map.of()));
    Kind kind = template.kind();
    Map<String, String> labels = template.labels();
    for (String namespace : List.of("", template.namespace())) {
      Reach reach = new Reach(namespace, kind.group(), kind.name());
      look.accept(everythingIn(namespace));
      look.accept(reach.demanding(Demand.KIND, "", ""));
      look.accept(reach.demanding(Demand.NAME, "", template.name()));
      labels.forEach(
          (key, value) -> {
            look.accept(reach.demanding(Demand.LABEL, key, ""));
            look.accept(reach.demanding(Demand.LABEL_VALUE, key, value));
          });
    }
    return List.copyOf(found.values());
  }

  private Set<Term> termsOf(Key policy, List<ResourceSelector> own) {
    if (own.isEmpty()) {
      return Set.of(everythingIn(policy.namespace()));
    }
    return own.stream()
        .flatMap(selector -> termsOf(policy, selector).stream())
        .collect(Collectors.toUnmodifiableSet());
  }

  /** Whatever the selector matches has at least one of these. */
  private List<Term> termsOf(Key policy, ResourceSelector selector) {
    String namespace = policy.namespace().isEmpty() ? selector.namespace() : policy.namespace();
    Reach reach = new Reach(namespace, selector.selectedKind().group(), selector.kind());
    if (!selector.name().isEmpty()) {
      return List.of(reach.demanding(Demand.NAME, "", selector.name()));
    }
    return Optional.ofNullable(selector.labelSelector()).stream()
        .flatMap(labels -> demandsOf(labels, reach))
        .min(Comparator.comparingInt(this::mostSharing))
        .orElse(List.of(reach.demanding(Demand.KIND, "", "")));
  }

  private static Stream<List<Term>> demandsOf(LabelSelector labels, Reach reach) {
    return Stream.concat(
        labels.matchLabels().entrySet().stream()
            .map(
                label ->
                    List.of(reach.demanding(Demand.LABEL_VALUE, label.getKey(), label.getValue()))),
        labels.matchExpressions().stream().flatMap(each -> demandOf(each, reach).stream()));
  }

  private static Optional<List<Term>> demandOf(Requirement requirement, Reach reach) {
    return switch (requirement.operator()) {
      case "In" ->
          Optional.of(
              requirement.values().stream()
                  .map(value -> reach.demanding(Demand.LABEL_VALUE, requirement.key(), value))
                  .toList());
      case "Exists" -> Optional.of(List.of(reach.demanding(Demand.LABEL, requirement.key(), "")));
      default -> Optional.empty();
    };
  }

  private int mostSharing(List<Term> terms) {
    return terms.stream()
        .mapToInt(term -> byTerm.getOrDefault(term, Map.of()).size())
        .max()
        .orElse(0);
  }

  private static Term everythingIn(String namespace) {
    return new Reach(namespace, "", "").demanding(Demand.NOTHING, "", "");
  }
}
