package dev.slipway.doctor.rules.storage;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.fit.Fit;
import dev.slipway.doctor.fit.Judgement;
import dev.slipway.doctor.fit.NodeTerms;
import dev.slipway.doctor.fit.Obstacle;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Quantity;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares a claim with the volumes that were made by hand. */
final class StaticVolumes {
  private record ByClass(Map<String, List<KubeObject>> volumes) {}

  private StaticVolumes() {}

  static List<KubeObject> of(Cluster cluster, String className) {
    return cluster
        .derived(
            ByClass.class,
            it ->
                new ByClass(
                    it.all(Kinds.VOLUME).stream().collect(Collectors.groupingBy(Claim::classOf))))
        .volumes()
        .getOrDefault(className, List.of());
  }

  /** For a claim that names its volume. */
  static Optional<Cause> named(Cluster cluster, Claim claim) {
    Ref ref = Ref.of(Kinds.VOLUME, claim.volumeName());
    if (cluster.lacks(ref)) {
      List<String> free =
          cluster.all(Kinds.VOLUME).stream()
              .filter(it -> !it.spec().has("claimRef"))
              .map(KubeObject::name)
              .toList();
      return Optional.of(
          Cause.of(
              "volume-missing",
              claim.ref(),
              "%s has volumeName %s, but that PersistentVolume does not exist, and no other will do."
                  .formatted(claim.ref(), ref.name()),
              "Create the volume, or create the claim again %s."
                  .formatted(
                      Spelling.nearest(ref.name(), free)
                          .map(it -> "with volumeName " + it)
                          .orElse("without volumeName"))));
    }
    return cluster
        .get(ref)
        .filter(volume -> !claim.mismatches(volume).isEmpty())
        .map(
            volume ->
                mismatch(
                    claim,
                    volume,
                    "%s can bind only to its volumeName, but".formatted(claim.ref())));
  }

  /** Empty if a volume suits, so that binding is a matter of time. */
  static Optional<Cause> unmatched(
      Cluster cluster, Claim claim, Optional<Pod> consumer, String whyByHand) {
    if (!cluster.knows(Kinds.VOLUME, "")) {
      return Optional.empty();
    }
    List<KubeObject> volumes = of(cluster, claim.className());
    List<KubeObject> suitable =
        volumes.stream().filter(it -> claim.mismatches(it).isEmpty()).toList();
    if (!suitable.isEmpty()) {
      return consumer.flatMap(pod -> outOfReach(cluster, claim, pod, suitable));
    }
    String opening =
        "%s needs a PersistentVolume made by hand, since %s, but".formatted(claim.ref(), whyByHand);
    Stream<KubeObject> candidates =
        volumes.isEmpty()
            ? cluster.all(Kinds.VOLUME).stream()
                .filter(
                    it ->
                        !it.spec().has("claimRef")
                            && claim.mismatches(it).size() == 1
                            && (Claim.classOf(it).isEmpty()
                                || claim.className().isEmpty()
                                || Spelling.nearest(claim.className(), List.of(Claim.classOf(it)))
                                    .isPresent()))
            : volumes.stream();
    return Optional.of(
        candidates
            .min(
                Comparator.comparing(
                        (KubeObject it) -> Json.text(it.status().path("phase")).equals("Bound"))
                    .thenComparingInt(it -> claim.mismatches(it).size()))
            .map(nearest -> mismatch(claim, nearest, opening + " none matches:"))
            .orElseGet(
                () ->
                    Cause.of(
                        "no-matching-volume",
                        claim.ref(),
                        opening + " no volume of that class exists.",
                        "Create a PersistentVolume of at least %s with storageClassName \"%s\", or use a class that has a provisioner."
                            .formatted(Quantity.format(claim.size()), claim.className()))));
  }

  private static Cause mismatch(Claim claim, KubeObject volume, String opening) {
    return Cause.of(
        "no-matching-volume",
        claim.ref(),
        "%s %s %s."
            .formatted(opening, Ref.of(volume), String.join(", and ", claim.mismatches(volume))),
        Json.text(volume.status().path("phase")).equals("Released")
            ? "If this claim may have the old data, clear the claimRef: `kubectl patch %s -p '{\"spec\":{\"claimRef\":null}}'`."
                .formatted(Ref.of(volume).arguments())
            : "Create a PersistentVolume that matches, or create the claim again so that it matches a free one.");
  }

  private static Optional<Cause> outOfReach(
      Cluster cluster, Claim claim, Pod pod, List<KubeObject> suitable) {
    Judgement judgement =
        cluster
            .derived(Fit.class, it -> new Fit(it.all(Kinds.NODE), it.all(Kinds.POD), it::get))
            .judge(pod.object());
    List<KubeObject> usable =
        judgement.fitting().stream()
            .flatMap(name -> cluster.get(Ref.of(Kinds.NODE, name)).stream())
            .toList();
    if (usable.isEmpty()
        || suitable.stream()
            .map(NodeTerms::ofVolume)
            .anyMatch(where -> usable.stream().anyMatch(node -> where.unmetBy(node).isEmpty()))) {
      return Optional.empty();
    }
    KubeObject volume = suitable.getFirst();
    NodeTerms where = NodeTerms.ofVolume(volume);
    Map<String, Obstacle> there = judgement.deepest();
    there
        .keySet()
        .retainAll(
            cluster.all(Kinds.NODE).stream()
                .filter(node -> where.unmetBy(node).isEmpty())
                .map(KubeObject::name)
                .collect(Collectors.toSet()));
    return Optional.of(
        Cause.of(
            "volume-node-conflict",
            claim.ref(),
            "%s would suit %s, but its node affinity is %s, and %s can run only on %s: %s."
                .formatted(
                    Ref.of(volume),
                    claim.ref(),
                    where,
                    cluster.topOwner(pod.object()),
                    Prose.list(judgement.fitting()),
                    there.isEmpty()
                        ? "no node that exists matches the volume"
                        : String.join("; ", Judgement.clauses(there))),
            "Let the pod run where the volume is, or create a volume whose nodeAffinity names %s."
                .formatted(judgement.fitting().getFirst())));
  }
}
