package dev.slipway.doctor.rules.containers;

import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.Liveness;
import dev.slipway.doctor.view.Pod;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** At most one cause for each ailing container. Containers that ail alike are examined once. */
public final class ContainerCauses {
  /** Logs and events may have been kept for only some of the replicas. */
  private static final int MOST_EXAMINED = 3;

  /** The first to answer wins, so what the runtime and the kubelet know precedes what logs hint. */
  private static final List<Function<Suspect, Optional<Cause>>> CHECKS =
      List.of(
          ImagePulls::examine,
          Starts::examine,
          Kills::examine,
          Variables::examine,
          Privileges::examine,
          Scratch::examine,
          FileAccess::examine,
          Listeners::examine,
          Settings::examine,
          Probes::examine,
          Lifetimes::examine,
          LineBreaks::examine);

  private record Likeness(Ref owner, String container, String image, String state) {}

  private final List<Cause> all = new ArrayList<>();
  private final Set<Ref> explained = new HashSet<>();

  private ContainerCauses(Cluster cluster) {
    Map<Likeness, List<Container>> groups = new LinkedHashMap<>();
    for (Pod pod : cluster.pods().ailing()) {
      Ref owner = cluster.owner(pod.object()).orElse(pod.ref());
      for (Container container : pod.containers()) {
        if (!pod.node().isEmpty()
            && (!container.ready()
                || container.crash(cluster.now()).isPresent()
                || Liveness.fails(cluster, container))) {
          Likeness likeness =
              new Likeness(owner, container.name(), container.image(), state(cluster, container));
          groups.computeIfAbsent(likeness, _ -> new ArrayList<>()).add(container);
        }
      }
    }
    groups.values().forEach(alike -> examine(cluster, alike));
  }

  public static ContainerCauses of(Cluster cluster) {
    return cluster.derived(ContainerCauses.class, ContainerCauses::new);
  }

  List<Cause> all() {
    return Collections.unmodifiableList(all);
  }

  public boolean explain(Ref pod) {
    return explained.contains(pod);
  }

  private static String state(Cluster cluster, Container container) {
    return ImagePulls.hasFailed(container)
        ? "pull"
        : container
            .crash(cluster.now())
            .map(exit -> exit.reason() + exit.code())
            .orElseGet(container::waitingReason);
  }

  private void examine(Cluster cluster, List<Container> alike) {
    List<Ref> pods = alike.stream().map(container -> container.pod().ref()).toList();
    Stream.concat(alike.stream().filter(it -> !cluster.log(it).isEmpty()), alike.stream())
        .distinct()
        .limit(MOST_EXAMINED)
        .map(container -> Suspect.of(cluster, container))
        .flatMap(suspect -> CHECKS.stream().flatMap(check -> check.apply(suspect).stream()))
        .findFirst()
        .ifPresent(
            cause -> {
              all.add(cause.explains(pods));
              explained.addAll(pods);
            });
  }
}
