package dev.slipway.components.engine;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Severity;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.fit.Rehearsal;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what would make a component fail, before anything changes. Pure. */
final class Preflight {
  private final Facts facts;
  private final Choices choices;
  private final Map<String, List<Finding>> findings = new TreeMap<>();

  private Preflight(Facts facts, Choices choices) {
    this.facts = facts;
    this.choices = choices;
  }

  /**
   * By component. What already runs as asked is not judged again: its health speaks for it.
   *
   * @param surroundings the cluster's nodes, pods, Services and storage, as far as known
   * @param leftAlone the components that will not be touched
   */
  static Map<String, List<Finding>> of(
      Facts facts, Cluster surroundings, Choices choices, Set<String> leftAlone) {
    Preflight preflight = new Preflight(facts, choices);
    facts
        .troubles()
        .forEach(
            (component, troubles) -> {
              if (!leftAlone.contains(component)) {
                troubles.forEach(finding -> preflight.add(component, finding));
              }
            });
    List<Draft> drafts =
        facts.drafts().stream()
            .filter(draft -> !leftAlone.contains(draft.component().name()))
            .toList();
    List<Draft> due = drafts.stream().filter(facts::isDue).toList();
    List<KubeObject> everything =
        drafts.stream().flatMap(draft -> draft.rendered().all().stream()).toList();
    Served later = facts.served().with(everything);
    for (Draft draft : due) {
      Stream.of(
              ApiChecks.of(draft, later),
              preflight.ownership(draft, drafts),
              StorageChecks.of(draft, everything, surroundings),
              PortChecks.of(draft, surroundings))
          .flatMap(Function.identity())
          .distinct()
          .forEach(finding -> preflight.add(draft.component().name(), finding));
    }
    preflight.rehearse(due, surroundings);
    return preflight.findings;
  }

  private void add(String component, Finding finding) {
    Finding placed =
        facts.stack().components().stream()
            .filter(it -> it.name().equals(component) && finding.position() == null)
            .flatMap(it -> Stream.ofNullable(it.position()))
            .findFirst()
            .map(finding::at)
            .orElse(finding);
    findings
        .computeIfAbsent(component, _ -> new ArrayList<>())
        .add(placed.unless(choices.accepted()));
  }

  private Stream<Finding> ownership(Draft draft, List<Draft> drafts) {
    String component = draft.component().name();
    Set<Ref> own =
        draft.rendered().objects().stream()
            .map(Ref::of)
            .filter(ref -> !ref.is(Kinds.NAMESPACE))
            .collect(Collectors.toCollection(TreeSet::new));
    for (Draft other : drafts.subList(0, drafts.indexOf(draft))) {
      List<Ref> shared =
          other.rendered().objects().stream().map(Ref::of).filter(own::contains).toList();
      if (other.release().equals(draft.release()) || !shared.isEmpty()) {
        return Stream.of(
            Finding.error(
                "components-overlap",
                component,
                "Both %s and %s install %s."
                    .formatted(
                        other.component().name(),
                        component,
                        shared.isEmpty() ? "the release " + draft : Prose.list(shared)),
                "Leave it to one of them."));
      }
    }
    List<String> taken =
        facts.installed(draft).filter(release -> !release.stack().equals(draft.stack())).isPresent()
            ? List.of("the Helm release " + draft)
            : own.stream()
                .flatMap(ref -> Stream.ofNullable(facts.live().get(ref)))
                .filter(object -> !Marks.releaseOf(object).equals(Optional.of(draft.release())))
                .filter(object -> !Marks.isKeptFor(draft, object))
                .map(object -> Ref.of(object).toString())
                .toList();
    return taken.isEmpty() || choices.takeOver().contains(component)
        ? Stream.empty()
        : Stream.of(
            Finding.error(
                "installed-otherwise",
                component,
                "%s would replace %s, which it did not install."
                    .formatted(component, Prose.list(taken)),
                "Switch it off, remove the other installation, or hand that over with --take-over "
                    + component
                    + "."));
  }

  /** All at once, since they compete for the same nodes. The pods that they replace make room. */
  private void rehearse(List<Draft> due, Cluster cluster) {
    Map<Ref, String> components = new HashMap<>();
    List<KubeObject> manifests = new ArrayList<>();
    for (Draft draft : due) {
      manifests.addAll(draft.rendered().objects());
      draft
          .rendered()
          .objects()
          .forEach(object -> components.put(Ref.of(object), draft.component().name()));
    }
    if (manifests.isEmpty() || !cluster.knows(Kinds.NODE, "")) {
      return;
    }
    List<KubeObject> staying =
        cluster.pods().all().stream()
            .filter(pod -> !pod.finished())
            .map(Pod::object)
            .filter(pod -> !components.containsKey(cluster.topOwner(pod)))
            .toList();
    for (Finding finding : Rehearsal.of(cluster.all(Kinds.NODE), staying, manifests)) {
      components.entrySet().stream()
          .filter(entry -> entry.getKey().toString().equals(finding.subject()))
          .forEach(
              entry ->
                  add(
                      entry.getValue(),
                      choices.nodesMayChange()
                          ? finding.withSeverity(Severity.WARNING)
                          : finding.asJudgement()));
    }
  }
}
