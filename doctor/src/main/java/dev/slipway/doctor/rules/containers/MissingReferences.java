package dev.slipway.doctor.rules.containers;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import dev.slipway.doctor.view.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** ConfigMaps, Secrets and keys that a pod must have and that do not exist. */
final class MissingReferences implements Rule {
  private static final Set<String> HELD_UP =
      Set.of("ContainerCreating", "PodInitializing", "CreateContainerConfigError");

  /** Kinds are listed one after another, so a new pod may have seen what the listing has not. */
  private static final Duration LISTING_SKEW = Duration.ofSeconds(10);

  /** Charts often have a Job or an operator make a Secret after the pods that need it. */
  private static final Duration TIME_TO_APPEAR = Duration.ofMinutes(5);

  private record Use(Reference reference, Ref owner, Pod pod) {}

  @Override
  public void examine(Cluster cluster, Notes notes) {
    Map<Ref, List<Reference>> brokenByOwner = new HashMap<>();
    Map<Ref, List<Use>> byTarget = new LinkedHashMap<>();
    for (Pod pod : cluster.pods().all()) {
      if (pod.finished() || pod.object().terminating() || pod.node().isEmpty()) {
        continue;
      }
      // The pods of a StatefulSet or a DaemonSet may be of several revisions.
      Ref owner =
          cluster.owner(pod.object()).filter(it -> it.is(Kinds.REPLICA_SET)).orElse(pod.ref());
      for (Reference broken : brokenByOwner.computeIfAbsent(owner, _ -> broken(cluster, pod))) {
        byTarget
            .computeIfAbsent(broken.target(), _ -> new ArrayList<>())
            .add(new Use(broken, cluster.topOwner(pod.object()), pod));
      }
    }
    byTarget.forEach((target, uses) -> report(cluster, notes, target, uses));
  }

  private static List<Reference> broken(Cluster cluster, Pod pod) {
    return Reference.in(pod.spec(), pod.namespace()).stream()
        .filter(reference -> !reference.optional() && reference.isBroken(cluster))
        .toList();
  }

  private static void report(Cluster cluster, Notes notes, Ref target, List<Use> uses) {
    List<Use> held = uses.stream().filter(use -> isHeldUp(use.pod())).toList();
    if (held.isEmpty()) {
      List<Use> doomed = uses.stream().filter(use -> willNeedItAgain(cluster, use)).toList();
      if (!doomed.isEmpty()) {
        String harm = "The pods that run now keep going, but no new one will start.";
        notes.cause(cause(cluster, target, doomed, harm).warning().always());
      }
      return;
    }
    Cause cause = cause(cluster, target, held, "So the pods cannot start.");
    List<Ref> pods = held.stream().map(use -> use.pod().ref()).toList();
    if (cluster.lacks(target)) {
      // Another rule may know what should have made it.
      pods.forEach(pod -> notes.link(pod, target));
      cause = cause.explains(target).lastResort();
      if (Makers.link(cluster, notes, target, pods.getFirst())) {
        cause = cause.info();
      }
    } else {
      cause = cause.explains(pods);
    }
    boolean mayAppear =
        cluster.since(Times.created(held.getFirst().pod().object())).compareTo(TIME_TO_APPEAR) < 0
            && Reference.keys(cluster, target).orElse(List.of()).isEmpty();
    notes.cause(mayAppear ? cause.passing() : cause);
  }

  private static boolean isHeldUp(Pod pod) {
    return pod.containers().stream()
        .anyMatch(it -> it.status().isMissingNode() || HELD_UP.contains(it.waitingReason()));
  }

  private static boolean willNeedItAgain(Cluster cluster, Use use) {
    return cluster.since(Times.created(use.pod().object())).compareTo(LISTING_SKEW) > 0
        && cluster
            .get(use.owner())
            .map(Workload::new)
            .filter(workload -> !workload.ref().is(Kinds.JOB))
            .filter(
                it -> Reference.in(it.podSpec(), use.owner().namespace()).contains(use.reference()))
            .isPresent();
  }

  private static Cause cause(Cluster cluster, Ref target, List<Use> uses, String harm) {
    List<Ref> owners = uses.stream().map(Use::owner).distinct().toList();
    Ref culprit = owners.size() == 1 ? owners.getFirst() : target;
    String users = Prose.list(owners) + (owners.size() == 1 ? " needs" : " need");
    String places = Prose.list(uses.stream().map(it -> it.reference().place()).distinct().toList());
    Optional<List<String>> keys = Reference.keys(cluster, target);
    if (keys.isEmpty()) {
      Namesakes namesakes = Namesakes.of(cluster);
      return Cause.of(
              "reference-missing",
              culprit,
              "%s %s for %s, and it does not exist.%s %s"
                  .formatted(users, target, places, namesakes.hint(target), harm),
              namesakes
                  .nearest(target)
                  .map(name -> Suspect.edit(owners.getFirst(), "Create it, or refer to " + name))
                  .orElseGet(() -> create(target)))
          .about(target.toString());
    }
    List<String> wanted = uses.stream().map(it -> it.reference().key()).distinct().toList();
    return Cause.of(
            "key-missing",
            culprit,
            "%s key %s of %s for %s, but that key is missing: it has %s. %s"
                .formatted(
                    users,
                    Prose.list(wanted),
                    target,
                    places,
                    keys.get().isEmpty() ? "no keys" : "only " + Prose.list(keys.get()),
                    harm),
            Namesakes.nearestKey(wanted.getFirst(), keys.get())
                .map(key -> Suspect.edit(owners.getFirst(), "Add the key, or refer to key " + key))
                .orElse("Add the key: `kubectl edit " + target.arguments() + "`."))
        .about(target.toString());
  }

  private static String create(Ref target) {
    return "Create it with `kubectl -n %s create %s %s --from-file=...`, or correct the reference."
        .formatted(
            Prose.shell(target.namespace()),
            target.is(Kinds.SECRET) ? "secret generic" : "configmap",
            Prose.shell(target.name()));
  }
}
