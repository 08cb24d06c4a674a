package dev.slipway.doctor.rules.lifecycle;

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
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Deletions that wait for a controller which does not come with Kubernetes. */
final class Finalizers implements Rule {
  /** Those of the control plane, of cloud providers and of storage drivers, which can be slow. */
  private static final Pattern PLATFORM =
      Pattern.compile(
          "^(?:orphan|foregroundDeletion)$|(?:^|\\.)(?:kubernetes\\.io|k8s\\.io|k8s\\.aws|gke\\.io|amazonaws\\.com)(?:/|$)|^external-attacher/");

  private record Hold(String finalizer, String namespace, String kind) {}

  @Override
  public void examine(Cluster cluster, Notes notes) {
    Map<Hold, List<Deleted>> held = new LinkedHashMap<>();
    for (Deleted deleted : Deleted.all(cluster)) {
      deleted.object().finalizers().stream()
          .filter(finalizer -> !PLATFORM.matcher(finalizer).find())
          .forEach(
              finalizer ->
                  held.computeIfAbsent(
                          new Hold(finalizer, deleted.ref().namespace(), deleted.ref().kind()),
                          _ -> new ArrayList<>())
                      .add(deleted));
    }
    held.forEach((hold, objects) -> examine(cluster, notes, hold.finalizer(), objects));
  }

  private static void examine(
      Cluster cluster, Notes notes, String finalizer, List<Deleted> objects) {
    Deleted first = objects.getFirst();
    List<Ref> refs = objects.stream().map(Deleted::ref).toList();
    List<Workload> operators = Operators.of(cluster).finalizing(first.object(), finalizer);
    String stuck =
        "%s%s, held by the finalizer %s"
            .formatted(
                first.stuck(),
                refs.size() == 1 ? "" : ", like " + Prose.count(refs.size() - 1, "other"),
                finalizer);
    Ref namespace = Ref.of(Kinds.NAMESPACE, first.ref().namespace());
    String further =
        cluster
            .get(namespace)
            .filter(KubeObject::terminating)
            .map(_ -> " So %s cannot finish deleting either.".formatted(namespace))
            .orElse("");
    String force = force(first, finalizer);
    Optional<Workload> idle = Operators.allIdle(operators);
    if (idle.isPresent()) {
      notes.cause(
          Cause.of(
                  "operator-stopped",
                  idle.get().ref(),
                  "%s. %s, which looks like the controller that removes it, is scaled to 0 replicas.%s"
                      .formatted(stuck, idle.get().ref(), further),
                  Operators.start(idle.get()) + " Or " + force)
              .explains(refs));
    } else if (!operators.isEmpty()) {
      // An operator that is ready can still be refused what it needs, which shows at its pods.
      operators.stream()
          .flatMap(
              it ->
                  Stream.concat(
                      Stream.of(it.ref()), cluster.pods().of(it.ref()).stream().map(Pod::ref)))
          .forEach(needed -> refs.forEach(ref -> notes.link(ref, needed)));
      notes.consequence(
          first.ref(), "%s, which %s should remove.".formatted(stuck, operators.getFirst().ref()));
    } else if (cluster.knows(Kinds.DEPLOYMENT, "")) {
      // One that runs outside the cluster cannot be seen, and may just be slow.
      boolean early = first.overdue().compareTo(Symptom.PATIENCE) < 0;
      Cause cause =
          Cause.of(
                  "finalizer-abandoned",
                  first.ref(),
                  "%s. No controller for it is installed or running in the cluster, so %s.%s"
                      .formatted(
                          stuck,
                          early
                              ? "it stays unless one outside removes it"
                              : "nothing will remove it",
                          further),
                  "Install or start the controller that added it, or " + force)
              .about(finalizer)
              .explains(refs)
              .passing();
      notes.cause(early ? cause.warning() : cause);
    }
  }

  private static String force(Deleted deleted, String finalizer) {
    return "skip its clean-up, which may leave things behind, with `kubectl patch %s --type=json -p %s`."
        .formatted(
            deleted.ref().arguments(),
            Prose.shell(
                "[{\"op\":\"remove\",\"path\":\"/metadata/finalizers/%s\"}]"
                    .formatted(deleted.object().finalizers().indexOf(finalizer))));
  }
}
