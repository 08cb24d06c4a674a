package dev.slipway.doctor.rules.lifecycle;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Follows a deletion that does not end to what it waits for, where Kubernetes itself waits. */
final class Deletions implements Rule {
  /** A grace period with less than this to go is ordinary. */
  private static final Duration LONG_GRACE = Duration.ofMinutes(10);

  /** Operators ask for up to half an hour for a database, and then use seconds of it. */
  private static final Duration ENDLESS_GRACE = Duration.ofMinutes(45);

  @Override
  public void examine(Cluster cluster, Notes notes) {
    Map<String, List<Ref>> leaving = new HashMap<>();
    for (KubeObject object : cluster.everything()) {
      if (object.terminating()) {
        Ref ref = Ref.of(object);
        leaving.computeIfAbsent(object.namespace(), _ -> new ArrayList<>()).add(ref);
        cluster
            .owner(object)
            .filter(owner -> waitsForChildren(cluster, owner))
            .ifPresent(owner -> notes.link(owner, ref));
        if (ref.is(Kinds.POD)) {
          longGrace(cluster, notes, new Pod(object));
        }
      }
    }
    for (Deleted deleted : Deleted.all(cluster)) {
      Ref ref = deleted.ref();
      KubeObject object = deleted.object();
      switch (ref.kind()) {
        case "Namespace" ->
            namespace(cluster, notes, deleted, leaving.getOrDefault(ref.name(), List.of()));
        case "PersistentVolumeClaim" -> claim(cluster, notes, deleted);
        case "PersistentVolume" -> volume(cluster, notes, deleted);
        case "Pod" -> notes.link(ref, Ref.of(Kinds.NODE, new Pod(object).node()));
        case "CustomResourceDefinition" ->
            leaving.values().stream()
                .flatMap(List::stream)
                .filter(it -> it.kind().equals(CustomResources.kindOf(object)))
                .forEach(it -> notes.link(ref, it));
        default -> {}
      }
      notes.symptom(symptom(cluster, deleted));
    }
  }

  private static Symptom symptom(Cluster cluster, Deleted deleted) {
    List<String> finalizers = deleted.object().finalizers();
    return Symptom.waiting(
            deleted.ref(),
            deleted.overdue(),
            "is still Terminating"
                + (finalizers.isEmpty() ? "" : ", held by the finalizer " + Prose.list(finalizers)))
        .withEvidence(
            Stream.concat(
                    complaints(deleted.object()).map(Condition::message),
                    cluster.events(deleted.ref()).stream()
                        .filter(it -> it.warning())
                        .limit(2)
                        .map(Object::toString))
                .toList());
  }

  private static Stream<Condition> complaints(KubeObject namespace) {
    return Stream.of(
            "DeletionDiscoveryFailure",
            "DeletionContentFailure",
            "ContentRemaining",
            "FinalizersRemaining")
        .flatMap(type -> Condition.find(namespace, "Namespace" + type).stream())
        .filter(Condition::holds);
  }

  /** Whether it can neither go nor make a replacement while a child is still there. */
  private static boolean waitsForChildren(Cluster cluster, Ref owner) {
    return owner.is(Kinds.STATEFUL_SET)
        || owner.is(Kinds.DAEMON_SET)
        || cluster
            .get(owner)
            .filter(
                it ->
                    it.terminating()
                        || cluster
                            .get(cluster.topOwner(it))
                            .filter(
                                top ->
                                    Json.text(top.spec().at("/strategy/type")).equals("Recreate"))
                            .isPresent())
            .isPresent();
  }

  private static void longGrace(Cluster cluster, Notes notes, Pod pod) {
    Duration left = Deleted.overdue(cluster, pod.object()).negated();
    long grace = Json.number(pod.object().metadata().path("deletionGracePeriodSeconds"));
    Duration spent = Duration.ofSeconds(grace).minus(left);
    if (left.compareTo(LONG_GRACE) < 0 || spent.compareTo(Deleted.REACTION) < 0) {
      return;
    }
    String holder =
        pod.containers().stream()
            .filter(it -> it.running() && it.spec().path("lifecycle").has("preStop"))
            .findFirst()
            .map(
                it ->
                    "the preStop hook of its %s has not returned, or the process ignores SIGTERM"
                        .formatted(it))
            .orElse("its process has not ended on SIGTERM");
    Ref workload = cluster.topOwner(pod.object());
    Cause cause =
        Cause.of(
                "grace-period-long",
                workload,
                "%s has been Terminating for %s: %s. With terminationGracePeriodSeconds %s it is not killed for another %s."
                    .formatted(pod.ref(), Prose.span(spent), holder, grace, Prose.span(left)),
                "If it has no work to finish, run `kubectl delete %s --grace-period=0 --force`; its process may then outlive it on the node. Make the shutdown end, or shorten the grace period of %s."
                    .formatted(pod.ref().arguments(), workload))
            .explains(pod.ref())
            .passing();
    notes.cause(cause.info().always());
    // Its StatefulSet shows nothing, since a pod can stay ready while it terminates.
    if (workload.is(Kinds.STATEFUL_SET)
        && cluster
            .get(workload)
            .filter(it -> cluster.pods().of(workload).size() <= new Workload(it).wanted())
            .isPresent()) {
      notes.symptom(Symptom.waiting(pod.ref(), spent, "must be gone before it can be replaced"));
    }
    if (left.compareTo(ENDLESS_GRACE) > 0 || spent.compareTo(Symptom.PATIENCE) > 0) {
      notes.cause(cause.warning());
    }
  }

