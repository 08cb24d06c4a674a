package dev.slipway.fleet.place;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.policy.Placement;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.kube.object.Kind;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Builds a request for a Deployment. Targets are written as {@code "a=2 b=1"}. */
final class Workload {
  static final String DUPLICATED = "'replicaScheduling': {'replicaSchedulingType': 'Duplicated'}";
  static final String EQUAL = "'replicaScheduling': {}";
  static final String DYNAMIC =
      "'replicaScheduling': {'weightPreference': {'dynamicWeight': 'AvailableReplicas'}}";
  static final String AGGREGATED =
      "'replicaScheduling': {'replicaDivisionPreference': 'Aggregated'}";

  // The FNV-1a hashes of "a" and "b" are 0xe40c292c and 0xe70c2de5.
  static final String EVEN_UID = "a";
  static final String ODD_UID = "b";

  private final String placement;
  private OptionalInt replicas;
  private String uid = EVEN_UID;
  private List<Target> current = List.of();
  private String currentAffinity = "";
  private Set<String> barred = Set.of();
  private boolean afresh;

  /** The placement is given as its JSON fields. */
  Workload(int replicas, String... placement) {
    this.replicas = OptionalInt.of(replicas);
    this.placement = "{" + String.join(", ", placement) + "}";
  }

  /** Static weights, written as {@code "a=2 b=1"}. */
  static String weights(String weights) {
    return targets(weights).stream()
        .map(
            each ->
                "{'targetCluster': {'clusterNames': ['%s']}, 'weight': %d}"
                    .formatted(each.name(), each.replicas()))
        .collect(
            Collectors.joining(
                ", ", "'replicaScheduling': {'weightPreference': {'staticWeightList': [", "]}}"));
  }

  static String spread(String... constraints) {
    return "'spreadConstraints': [" + String.join(", ", constraints) + "]";
  }

  /** A constraint by a field, or by the label {@code rack}. */
  static String by(String what, int min, int max) {
    return "{'%s': '%s', 'minGroups': %d, 'maxGroups': %d}"
        .formatted(what.equals("rack") ? "spreadByLabel" : "spreadByField", what, min, max);
  }

  private static List<Target> targets(String text) {
    return Pattern.compile("(\\w+)=(\\d+)")
        .matcher(text)
        .results()
        .map(match -> new Target(match.group(1), Integer.parseInt(match.group(2))))
        .toList();
  }

  Workload scaledTo(int count) {
    replicas = OptionalInt.of(count);
    return this;
  }

  Workload withoutReplicas() {
    replicas = OptionalInt.empty();
    return this;
  }

  Workload uid(String value) {
    uid = value;
    return this;
  }

  Workload now(String targets) {
    current = targets(targets);
    return this;
  }

  Workload after(Decision.Placed placed) {
    current = placed.targets();
    afresh = false;
    return inGroup(placed.affinityName());
  }

  Workload inGroup(String name) {
    currentAffinity = name;
    return this;
  }

  Workload barredFrom(String cluster) {
    barred = Set.of(cluster);
    return this;
  }

  Workload afresh() {
    afresh = true;
    return this;
  }

  Request request() {
    return new Request(
        uid,
        new Kind("apps/v1", "Deployment"),
        replicas,
        Map.of(),
        Json.read(Site.parse(placement), Placement.class),
        current,
        currentAffinity,
        barred,
        afresh);
  }

  Decision decide(List<Site> sites) {
    return Scheduler.place(request(), sites.stream().map(Site::cluster).toList());
  }

  String on(Site... sites) {
    return on(List.of(sites));
  }

  /** The targets, or the reason and message. */
  String on(List<Site> sites) {
    return switch (decide(sites)) {
      case Decision.Placed placed ->
          placed.targets().stream()
              .map(target -> target.name() + "=" + target.replicas())
              .collect(Collectors.joining(" "));
      case Decision.Unplaced unplaced -> unplaced.reason() + ": " + unplaced.message();
    };
  }

  /** The verdicts, as {@code "+a: why"} for a cluster that is taken and {@code "-a: why"}. */
  List<String> verdicts(List<Site> sites) {
    return decide(sites).verdicts().stream()
        .map(each -> (each.taken() ? "+" : "-") + each.cluster() + ": " + each.reason())
        .toList();
  }

  @Override
  public String toString() {
    return request().toString();
  }
}
