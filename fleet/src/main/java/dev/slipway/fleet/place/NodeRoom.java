package dev.slipway.fleet.place;

import dev.slipway.doctor.fit.Obstacle;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.fleet.api.cluster.NodePools;
import dev.slipway.fleet.api.cluster.NodePools.Nodes;
import dev.slipway.fleet.api.cluster.NodePools.Pool;
import dev.slipway.kube.object.Quantity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The room on a cluster's single nodes, for one sort of pod at a time. */
record NodeRoom(NodePools reported) {
  /** Served where Karpenter, the cluster autoscaler or GKE's Autopilot runs. */
  private static final List<String> AUTOSCALERS =
      List.of("karpenter.sh/", "autoscaling.x-k8s.io/", "auto.gke.io/");

  private static final int MOST_CAUSES = 2;

  /** Bounds the work on a report that claims absurd numbers. */
  private static final int MOST_ROUNDS = 20_000;

  /** Empty where today's nodes prove nothing: none are reported, or more come on demand. */
  static Optional<NodeRoom> of(Cluster cluster) {
    return Optional.ofNullable(cluster.status().resourceSummary())
        .map(ClusterStatus.ResourceSummary::nodePools)
        .filter(nodes -> !nodes.pools().isEmpty() && !isAutoscaled(cluster, nodes))
        .map(NodeRoom::new);
  }

  private static boolean isAutoscaled(Cluster cluster, NodePools nodes) {
    return switch (cluster.object().label(Marks.AUTOSCALED)) {
      case "true" -> true;
      case "false" -> false;
      default -> nodes.autoscaled() || servesAnAutoscaler(cluster);
    };
  }

  private static boolean servesAnAutoscaler(Cluster cluster) {
    for (ClusterStatus.ApiEnablement api : cluster.status().apiEnablements()) {
      for (String prefix : AUTOSCALERS) {
        if (api.groupVersion().startsWith(prefix)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Why no node could hold such a pod even if it were empty and well. */
  Optional<String> whyNever(Pods pods) {
    NodeFilter filter = new NodeFilter(pods, reported.omittedLabels());
    SortedSet<String> causes = new TreeSet<>();
    for (Pool pool : reported.pools()) {
      Function<Nodes, Optional<Obstacle>> judge = filter.within(pool);
      for (Nodes nodes : pool.nodes()) {
        Optional<Obstacle> obstacle = judge.apply(nodes).or(() -> tooSmall(pool, pods));
        if (obstacle.isEmpty()) {
          return Optional.empty();
        }
        causes.add(obstacle.get().text());
      }
    }
    return causes.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "no node there can hold its pod: each "
                + causes.stream().limit(MOST_CAUSES).collect(Collectors.joining(", or "))
                + (causes.size() > MOST_CAUSES ? ", or has another obstacle" : ""));
  }

  /** How many such pods fit now. */
  long times(Pods pods) {
    return usable(pods).stream()
        .mapToLong(each -> each.fits * each.nodes.count())
        .reduce(0, (sum, more) -> Math.clamp(sum + more, 0, Integer.MAX_VALUE));
  }

  /** Whether all these pods fit at once, by a greedy packing of the largest first. */
  boolean holds(List<Pods> all) {
    NodeRoom left = this;
    for (Pods pods : all.stream().sorted(Comparator.comparingLong(this::times)).toList()) {
      if (left.times(pods) < pods.count()) {
        return false;
      }
      left = left.less(pods);
    }
    return true;
  }

  /** With these pods on the emptiest nodes, as Kubernetes puts them; as many of them as fit. */
  NodeRoom less(Pods pods) {
    Queue<Usable> emptiest =
        new PriorityQueue<>(Comparator.comparingLong((Usable each) -> -each.fits));
    emptiest.addAll(usable(pods));
    List<List<Nodes>> after =
        reported.pools().stream().<List<Nodes>>map(pool -> new ArrayList<>(pool.nodes())).toList();
    long left = pods.count();
    for (int round = 0; left > 0 && !emptiest.isEmpty() && round < MOST_ROUNDS; round++) {
      Usable next = emptiest.remove();
      Nodes nodes = next.nodes;
      int taken = (int) Math.min(left, nodes.count());
      Nodes fuller = new Nodes(nodes.name(), nodes.hostname(), taken, minus(nodes.free(), pods));
      after.get(next.pool).set(next.index, fuller);
      if (taken < nodes.count()) {
        after
            .get(next.pool)
            .add(new Nodes(nodes.name(), nodes.hostname(), nodes.count() - taken, nodes.free()));
      }
      if (next.fits > 1) {
        emptiest.add(new Usable(next.pool, next.index, fuller, next.fits - 1));
      }
      left -= taken;
    }
    List<Pool> pools = new ArrayList<>();
    for (Pool pool : reported.pools()) {
      pools.add(
          new Pool(pool.labels(), pool.taints(), pool.allocatable(), after.get(pools.size())));
    }
    return new NodeRoom(new NodePools(reported.autoscaled(), reported.omittedLabels(), pools));
  }

  /** Nodes that take at least one of some pods, by their place in the report. */
  private record Usable(int pool, int index, Nodes nodes, long fits) {}

  private List<Usable> usable(Pods pods) {
    NodeFilter filter = new NodeFilter(pods, reported.omittedLabels());
    List<Usable> usable = new ArrayList<>();
    for (int p = 0; p < reported.pools().size(); p++) {
      Pool pool = reported.pools().get(p);
      Function<Nodes, Optional<Obstacle>> judge = filter.within(pool);
      for (int n = 0; n < pool.nodes().size(); n++) {
        Nodes nodes = pool.nodes().get(n);
        long fits =
            nodes.count() < 1 || judge.apply(nodes).isPresent()
                ? 0
                : pods.timesWithin(name -> Capacity.amount(nodes.free(), name));
        if (fits > 0) {
          usable.add(new Usable(p, n, nodes, fits));
        }
      }
    }
    return usable;
  }

  /** A node that has not said what it offers is not too small. */
  private static Optional<Obstacle> tooSmall(Pool pool, Pods pods) {
    return pods.requests().entrySet().stream()
        .filter(_ -> !pool.allocatable().isEmpty())
        .map(
            each ->
                new Obstacle.TooSmall(
                    each.getKey(),
                    each.getValue(),
                    Capacity.amount(pool.allocatable(), each.getKey())))
        .filter(size -> size.wanted().compareTo(size.allocatable()) > 0)
        .findFirst()
        .map(Obstacle.class::cast);
  }

  private static Map<String, String> minus(Map<String, String> free, Pods one) {
    Map<String, String> left = new TreeMap<>(free);
    one.requests()
        .forEach(
            (name, amount) ->
                left.put(name, Quantity.format(Capacity.amount(free, name).subtract(amount))));
    return left;
  }
}
