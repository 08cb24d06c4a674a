package dev.slipway.fleet.failover;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.fleet.api.work.EvictionTask;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.binding.Cause;
import dev.slipway.fleet.binding.Moves;
import dev.slipway.fleet.place.Decision;
import dev.slipway.fleet.place.Request;
import dev.slipway.fleet.place.Scheduler;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The fleet as one workload finds it: with the clusters that it must leave or keep off. */
public final class Terrain {
  private final Map<String, Cluster> clusters = new TreeMap<>();
  private final Map<String, Notice> notices = new TreeMap<>();
  private final Set<String> shunned = new TreeSet<>();
  private final List<Target> oldCopies;
  private final Terms terms;
  private final Outlook outlook;

  /**
   * Takes stock.
   *
   * @param tasks the binding's, which tell where a failed copy is still standing
   */
  public Terrain(
      Collection<Cluster> fleet,
      Terms terms,
      Outlook outlook,
      Moves moves,
      List<EvictionTask> tasks) {
    this.terms = terms;
    this.outlook = outlook;
    oldCopies =
        tasks.stream().map(task -> new Target(task.fromCluster(), task.replicas())).toList();
    for (Cluster cluster : fleet) {
      clusters.put(
          cluster.name(), Absences.awaySince(cluster).isPresent() ? withoutRoom(cluster) : cluster);
      terms.noticeFrom(cluster, outlook).ifPresent(notice -> notices.put(cluster.name(), notice));
    }
    for (Moves.Avoided avoided : moves.avoided()) {
      if (avoided.full()) {
        clusters.computeIfPresent(avoided.cluster(), (_, cluster) -> withoutRoom(cluster));
      } else {
        shunned.add(avoided.cluster());
      }
    }
    tasks.stream()
        .filter(task -> Cause.of(task).equals(Optional.of(Cause.APPLICATION_FAILURE)))
        .forEach(task -> shunned.add(task.fromCluster()));
  }

  /** Places the workload, and adds no cluster that it would have to leave at once. */
  public Decision place(Request request) {
    return place(request, Set.of(), true);
  }

  /**
   * Places the workload without some of the clusters that it has.
   *
   * @param desperate whether a cluster on which it failed lately is better than none
   */
  Decision place(Request request, Set<String> leaving, boolean desperate) {
    Set<String> barred = new TreeSet<>(leaving);
    notices.keySet().stream()
        .filter(name -> isDue(name) && !request.runsOn(name))
        .forEach(barred::add);
    Set<String> wary = new TreeSet<>(barred);
    shunned.stream().filter(name -> !request.runsOn(name)).forEach(wary::add);
    Decision decision = Scheduler.place(request.barring(wary), all());
    return decision instanceof Decision.Unplaced && desperate && !wary.equals(barred)
        ? Scheduler.place(request.barring(barred), all())
        : decision;
  }

  /** As above, but members that are away keep the shares that they have, whatever their weights. */
  Decision placeAroundAbsent(Request request, Set<String> leaving, boolean desperate) {
    List<Target> frozen =
        request.current().stream()
            .filter(target -> isAway(target.name()) && !leaving.contains(target.name()))
            .toList();
    if (frozen.isEmpty()
        || !Scheduler.divides(request)
        || !request.placement().spreadConstraints().isEmpty()) {
      return place(request, leaving, desperate);
    }
    Set<String> out = new TreeSet<>(leaving);
    out.addAll(Shares.names(frozen));
    if (place(request.without(frozen), out, desperate) instanceof Decision.Placed rest
        && rest.affinityName().equals(request.currentAffinity())) {
      List<Target> targets =
          Stream.concat(rest.targets().stream(), frozen.stream())
              .sorted(Comparator.comparing(Target::name))
              .toList();
      return new Decision.Placed(targets, rest.affinityName(), rest.verdicts());
    }
    return place(request, leaving, desperate);
  }

  /** Places the workload as if this cluster had no room for more of it. */
  Decision placeBeside(Request request, String full) {
    List<Cluster> rest =
        all().stream()
            .map(cluster -> cluster.name().equals(full) ? withoutRoom(cluster) : cluster)
            .toList();
    Set<String> barred = new TreeSet<>(shunned);
    notices.keySet().stream().filter(this::isDue).forEach(barred::add);
    barred.removeIf(request::runsOn);
    return Scheduler.place(request.barring(barred), rest);
  }

  /** The same workload, with the copies that it has left behind: their room is its own. */
  Request withOldCopies(Request request) {
    return request.from(
        Stream.concat(request.current().stream(), oldCopies.stream()).toList(),
        request.currentAffinity());
  }

  public Optional<Notice> noticeFrom(String cluster) {
    return Optional.ofNullable(notices.get(cluster));
  }

  boolean isDue(String cluster) {
    return noticeFrom(cluster).filter(notice -> !notice.due().isAfter(outlook.now())).isPresent();
  }

  boolean isShunned(String cluster) {
    return shunned.contains(cluster);
  }

  boolean isAway(String cluster) {
    return cluster(cluster).flatMap(Absences::awaySince).isPresent();
  }

  Optional<Cluster> cluster(String name) {
    return Optional.ofNullable(clusters.get(name));
  }

  List<Cluster> all() {
    return List.copyOf(clusters.values());
  }

  Terms terms() {
    return terms;
  }

  Outlook outlook() {
    return outlook;
  }

  private static Cluster withoutRoom(Cluster cluster) {
    ClusterStatus status = cluster.status();
    return new Cluster(
        cluster.object(),
        cluster.spec(),
        new ClusterStatus(
            status.kubernetesVersion(),
            status.apiEnablements(),
            status.conditions(),
            status.nodeSummary(),
            null,
            status.remedyActions()));
  }
}
