package dev.slipway.doctor.fit;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Places the pods of manifests on nodes without a cluster, to tell which would stay Pending. */
public final class Rehearsal {
  /** More replicas than this are not tried. */
  private static final int MOST_REPLICAS = 1000;

  private static final Set<String> REPLICATED =
      Set.of("Deployment", "StatefulSet", "ReplicaSet", "Job");

  private final Fit fit;
  private final Map<String, Integer> load = new HashMap<>();

  /** A pod to place. */
  private record Replica(Ref workload, KubeObject pod, long of) {}

  private Rehearsal(Fit fit) {
    this.fit = fit;
  }

  /**
   * One error for each workload that has a pod without a place. Each pod goes to the emptiest node
   * that it fits, so a tight packing may be missed.
   *
   * @param nodes real ones, or planned ones without {@code status.allocatable}
   * @param pods those already there, without the manifests' own
   * @param manifests of any kinds
   */
  public static List<Finding> of(
      List<KubeObject> nodes, List<KubeObject> pods, List<KubeObject> manifests) {
    Map<Ref, KubeObject> objects = new HashMap<>();
    manifests.forEach(manifest -> objects.put(Ref.of(manifest), manifest));
    Rehearsal rehearsal =
        new Rehearsal(new Fit(nodes, pods, ref -> Optional.ofNullable(objects.get(ref))));
    List<Finding> findings = new ArrayList<>();
    manifests.stream()
        .filter(it -> Ref.of(it).is(Kinds.DAEMON_SET))
        .forEach(it -> rehearsal.placeOnEach(it).ifPresent(findings::add));
    findings.addAll(
        rehearsal.placeAll(manifests.stream().flatMap(it -> replicas(it).stream()).toList()));
    return findings;
  }

  private static List<Replica> replicas(KubeObject manifest) {
    Ref ref = Ref.of(manifest);
    if (ref.is(Kinds.POD)) {
      return List.of(new Replica(ref, manifest, 1));
    }
    if (!REPLICATED.contains(ref.kind()) || Json.isTrue(manifest.spec().path("suspend"))) {
      return List.of();
    }
    // A Job's pods may run one after the other.
    long count =
        manifest.spec().path("replicas").isNumber()
            ? Json.number(manifest.spec().path("replicas"))
            : 1;
    return Collections.nCopies(
        Math.clamp(count, 0, MOST_REPLICAS), new Replica(ref, podOf(manifest), count));
  }

  /** A pod made from a workload's template, and named like the workload. */
  public static KubeObject podOf(KubeObject workload) {
    ObjectNode pod = Kinds.POD.blank(workload.key());
    pod.withObject("/metadata")
        .set("labels", Json.tree(Json.stringMap(workload.spec().at("/template/metadata/labels"))));
    JsonNode spec = workload.spec().at("/template/spec");
    return new KubeObject(pod.set("spec", spec.isObject() ? spec : Json.object()));
  }

  /** In rounds, since a pod may have to wait for the one that it must be near. */
  private List<Finding> placeAll(List<Replica> replicas) {
    List<Replica> waiting = replicas;
    int before;
    do {
      before = waiting.size();
      List<Replica> left = new ArrayList<>();
      for (Replica replica : waiting) {
        if (!place(replica.pod())) {
          left.add(replica);
        }
      }
      waiting = left;
    } while (waiting.size() < before);
    return waiting.stream()
        .collect(Collectors.groupingBy(Replica::workload, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(
            left ->
                finding(left.getFirst(), left.size(), fit.judge(left.getFirst().pod()).deepest()))
        .toList();
  }

  private boolean place(KubeObject pod) {
    Optional<String> node =
        fit.judge(pod).fitting().stream()
            .min(Comparator.comparingInt(it -> load.getOrDefault(it, 0)));
    node.ifPresent(
        it -> {
          fit.place(pod, it);
          load.merge(it, 1, Integer::sum);
        });
    return node.isPresent();
  }

  private Optional<Finding> placeOnEach(KubeObject daemonSet) {
    KubeObject pod = podOf(daemonSet);
    Map<String, Obstacle> blocked = new LinkedHashMap<>();
    int wanted = 0;
    for (Map.Entry<String, List<Obstacle>> node : fit.judge(pod).byNode().entrySet()) {
      List<Obstacle> obstacles =
          node.getValue().stream().filter(it -> !daemonsTolerate(it)).toList();
      if (obstacles.stream().noneMatch(Rehearsal::getsNoDaemon)) {
        wanted++;
        obstacles.stream()
            .findFirst()
            .ifPresentOrElse(
                it -> blocked.put(node.getKey(), it), () -> fit.place(pod, node.getKey()));
      }
    }
    return blocked.isEmpty()
        ? Optional.empty()
        : Optional.of(
            finding(new Replica(Ref.of(daemonSet), pod, wanted), blocked.size(), blocked));
  }

  private static boolean daemonsTolerate(Obstacle obstacle) {
    return obstacle instanceof Obstacle.Cordoned
        || (obstacle instanceof Obstacle.Tainted(Taint taint) && taint.tellsOfHealth());
  }

  private static boolean getsNoDaemon(Obstacle obstacle) {
    return obstacle instanceof Obstacle.Tainted
        || obstacle instanceof Obstacle.Unmatched
        || obstacle instanceof Obstacle.NotNamed;
  }

  private static Finding finding(Replica replica, int left, Map<String, Obstacle> obstacles) {
    return Finding.error(
        "pods-would-not-fit",
        replica.workload().toString(),
        "%s of the %s of %s would stay Pending: %s."
            .formatted(
                left,
                Prose.count(replica.of(), "pod"),
                replica.workload(),
                obstacles.isEmpty()
                    ? "there is no node"
                    : String.join("; ", Judgement.clauses(obstacles))),
        "Add a node that it fits, or change the nodes' labels and taints or what the pods ask for.");
  }
}
