package dev.slipway.fleet.bind;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.api.failure.FleetSettings;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.binding.Reach;
import dev.slipway.fleet.binding.Workload;
import dev.slipway.fleet.failover.Absences;
import dev.slipway.fleet.failover.Outlook;
import dev.slipway.fleet.failover.Shares;
import dev.slipway.fleet.failover.Verdict;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One Deployment in a made-up fleet, with a clock. The binder's pure parts decide, and members
 * obey.
 */
final class Stage {
  private final Map<String, ObjectNode> clusters = new TreeMap<>();
  private final Map<String, Integer> copies = new TreeMap<>();
  private final Map<String, Instant> sickSince = new TreeMap<>();
  private final Map<String, Outlook.Stuck> stuck = new TreeMap<>();
  private final List<String> unreplaced = new ArrayList<>();
  private FleetSettings settings = FleetSettings.DEFAULTS;
  private Instant now = Instant.parse("2026-01-01T00:00:00Z");
  private Instant calmSince = Instant.EPOCH;
  private Set<String> doubted = Set.of();
  private String kind = "apiVersion: apps/v1, kind: Deployment";
  private String spec = "replicas: %d";
  private String policy;
  private int replicas;
  private int generation = 1;
  private Binding binding;
  private Board.Entry posted;
  private Moving last;

  /** The clusters are single letters, each with room for 20 replicas. */
  Stage(String names, int replicas, String... policy) {
    this.replicas = replicas;
    this.policy = String.join(", ", policy);
    for (String name : names.split("")) {
      clusters.put(
          name,
          (ObjectNode)
              Yaml.parse(
                  "{metadata: {name: %s}, spec: {taints: []}, status: {apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment}]}, {groupVersion: batch/v1, resources: [{kind: Job}]}]}}"
                      .formatted(name)));
      room(name, 20);
      readiness(name, true);
    }
    now = now.plus(Duration.ofDays(1));
    settle();
  }

  Stage room(String name, int free) {
    clusters.get(name).withObject("/status/resourceSummary/allocatable").put("pods", "" + free);
    return this;
  }

  Stage kill(String names) {
    Stream.of(names.split("")).filter(this::isUp).forEach(name -> readiness(name, false));
    return settle();
  }

  Stage revive(String name) {
    if (!isUp(name)) {
      readiness(name, true);
    }
    return settle();
  }

  Stage taint(String name, String key) {
    return taint(name, new Taint(key, "", Taint.NO_EXECUTE, ""));
  }

  Stage taint(String name, Taint taint) {
    ArrayNode taints = clusters.get(name).withArray("/spec/taints");
    taints.removeIf(old -> taint.takesPlaceOf(Json.read(old, Taint.class)));
    taints.add(Json.tree(taint.addedAt(now)));
    return settle();
  }

  Stage untaint(String name, String key) {
    clusters
        .get(name)
        .withArray("/spec/taints")
        .removeIf(taint -> Json.text(taint.path("key")).equals(key));
    return settle();
  }

  /** From now on a copy there is not healthy. */
  Stage sicken(String name) {
    sickSince.putIfAbsent(name, now);
    return settle();
  }

  Stage heal(String name) {
    sickSince.remove(name);
    return settle();
  }

  Stage strand(String name, int count) {
    stuck.put(name, new Outlook.Stuck(count, now));
    return settle();
  }

  Stage after(int seconds) {
    now = now.plusSeconds(seconds);
    return settle();
  }

  Stage restartHub() {
    calmSince = now;
    return settle();
  }

  Stage scale(int count) {
    replicas = count;
    generation++;
    return settle();
  }

  Stage asJob(int completions) {
    kind = "apiVersion: batch/v1, kind: Job";
    spec = "parallelism: %d, completions: " + completions;
    return settle();
  }

  Stage withSpec(String fields) {
    spec += ", " + fields;
    generation++;
    return settle();
  }

  Stage unjoin(String name) {
    clusters.remove(name);
    copies.remove(name);
    sickSince.remove(name);
    return settle();
  }

  Stage policy(String... fields) {
    policy = String.join(", ", fields);
    return settle();
  }

  Stage settings(String yaml) {
    settings = Json.read(Yaml.parse(yaml), FleetSettings.class);
    return settle();
  }

  /** Someone else's edit of the binding's spec. */
  Stage edit(Consumer<ObjectNode> change) {
    ObjectNode object = binding.object().copy();
    change.accept(object.withObjectProperty("spec"));
    binding = Binding.of(new KubeObject((ObjectNode) Json.parse(object.toString())));
    return settle();
  }

  /** What the binding asks for, as "a=2 b=1". */
  String placed() {
    return binding.spec().clusters().stream()
        .map(target -> target.name() + "=" + target.replicas())
        .collect(Collectors.joining(" "));
  }

  /** What the members hold, dead ones too. */
  String running() {
    return copies.entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
  }

  /** The clusters whose copy was deleted while no other was up and healthy. */
  List<String> unreplaced() {
    return unreplaced;
  }

