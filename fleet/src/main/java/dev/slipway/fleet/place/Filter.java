package dev.slipway.fleet.place;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.common.Toleration;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.kube.object.Condition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** Sorts the clusters into candidates for one affinity, and the rest with the reason for each. */
final class Filter {
  private final Request request;
  private final Strategy strategy;
  private final Affinity affinity;
  private final Spread spread;
  private final Map<String, Integer> current;
  private final List<String> matching = new ArrayList<>();
  private final Map<String, String> dropped = new LinkedHashMap<>();
  private final List<Candidate> candidates;
  private boolean lacksRoom;

  Filter(Request request, Affinity affinity, Spread spread, List<Cluster> clusters) {
    this.request = request;
    this.strategy = Strategy.of(request);
    this.affinity = affinity;
    this.spread = spread;
    this.current =
        request.current().stream()
            .collect(Collectors.toMap(Target::name, Target::replicas, Math::max));
    List<Cluster> passed = new ArrayList<>();
    for (Cluster cluster : clusters) {
      Optional<String> mismatch = whyNoMatch(cluster);
      if (mismatch.isEmpty()) {
        matching.add(cluster.name());
      }
      mismatch
          .or(() -> whyUnfit(cluster))
          .ifPresentOrElse(why -> dropped.put(cluster.name(), why), () -> passed.add(cluster));
    }
    this.candidates = weighed(passed);
  }

  /** Best first. */
  List<Candidate> candidates() {
    return candidates;
  }

  /** The clusters that the affinity selects, whatever state they are in. */
  List<String> matching() {
    return matching;
  }

  /** Why each other cluster is no candidate, by name. */
  Map<String, String> dropped() {
    return dropped;
  }

  /** Whether some cluster was dropped for nothing but its nodes or a quota. */
  boolean lacksRoom() {
    return lacksRoom;
  }

  private Optional<String> whyNoMatch(Cluster cluster) {
    OptionalInt tier = affinity.tierOf(cluster);
    if (tier.isEmpty()) {
      return affinity.tiers().getFirst().whyNot(cluster);
    }
    return tier.getAsInt() > 0 && !strategy.needsRoom()
        ? Optional.of("it takes only overflow, which needs replicas that are divided by room")
        : Optional.empty();
  }

  private Optional<String> whyUnfit(Cluster cluster) {
    if (cluster.object().terminating()) {
      return Optional.of("it is being deleted");
    }
    if (request.barred().contains(cluster.name())) {
      return Optional.of("the workload is being evicted from it");
    }
    // A taint keeps only newcomers away, and an API missing from a partial list may well be there.
    boolean here = current.containsKey(cluster.name());
    return (here ? Optional.<String>empty() : untoleratedTaint(request, cluster))
        .or(() -> here && !listsAllApis(cluster) ? Optional.empty() : missingApi(cluster))
        .or(() -> missingGroup(cluster));
  }

  static Optional<String> untoleratedTaint(Request request, Cluster cluster) {
    List<Toleration> tolerations = request.placement().clusterTolerations();
    return cluster.spec().taints().stream()
        .filter(taint -> taint.effect().equals("NoSchedule") || taint.effect().equals("NoExecute"))
        .filter(taint -> tolerations.stream().noneMatch(each -> each.tolerates(taint)))
        .findFirst()
        .map(taint -> "its taint %s:%s is not tolerated".formatted(taint.key(), taint.effect()));
  }

  private Optional<String> missingApi(Cluster cluster) {
    if (cluster.serves(request.kind())) {
      return Optional.empty();
    }
    return Optional.of(
        (listsAllApis(cluster) ? "it does not serve " : "it is not known to serve ")
            + request.kind());
  }

  private static boolean listsAllApis(Cluster cluster) {
    return Condition.find(cluster.status().conditions(), "CompleteAPIEnablements")
        .filter(Condition::holds)
        .isPresent();
  }

  private Optional<String> missingGroup(Cluster cluster) {
    return spread.bounds().stream()
        .filter(bound -> bound.groupsOf(cluster.name()).isEmpty())
        .findFirst()
        .map(bound -> "it has no " + bound.by() + " to spread by");
  }

  /** A cluster that no static weight matches gets nothing, unless that goes for all of them. */
  private List<Candidate> weighed(List<Cluster> passed) {
    StaticWeights listed = StaticWeights.of(request);
    boolean equal = passed.stream().allMatch(cluster -> listed.on(cluster) == 0);
    List<Candidate> weighed = new ArrayList<>();
    for (Cluster cluster : passed) {
      long weight = equal ? 1 : listed.on(cluster);
      if (weight > 0) {
        consider(cluster, weight).ifPresent(weighed::add);
      } else {
        dropped.put(cluster.name(), "staticWeightList gives it no weight");
      }
    }
    return weighed.stream().sorted(Candidate.BEST_FIRST).toList();
  }

  /** This comes after the weights, so that a lack of room never opens a cluster that has none. */
  private Optional<Candidate> consider(Cluster cluster, long weight) {
    Company company = request.circumstances().company();
    Room room = new Room(request, cluster);
    Optional<String> objection = company.objectionTo(cluster, request);
    if (objection.isPresent() && !company.settled().contains(cluster.name())) {
      dropped.put(cluster.name(), objection.get());
      return Optional.empty();
    }
    Optional<String> cramped = room.whyNone();
    if (cramped.isPresent() && !current.containsKey(cluster.name())) {
      dropped.put(cluster.name(), cramped.get());
      lacksRoom = true;
      return Optional.empty();
    }
    return Optional.of(
        candidate(cluster, weight, room, objection.isPresent() || cramped.isPresent()));
  }

  private boolean passedOnlyAsResident(Cluster cluster) {
    return current.containsKey(cluster.name())
        && (untoleratedTaint(request, cluster).isPresent() || missingApi(cluster).isPresent());
  }

  private Candidate candidate(Cluster cluster, long weight, Room room, boolean unwelcome) {
    boolean roomCounts = strategy != Strategy.STATIC;
    int running =
        roomCounts && request.replicas().isPresent() && !request.hasComponents()
            ? Math.max(current.getOrDefault(cluster.name(), 0), 0)
            : 0;
    long free = roomCounts ? room.free(running) : 0;
    // Afresh, the workload's own replicas hold it nowhere, but the room that they take is its own.
    int held = request.afresh() ? 0 : running;
    return new Candidate(
        cluster.name(),
        affinity.tierOf(cluster).orElseThrow(),
        current.containsKey(cluster.name()) && !request.afresh(),
        unwelcome || passedOnlyAsResident(cluster),
        held,
        free + running - held,
        weight);
  }
}
