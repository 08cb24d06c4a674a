package dev.slipway.doctor.rules.storage;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.fit.Claims;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.object.KubeObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Says why a claim is Pending or Lost. */
final class UnboundClaims implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    Map<Ref, Pod> consumers = new HashMap<>();
    cluster
        .pods()
        .on("")
        .forEach(
            pod -> Claims.of(pod.object()).forEach(claim -> consumers.putIfAbsent(claim, pod)));
    for (KubeObject object : cluster.all(Kinds.CLAIM)) {
      Claim claim = new Claim(object);
      if (claim.phase().equals("Lost")) {
        notes.symptom(Symptom.acute(claim.ref(), "has lost its volume"));
        notes.cause(lost(claim).explains(claim.ref()));
      } else if (claim.phase().equals("Pending") && !object.terminating()) {
        pending(cluster, claim, Optional.ofNullable(consumers.get(claim.ref())), notes);
      }
    }
  }

  private static void pending(Cluster cluster, Claim claim, Optional<Pod> consumer, Notes notes) {
    Optional<KubeObject> storageClass = cluster.get(Ref.of(Kinds.STORAGE_CLASS, claim.className()));
    boolean awaitsPod =
        claim.volumeName().isEmpty()
            && claim.object().annotation("volume.kubernetes.io/selected-node").isEmpty()
            && storageClass
                .map(
                    it ->
                        Json.text(it.json().path("volumeBindingMode"))
                            .equals("WaitForFirstConsumer"))
                .orElseGet(() -> !cluster.knows(Kinds.STORAGE_CLASS, ""));
    notes.symptom(
        awaitsPod
            ? Symptom.quiet(claim.ref(), "is not bound")
            : Symptom.waiting(
                    claim.ref(), cluster.since(Times.created(claim.object())), "is not bound")
                .withEvidence(
                    cluster.events(claim.ref()).stream().limit(1).map(Object::toString).toList()));
    Optional<Cause> cause;
    if (!claim.volumeName().isEmpty()) {
      cause = StaticVolumes.named(cluster, claim);
    } else if (storageClass.isEmpty()) {
      cause = classless(cluster, claim);
    } else if (Json.text(storageClass.get().json().path("provisioner"))
        .equals("kubernetes.io/no-provisioner")) {
      cause =
          StaticVolumes.unmatched(
              cluster,
              claim,
              consumer,
              "StorageClass %s has no provisioner".formatted(claim.className()));
    } else {
      cause =
          awaitsPod
              ? Optional.empty()
              : Provisioning.examine(cluster, claim, storageClass.get(), notes);
    }
    cause.ifPresent(it -> notes.cause(it.explains(claim.ref())));
  }

  private static Optional<Cause> classless(Cluster cluster, Claim claim) {
    if (!cluster.knows(Kinds.STORAGE_CLASS, "")) {
      return Optional.empty();
    }
    String name = claim.className();
    boolean unset = name.isEmpty() && !claim.object().spec().has("storageClassName");
    // A name without a class is a usual way to pair volumes made by hand with their claims.
    if ((name.isEmpty() && !unset)
        || StaticVolumes.of(cluster, name).stream()
            .anyMatch(it -> !name.isEmpty() || !it.spec().has("claimRef"))) {
      return StaticVolumes.unmatched(
          cluster,
          claim,
          Optional.empty(),
          unset
              ? "it sets no storageClassName and there is no default StorageClass"
              : "no StorageClass provisions for its storageClassName \"%s\"".formatted(name));
    }
    List<KubeObject> all = cluster.all(Kinds.STORAGE_CLASS);
    List<String> classes = all.stream().map(KubeObject::name).toList();
    String existing =
        classes.isEmpty()
            ? "The cluster has no StorageClass at all."
            : "The classes are %s.".formatted(Prose.list(classes));
    if (unset) {
      return all.stream()
              .anyMatch(
                  it -> it.annotation("storageclass.kubernetes.io/is-default-class").equals("true"))
          ? Optional.empty()
          : Optional.of(
              Cause.of(
                  "no-default-class",
                  claim.ref(),
                  "%s sets no storageClassName and the cluster has no default StorageClass, so nothing provisions a volume for it. %s"
                      .formatted(claim.ref(), existing),
                  (classes.isEmpty()
                          ? "Install a provisioner, and mark its class"
                          : "Set storageClassName, or mark a class")
                      + " as the default: `kubectl annotate storageclass NAME storageclass.kubernetes.io/is-default-class=true`."));
    }
    List<String> known =
        Stream.concat(classes.stream(), cluster.all(Kinds.VOLUME).stream().map(Claim::classOf))
            .distinct()
            .toList();
    return Optional.of(
        Cause.of(
            "storage-class-missing",
            Ref.of(Kinds.STORAGE_CLASS, name),
            "%s has storageClassName %s, but that StorageClass does not exist, so the claim never binds. %s"
                .formatted(claim.ref(), name, existing),
            "Create that class, or delete the claim and create it with %s: the field cannot be changed."
                .formatted(
                    Spelling.nearest(name, known)
                        .map(it -> "storageClassName " + it)
                        .orElse("a class that exists"))));
  }

  private static Cause lost(Claim claim) {
    return Cause.of(
        "claim-lost",
        claim.ref(),
        "%s is Lost: its PersistentVolume %s was deleted or now belongs to another claim."
            .formatted(claim.ref(), claim.volumeName()),
        "If the disk still exists, create PersistentVolume %s for it again. Otherwise create the claim anew and restore a backup."
            .formatted(claim.volumeName()));
  }
}
