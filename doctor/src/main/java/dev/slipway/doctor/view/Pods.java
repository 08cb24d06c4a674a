package dev.slipway.doctor.view;

import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A cluster's pods, by node, by workload and by label. */
public final class Pods {
  private record Label(String namespace, String key, String value) {}

  private final List<Pod> all;
  private final List<Pod> ailing;
  private final Map<String, List<Pod>> byNode = new HashMap<>();
  private final Map<String, List<Pod>> byNamespace = new HashMap<>();
  private final Map<Ref, List<Pod>> byWorkload = new HashMap<>();
  private final Map<Label, List<Pod>> byLabel = new HashMap<>();

  Pods(
      List<KubeObject> objects,
      Instant now,
      Function<KubeObject, Ref> topOwner,
      Predicate<Pod> doomed) {
    all = objects.stream().map(Pod::new).toList();
    for (Pod pod : all) {
      add(byNode, pod.node(), pod);
      add(byNamespace, pod.namespace(), pod);
      add(byWorkload, topOwner.apply(pod.object()), pod);
      pod.object()
          .labels()
          .forEach((key, value) -> add(byLabel, new Label(pod.namespace(), key, value), pod));
    }
    ailing = all.stream().filter(pod -> ails(pod, now, doomed)).toList();
  }

  private static <K> void add(Map<K, List<Pod>> index, K key, Pod pod) {
    index.computeIfAbsent(key, _ -> new ArrayList<>()).add(pod);
  }

  private static boolean ails(Pod pod, Instant now, Predicate<Pod> doomed) {
    return !pod.phase().equals("Succeeded")
        && !pod.object().terminating()
        && (!pod.ready()
            || pod.containers().stream().anyMatch(it -> it.crash(now).isPresent())
            || doomed.test(pod));
  }

  public List<Pod> all() {
    return all;
  }

  /**
   * Those that are not ready, have failed, keep crashing or are about to be killed. Among them are
   * leftovers that no longer matter, such as the first attempt of a Job that went on to succeed.
   */
  public List<Pod> ailing() {
    return ailing;
  }

  public List<Pod> on(String node) {
    return view(byNode.get(node));
  }

  public List<Pod> in(String namespace) {
    return view(byNamespace.get(namespace));
  }

  /** Those whose {@link Cluster#topOwner} this is. */
  public List<Pod> of(Ref workload) {
    return view(byWorkload.get(workload));
  }

  public List<Pod> matching(String namespace, Selector selector) {
    return selector.requirements().stream()
        .filter(term -> term.operator().equals("In") && term.values().size() == 1)
        .map(term -> view(byLabel.get(new Label(namespace, term.key(), term.values().getFirst()))))
        .min(Comparator.comparingInt(List::size))
        .orElseGet(() -> in(namespace))
        .stream()
        .filter(pod -> selector.matches(pod.object()))
        .toList();
  }

  /** Those that a Service selects and that may yet serve. None if it has no selector. */
  public List<Pod> behind(KubeObject service) {
    Selector selector = Selector.ofLabels(service.spec().path("selector"));
    return selector.isEmpty()
        ? List.of()
        : matching(service.namespace(), selector).stream()
            .filter(pod -> !pod.finished() && !pod.object().terminating())
            .toList();
  }

  private static List<Pod> view(@Nullable List<Pod> pods) {
    return pods == null ? List.of() : Collections.unmodifiableList(pods);
  }
}