  String whyItStays() {
    return last.verdicts().stream()
        .filter(Verdict.Stay.class::isInstance)
        .map(verdict -> ((Verdict.Stay) verdict).why())
        .collect(Collectors.joining());
  }

  Optional<Duration> nextLook() {
    return last.patience(now);
  }

  Binding binding() {
    return binding;
  }

  private Stage settle() {
    for (int round = 0; round < 30; round++) {
      Binding before = binding;
      Map<String, Delivery> reported = posted == null ? Map.of() : posted.deliveries();
      turn();
      if (before != null
          && before.object().equals(binding.object())
          && reported.equals(posted.deliveries())) {
        return this;
      }
    }
    throw new AssertionError("it never settles: " + binding.object().json());
  }

  private void turn() {
    Map<String, Cluster> fleet = new TreeMap<>();
    clusters.forEach((name, json) -> fleet.put(name, Cluster.of(new KubeObject(json.deepCopy()))));
    Set<String> next = Absences.doubted(fleet.values());
    calmSince = next.containsAll(doubted) ? calmSince : now;
    doubted = next;
    Map<String, Instant> sick = new TreeMap<>(sickSince);
    sick.keySet()
        .removeIf(
            name ->
                !isUp(name)
                    || binding.spec().clusters().stream()
                        .noneMatch(target -> target.name().equals(name)));
    KubeObject template =
        object(
            "{%s, metadata: {namespace: team, name: web, uid: a, generation: %d}, spec: {%s}}"
                .formatted(kind, generation, spec.formatted(replicas)));
    Outlook outlook = new Outlook(settings, doubted, calmSince, sick, Map.copyOf(stuck), now);
    Draft draft =
        Draft.of(
                new Situation(
                    template,
                    Optional.of(
                        PropagationPolicy.of(
                            object(
                                "{metadata: {namespace: team, name: p, uid: p}, spec: {%s}}"
                                    .formatted(policy)))),
                    Optional.ofNullable(binding),
                    List.of(),
                    fleet,
                    Set.of(),
                    Optional.ofNullable(posted),
                    outlook))
            .orElseThrow();
    last = draft.moving();
    last.move().ifPresent(_ -> stuck.clear());
    ObjectNode stored =
        draft.over(
            binding == null
                ? FleetResources.BINDINGS.blank(new Key("team", "web-deployment"))
                : binding.object().copy());
    Workload workload =
        new Workload(
            Binding.of(object(stored.toString())),
            template,
            List.of(),
            fleet,
            draft.scheduled(),
            "");
    Map<String, Delivery> deliveries = new TreeMap<>();
    Reach.involved(workload.binding().spec())
        .forEach(name -> deliveries.put(name, obey(workload, name)));
    posted = new Board.Entry(1, workload, deliveries);
    stored
        .withObjectProperty("spec")
        .set(
            "gracefulEvictionTasks",
            Json.tree(new Release(posted, fleet, outlook, _ -> List.of()).tasks()));
    binding = Binding.of(object(stored.toString()));
  }

  private Delivery obey(Workload workload, String name) {
    if (!isUp(name)) {
      return Delivery.waiting("The cluster is not Ready.", null);
    }
    if (workload.orderFor(name) == Workload.Order.REMOVE) {
      if (copies.remove(name) != null
          && copies.keySet().stream()
              .noneMatch(other -> isUp(other) && !sickSince.containsKey(other))) {
        unreplaced.add(name);
      }
      return Delivery.REMOVED;
    }
    if (workload.orderFor(name) == Workload.Order.KEEP || !workload.heldBackFrom(name).isEmpty()) {
      return Delivery.waiting("", copies.containsKey(name) ? copyOn(name) : null);
    }
    copies.put(name, Shares.of(workload.shares(), name));
    return Delivery.applied(copyOn(name));
  }

  private KubeObject copyOn(String name) {
    return object(
        "{apiVersion: apps/v1, kind: Deployment, spec: {replicas: 1}, status: {replicas: 1, updatedReplicas: 1, availableReplicas: %d}}"
            .formatted(sickSince.containsKey(name) ? 0 : 1));
  }

  private boolean isUp(String name) {
    return Json.text(clusters.get(name).at("/status/conditions/0/status")).equals("True");
  }

  private void readiness(String name, boolean ready) {
    ObjectNode cluster = clusters.get(name);
    cluster
        .withObject("/status")
        .set(
            "conditions",
            Json.tree(
                Condition.merge(List.of(), List.of(Condition.of("Ready", ready, "", "")), now)));
    ArrayNode taints = cluster.withArray("/spec/taints");
    taints.removeIf(taint -> Json.text(taint.path("key")).equals(Marks.NOT_READY_TAINT));
    if (!ready) {
      taints.add(Json.tree(new Taint(Marks.NOT_READY_TAINT, "", Taint.NO_SCHEDULE, "")));
    }
  }

  private static KubeObject object(String yaml) {
    return new KubeObject(
        (ObjectNode) (yaml.startsWith("{\"") ? Json.parse(yaml) : Yaml.parse(yaml)));
  }
}