  private static void namespace(
      Cluster cluster, Notes notes, Deleted namespace, List<Ref> remaining) {
    Ref ref = namespace.ref();
    remaining.forEach(it -> notes.link(ref, it));
    for (Condition complaint : complaints(namespace.object()).toList()) {
      Stream.concat(
              cluster.all(Kinds.API_SERVICE).stream()
                  .filter(
                      api ->
                          complaint.type().contains("Discovery")
                              && api.spec().path("service").isObject()
                              && complaint.message().contains(Json.text(api.spec().path("group")))),
              Stream.of(Kinds.VALIDATING_WEBHOOKS, Kinds.MUTATING_WEBHOOKS)
                  .flatMap(kind -> cluster.all(kind).stream())
                  .filter(
                      it ->
                          Json.items(it.json().path("webhooks"))
                              .anyMatch(
                                  hook ->
                                      complaint
                                          .message()
                                          .contains('"' + Json.text(hook.path("name")) + '"'))))
          .forEach(it -> notes.link(ref, Ref.of(it)));
      if (complaint.type().endsWith("FinalizersRemaining") && remaining.isEmpty()) {
        notes.cause(
            Cause.of(
                    "namespace-not-empty",
                    ref,
                    "%s, since objects in it wait for a finalizer: %s."
                        .formatted(namespace.stuck(), Prose.quote(complaint.message())),
                    "`kubectl describe %s` names their kinds. Start the controller that removes the finalizer, or remove it from those objects."
                        .formatted(ref.arguments()))
                .withEvidence(complaints(namespace.object()).map(Condition::message).toList())
                .explains(ref)
                .warning()
                .passing()
                .lastResort());
      }
    }
    List<String> foreign = Json.strings(namespace.object().spec().path("finalizers"));
    if (!foreign.isEmpty() && !foreign.contains("kubernetes")) {
      notes.cause(
          Cause.of(
                  "finalizer-abandoned",
                  ref,
                  "%s: it is empty, but nothing has removed the finalizer %s from spec.finalizers."
                      .formatted(namespace.stuck(), Prose.list(foreign)),
                  "Start the controller that owns it, or send the namespace without it to `kubectl replace --raw /api/v1/namespaces/%s/finalize -f -`."
                      .formatted(ref.name()))
              .explains(ref));
    }
  }

  private static void claim(Cluster cluster, Notes notes, Deleted claim) {
    Ref ref = claim.ref();
    List<Pod> users =
        cluster.pods().in(ref.namespace()).stream()
            .filter(
                pod ->
                    Json.items(pod.spec().path("volumes"))
                        .anyMatch(
                            it ->
                                Json.text(it.at("/persistentVolumeClaim/claimName"))
                                    .equals(ref.name())))
            .toList();
    users.stream()
        .filter(pod -> pod.object().terminating())
        .forEach(pod -> notes.link(ref, pod.ref()));
    List<Pod> holders =
        users.stream().filter(pod -> !pod.node().isEmpty() && !pod.object().terminating()).toList();
    if (holders.isEmpty()
        || !claim.object().finalizers().contains("kubernetes.io/pvc-protection")) {
      return;
    }
    Pod holder = holders.getFirst();
    Ref workload = cluster.topOwner(holder.object());
    notes.cause(
        Cause.of(
                "claim-deleted-in-use",
                ref,
                "%s: it was deleted while still in use, and the finalizer kubernetes.io/pvc-protection holds it as long as %s%s mounts it. No new pod can use a claim that is being deleted."
                    .formatted(
                        claim.stuck(),
                        Prose.list(holders.stream().map(Pod::ref).toList()),
                        workload.is(Kinds.POD) ? "" : " of " + workload),
                "The deletion cannot be undone. To keep the data, first set the volume's persistentVolumeReclaimPolicy to Retain. Then run `kubectl delete %s`, and create the claim again if it is needed."
                    .formatted(holder.ref().arguments()))
            .explains(ref)
            .explains(users.stream().filter(pod -> pod.node().isEmpty()).map(Pod::ref).toList()));
  }

  private static void volume(Cluster cluster, Notes notes, Deleted volume) {
    JsonNode bound = volume.object().spec().path("claimRef");
    Ref claim =
        Ref.of(Kinds.CLAIM, Json.text(bound.path("namespace")), Json.text(bound.path("name")));
    if (!Json.text(volume.object().status().path("phase")).equals("Bound")) {
      return;
    }
    notes.link(volume.ref(), claim);
    if (cluster.get(claim).filter(it -> !it.terminating()).isPresent()) {
      notes.symptom(Symptom.quiet(claim, "is bound to a volume that is being deleted"));
      notes.cause(
          Cause.of(
                  "volume-deleted-in-use",
                  volume.ref(),
                  "%s: the finalizer kubernetes.io/pv-protection holds it while it is bound to %s."
                      .formatted(volume.stuck(), claim),
                  "It works until the claim goes. To finish the deletion, save the data and run `kubectl delete %s`."
                      .formatted(claim.arguments()))
              .explains(List.of(volume.ref(), claim))
              .warning());
    }
  }
}
