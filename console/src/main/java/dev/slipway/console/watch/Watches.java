package dev.slipway.console.watch;

import dev.slipway.console.feed.Feed;
import dev.slipway.console.feed.Topic;
import dev.slipway.console.rows.ClusterRow;
import dev.slipway.console.rows.RolloutRow;
import dev.slipway.console.rows.WorkloadRow;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the clusters and bindings that some rights allow, and keeps their rows in the feed. */
public final class Watches implements AutoCloseable {
  /** A binding is kept whole only for its rollout, whose stages also depend on the clusters. */
  private record Bound(Key key, WorkloadRow row, Optional<Binding> staged) {
    static Bound of(KubeObject object) {
      Binding binding = Binding.of(object);
      return new Bound(
          object.key(),
          WorkloadRow.of(binding),
          RolloutRow.of(binding, List.of()).map(_ -> binding));
    }
  }

  private final Rights rights;
  private final Feed feed;
  private final Upsets upsets;
  private final List<Informer<Cluster>> clusterWatches = new ArrayList<>();
  private final List<Informer<Bound>> bindingWatches = new ArrayList<>();
  private final Map<String, Cluster> clusters = new ConcurrentHashMap<>();
  private final Map<String, Bound> bindings = new ConcurrentHashMap<>();

  /** By cluster, how many rows have a cell there. */
  private final Map<String, Integer> copies = new HashMap<>();

  Watches(KubeClient hub, Rights rights, Feed feed, Upsets upsets) {
    this.rights = rights;
    this.feed = feed;
    this.upsets = upsets;
    rights
        .clusters()
        .ifPresent(
            kind -> clusterWatches.add(new Informer<>(hub, kind.kind(), Query.ALL, Cluster::of)));
    (rights.everywhere() ? Stream.of(Query.ALL) : rights.namespaces().stream().map(Query::in))
        .forEach(
            query ->
                bindingWatches.add(
                    new Informer<>(hub, FleetResources.BINDINGS.kind(), query, Bound::of)));
    if (rights.clusterWide()) {
      bindingWatches.add(
          new Informer<>(hub, FleetResources.CLUSTER_BINDINGS.kind(), Query.ALL, Bound::of));
    }
  }

  /** The listener hears whenever {@link #contact} may have changed. */
  void start(Runnable listener) {
    clusterWatches.forEach(watch -> watch.cache().listen((key, _, now) -> saw(key.name(), now)));
    bindingWatches.forEach(watch -> watch.cache().listen((key, _, now) -> saw(key, now)));
    all()
        .forEach(
            watch -> {
              watch.onStateChange(listener);
              watch.onOutageChange(listener);
              watch.start();
            });
  }

  public Rights rights() {
    return rights;
  }

  /** Empty if the user may not see them, or they have yet to be listed. */
  public Optional<List<Cluster>> clusters() {
    return rights
        .clusters()
        .filter(_ -> whole(clusterWatches))
        .map(_ -> List.copyOf(clusters.values()));
  }

  /** One who may not list the clusters still knows those that their workloads are on. */
  public synchronized Set<String> members() {
    return new TreeSet<>(rights.clusters().isPresent() ? clusters.keySet() : copies.keySet());
  }

  /** By their keys in the feed. */
  public Map<String, WorkloadRow> workloads() {
    Map<String, WorkloadRow> rows = new HashMap<>();
    bindings.forEach((id, bound) -> rows.put(id, bound.row()));
    return rows;
  }

  /** The binding behind a row of the feed. */
  public Optional<Key> binding(String id) {
    return Optional.ofNullable(bindings.get(id)).map(Bound::key);
  }

  /** Whether every list has arrived or failed. */
  public boolean settled() {
    return !contact().equals(Contact.LOADING);
  }

  Contact contact() {
    return all()
        .flatMap(
            watch ->
                watch.state() instanceof Informer.State.NotServed
                    ? Stream.of("the hub does not serve its own kinds")
                    : watch.outage().stream())
        .findFirst()
        .map(
            why ->
                Contact.stale(
                    "The fleet cannot be listed: " + why, "`slipway doctor` names the cause."))
        .orElse(all().allMatch(Informer::synced) ? Contact.LIVE : Contact.LOADING);
  }

  /** Drops the rows of earlier watches, once it is certain that these will not bring them. */
  void sweep() {
    if (whole(clusterWatches)) {
      feed.retain(Topic.CLUSTERS, clusters::containsKey);
    }
    if (whole(bindingWatches)) {
      feed.retain(Topic.WORKLOADS, bindings::containsKey);
      feed.retain(Topic.ROLLOUTS, bindings::containsKey);
    }
  }

  @Override
  public void close() {
    all().forEach(Informer::close);
  }

  private Stream<Informer<?>> all() {
    return Stream.concat(clusterWatches.stream(), bindingWatches.stream());
  }

  private static <T> boolean whole(List<Informer<T>> watches) {
    return watches.stream().allMatch(Informer::everSynced);
  }

  private synchronized void saw(String name, @Nullable Cluster now) {
    Cluster before = now == null ? clusters.remove(name) : clusters.put(name, now);
    if (now == null) {
      feed.remove(Topic.CLUSTERS, name);
    } else {
      feed.put(Topic.CLUSTERS, name, ClusterRow.of(now));
    }
    if (before == null || now == null || before.ready() != now.ready()) {
      upsets.note(Set.of(name));
    }
    if (!Objects.equals(whatStagesSelectBy(before), whatStagesSelectBy(now))) {
      bindings.forEach(
          (id, bound) -> bound.staged().ifPresent(binding -> showRollout(id, binding)));
    }
  }

  private static List<Object> whatStagesSelectBy(@Nullable Cluster cluster) {
    return cluster == null
        ? List.of()
        : List.of(cluster.object().labels(), cluster.spec(), cluster.object().terminating());
  }

  private synchronized void saw(Key key, @Nullable Bound now) {
    String id = key.toString();
    Bound before = now == null ? bindings.remove(id) : bindings.put(id, now);
    if (now == null) {
      feed.remove(Topic.WORKLOADS, id);
    } else {
      feed.put(Topic.WORKLOADS, id, now.row());
    }
    Optional.ofNullable(now)
        .flatMap(Bound::staged)
        .ifPresentOrElse(
            binding -> showRollout(id, binding), () -> feed.remove(Topic.ROLLOUTS, id));
    count(before, -1);
    count(now, 1);
    upsets.compare(before == null ? null : before.row(), now == null ? null : now.row());
  }

  private void count(@Nullable Bound bound, int change) {
    if (bound != null) {
      bound
          .row()
          .cells()
          .keySet()
          .forEach(cluster -> copies.merge(cluster, change, (a, b) -> a + b == 0 ? null : a + b));
    }
  }

  private void showRollout(String id, Binding binding) {
    RolloutRow.of(binding, List.copyOf(clusters.values()))
        .ifPresent(row -> feed.put(Topic.ROLLOUTS, id, row));
  }
}
