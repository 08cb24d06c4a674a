package dev.slipway.fleet.rollout;

import dev.slipway.fleet.api.policy.Rollout;
import dev.slipway.fleet.kinds.Dependency;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A rollout with a clock and members that do as they are told. Revision "a" is stable at first. */
final class Bench {
  static final int DEADLINE = 600;

  final Map<String, Sighting> sightings = new TreeMap<>();
  List<Stage> stages;
  Progress progress;
  Instant now = Instant.EPOCH;

  Bench(boolean autoRollback, Stage... stages) {
    this.stages = List.of(stages);
    clusters().forEach(cluster -> sees(cluster, Sighting.State.READY));
    progress =
        Progress.first(
            new Rollout(List.of(), null, DEADLINE, autoRollback), entry("a"), clusters());
    decide();
  }

  static Stage stage(String name, String clusters, int limit, int soak, boolean gated) {
    return new Stage(
        name,
        clusters.isEmpty() ? List.of() : List.of(clusters.split(" ")),
        limit,
        Duration.ofSeconds(soak),
        gated);
  }

  static History.Entry entry(String digest) {
    return new History.Entry(
        digest, 0, 1, List.of(new Dependency("v1", "ConfigMap", "shop", "for-" + digest)), false);
  }

  List<String> clusters() {
    return Stage.clustersOf(stages);
  }

  Bench sees(String cluster, Sighting.State state) {
    sightings.put(cluster, new Sighting(state, 1, state != Sighting.State.AWAY));
    return this;
  }

  Bench after(int seconds) {
    now = now.plusSeconds(seconds);
    return this;
  }

  Bench edit(String digest) {
    return take(progress.aimedAt(entry(digest)));
  }

  Bench order(Order order) {
    return take(new Orders("web", progress, stages).carryOut(order));
  }

  Bench place(Stage... next) {
    return evict(Set.of(), next);
  }

  /** As application failover does. */
  Bench evict(Set<String> unhealthy, Stage... next) {
    Set<String> before = Set.copyOf(clusters());
    stages = List.of(next);
    clusters().stream()
        .filter(cluster -> !before.contains(cluster))
        .forEach(cluster -> sees(cluster, Sighting.State.UNREADY));
    return take(progress.over(stages, before, unhealthy));
  }

  /** One decision. */
  Bench step() {
    return take(
        Pacer.decide(
            progress.over(stages, Set.copyOf(clusters()), Set.of()), stages, sightings, now));
  }

  /** Decides until nothing changes, as the hub does. */
  Phase decide() {
    for (int i = 0; i < 10; i++) {
      Progress before = progress;
      if (step().progress.equals(before)) {
        return progress.standing().phase();
      }
    }
    throw new AssertionError("It never comes to rest: " + progress);
  }

  /** Each cluster's revision, in the order of the stages. */
  String revisions() {
    return clusters().stream().map(progress::revisionOf).collect(Collectors.joining());
  }

  /** Goes through the stored form, so every step is also a restart of the hub. */
  private Bench take(Progress next) {
    clusters().stream()
        .filter(cluster -> !next.revisionOf(cluster).equals(progress.revisionOf(cluster)))
        .filter(cluster -> sightings.get(cluster).open())
        .forEach(cluster -> sees(cluster, Sighting.State.UNREADY));
    progress = Progress.parse(next.trimmed().text()).orElseThrow();
    return this;
  }
}
