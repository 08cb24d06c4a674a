package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.PodTemplates;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Says why no pod at all stands behind a Service. */
final class EmptyServices implements Rule {
  private static final String MISMATCH = "service-selector-mismatch";

  /** A workload or a bare pod, with the labels of its pods. */
  private record Candidate(Ref ref, JsonNode labels, List<String> values) {
    Candidate(Ref ref, JsonNode labels) {
      this(ref, labels, List.copyOf(Json.stringMap(labels).values()));
    }
  }

  private record Candidates(Map<String, List<Candidate>> byNamespace) {}

  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (KubeObject service : cluster.all(Kinds.SERVICE)) {
      if (Backends.areMissing(cluster, service)
          && Directory.of(cluster).behind(service).isEmpty()) {
        Ref ref = Ref.of(service);
        why(cluster, service)
            .ifPresent(
                cause -> {
                  notes.cause(cause.explains(ref));
                  if (cause.finding().code().equals(MISMATCH) && missesNamesake(cluster, service)) {
                    notes.cause(cause.warning().passing().always());
                  }
                });
        String users = Users.of(cluster, service);
        if (!users.isEmpty() && isOfDaemonSet(cluster, service)) {
          notes.consequence(ref, "So %s has no endpoints.%s".formatted(ref, users));
        }
      }
    }
  }

  /**
   * Whether it asks for other values of the labels that the running Deployment of its name has. A
   * label that the template lacks may be put on a leader later.
   */
  private static boolean missesNamesake(Cluster cluster, KubeObject service) {
    return cluster
        .get(Ref.of(Kinds.DEPLOYMENT, service.namespace(), service.name()))
        .map(Workload::new)
        .filter(
            it ->
                it.ready() > 0
                    && Directory.selectorOf(service).requirements().stream()
                        .allMatch(term -> it.podLabels().has(term.key())))
        .isPresent();
  }

  private static boolean isOfDaemonSet(Cluster cluster, KubeObject service) {
    return cluster.in(Kinds.DAEMON_SET, service.namespace()).stream()
        .anyMatch(it -> Directory.selectorOf(service).matches(new Workload(it).podLabels()));
  }

  private static Optional<Cause> why(Cluster cluster, KubeObject service) {
    Ref ref = Ref.of(service);
    Selector selector = Directory.selectorOf(service);
    if (selector.isEmpty()) {
      return Optional.of(
          Cause.of(
                  "service-without-endpoints",
                  ref,
                  "%s has no spec.selector, and no EndpointSlice gives it an address, so it has no endpoints.%s"
                      .formatted(ref, Users.of(cluster, service)),
                  "Give it the labels of its pods as spec.selector with `kubectl edit %s`, or create its EndpointSlice."
                      .formatted(ref.arguments()))
              .passing());
    }
    List<Workload> meant = PodTemplates.matching(cluster, service.namespace(), selector);
    if (meant.isEmpty()) {
      return cluster.knows(Kinds.DEPLOYMENT, service.namespace())
          ? Optional.of(unmatched(cluster, service, selector))
          : Optional.empty();
    }
    return meant.stream()
            .allMatch(it -> !it.isBatch() && !it.ref().is(Kinds.DAEMON_SET) && it.wanted() == 0)
        ? Optional.of(parked(cluster, service, meant.getFirst()))
        : Optional.empty();
  }

  private static Cause parked(Cluster cluster, KubeObject service, Workload workload) {
    Ref ref = workload.ref();
    return Cause.of(
        "service-scaled-to-zero",
        ref,
        "%s has no endpoints because %s is scaled to 0 replicas (spec.replicas).%s"
            .formatted(Ref.of(service), ref, Users.of(cluster, service)),
        "Run `kubectl scale %s --replicas=1`, or remove what still calls the Service."
            .formatted(ref.arguments()));
  }

  private static Cause unmatched(Cluster cluster, KubeObject service, Selector selector) {
    Ref ref = Ref.of(service);
    String fact =
        "The selector %s of %s matches no pod, so it has no endpoints".formatted(selector, ref);
    String users = Users.of(cluster, service);
    Optional<Candidate> near = nearest(cluster, service, selector);
    if (near.isPresent()) {
      return Cause.of(
          MISMATCH,
          ref,
          "%s: the pods of %s have %s.%s"
              .formatted(fact, near.get().ref(), differences(selector, near.get().labels()), users),
          "Make spec.selector match their labels: `kubectl set selector %s %s`."
              .formatted(ref.arguments(), Prose.shell(mended(selector, near.get().labels()))));
    }
    Optional<Workload> elsewhere =
        users.isEmpty()
            ? Optional.empty()
            : cluster.workloads().stream()
                .filter(it -> selector.matches(it.podLabels()))
                .findFirst();
    return Cause.of(
            "service-selects-nothing",
            ref,
            fact
                + elsewhere
                    .map(
                        it ->
                            ". %s has these labels, but a Service selects only in its own namespace."
                                .formatted(it.ref()))
                    .orElse(", and no workload in its namespace makes such pods.")
                + users,
            "Deploy the workload in namespace %s, correct spec.selector with `kubectl edit %s`, or remove what still calls the Service."
                .formatted(service.namespace(), ref.arguments()))
        .passing();
  }

  private static Optional<Candidate> nearest(
      Cluster cluster, KubeObject service, Selector selector) {
    return cluster
        .derived(Candidates.class, _ -> new Candidates(new HashMap<>()))
        .byNamespace()
        .computeIfAbsent(service.namespace(), namespace -> candidates(cluster, namespace))
        .stream()
        .map(it -> Map.entry(it, likeness(service, selector, it)))
        .filter(it -> it.getValue() > 0)
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }

  private static List<Candidate> candidates(Cluster cluster, String namespace) {
    return Stream.concat(
            Directory.of(cluster).workloadsIn(namespace).stream()
                .filter(it -> !it.isBatch())
                .map(it -> new Candidate(it.ref(), it.podLabels())),
            cluster.pods().in(namespace).stream()
                .filter(pod -> !pod.finished() && !pod.object().metadata().has("ownerReferences"))
                .map(pod -> new Candidate(pod.ref(), pod.object().metadata().path("labels"))))
        .filter(it -> !it.labels().isEmpty())
        .toList();
  }

  /** A label that a whole release shares says little, so only a name that is alike counts. */
  private static int likeness(KubeObject service, Selector selector, Candidate candidate) {
    List<String> values = candidate.values();
    int score = candidate.ref().name().equals(service.name()) ? 4 : 0;
    for (Selector.Requirement term : selector.requirements()) {
      String wanted = term.values().getFirst();
      if (values.contains(wanted)) {
        score += 2;
      } else if (Spelling.nearest(wanted, values).isPresent()
          || wanted.startsWith(candidate.ref().name())) {
        score++;
      }
    }
    return score >= selector.requirements().size() ? score : 0;
  }

  private static String differences(Selector selector, JsonNode labels) {
    return Prose.list(
        selector.requirements().stream()
            .filter(term -> !term.holdsFor(labels))
            .map(
                term ->
                    labels.has(term.key())
                        ? "the label %s=%s instead of %s"
                            .formatted(term.key(), Json.text(labels.path(term.key())), term)
                        : "no label %s (only %s)".formatted(term.key(), Selector.ofLabels(labels)))
            .toList());
  }

  private static String mended(Selector selector, JsonNode labels) {
    boolean sameKeys = selector.requirements().stream().allMatch(term -> labels.has(term.key()));
    return Json.stringMap(labels).entrySet().stream()
        .filter(
            it ->
                !sameKeys
                    || selector.requirements().stream()
                        .anyMatch(term -> term.key().equals(it.getKey())))
        .map(it -> it.getKey() + "=" + it.getValue())
        .collect(Collectors.joining(","));
  }
}
