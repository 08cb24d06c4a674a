package dev.slipway.doctor.rules.scheduling;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.fit.Obstacle;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.KubeObject;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Words for a pod that other pods keep out. */
final class Rivals {
  private static final Pattern SHARE = Pattern.compile("(\\d{1,3})%");

  private Rivals() {}

  static Cause port(Stuck stuck, Obstacle.PortTaken first) {
    List<KubeObject> holders =
        stuck.obstacles(Obstacle.PortTaken.class).stream().map(Obstacle.PortTaken::holder).toList();
    String port =
        "hostPort "
            + first.port()
            + (Json.isTrue(stuck.pod().spec().path("hostNetwork")) ? " (by hostNetwork)" : "");
    return among(
        stuck,
        holders,
        "its " + port,
        stuck.cause(
            "host-port-taken",
            areOwn(stuck, holders)
                ? "%s needs %s, which only one pod on a node can have. %s"
                    .formatted(stuck.owner(), port, tooMany(stuck, holders))
                : "%s needs %s, which is already in use by %s: %s."
                    .formatted(stuck.owner(), port, owners(stuck, holders), stuck.reasons()),
            (areOwn(stuck, holders) ? "Run fewer replicas, add a node," : "Use another port,")
                + " or drop the host port for a Service"
                + stuck.edit()));
  }

  static Cause antiAffinity(Stuck stuck, Obstacle.Repelled first) {
    List<KubeObject> others =
        stuck.obstacles(Obstacle.Repelled.class).stream()
            .map(Obstacle.Repelled::other)
            .distinct()
            .toList();
    Ref author = first.own() ? stuck.owner() : stuck.cluster().topOwner(first.other());
    String rule = "required podAntiAffinity (%s)".formatted(first.term());
    return among(
        stuck,
        others,
        "its " + rule,
        stuck.cause(
            "anti-affinity-unmet",
            areOwn(stuck, others)
                ? "The %s of %s allows one pod for each value of that label. %s"
                    .formatted(rule, author, tooMany(stuck, others))
                : "The %s of %s keeps %s off %s, because of the pods of %s."
                    .formatted(
                        rule,
                        author,
                        stuck.owner(),
                        Prose.list(stuck.nearestNames()),
                        owners(stuck, others)),
            "Add a node, run fewer replicas, or narrow the anti-affinity or make it preferredDuringSchedulingIgnoredDuringExecution: `kubectl edit %s`."
                .formatted(author.arguments())));
  }

  static Cause claim(Stuck stuck, Obstacle.ClaimInUse used) {
    return among(
        stuck,
        List.of(used.holder()),
        "its ReadWriteOncePod claim " + used.claim(),
        stuck.cause(
            "claim-in-use",
            "%s mounts claim %s, whose access mode ReadWriteOncePod allows one pod, and pod %s has it."
                .formatted(stuck.owner(), used.claim(), used.holder().key()),
            "Run one pod on that claim, or give each its own, as a StatefulSet's volumeClaimTemplates do."));
  }

  /** The usual cause, unless the rivals are leaving or are the pod's own predecessors. */
  static Cause among(Stuck stuck, List<KubeObject> rivals, String rule, Cause usual) {
    return rivals.stream().anyMatch(KubeObject::terminating) || awaitsItsTurn(stuck, rivals)
        ? usual.info().passing()
        : deadlock(stuck, rivals, rule).orElse(usual);
  }

  /** A surge pod: all replicas have a place, and the rollout may stop an old one to free its. */
  private static boolean awaitsItsTurn(Stuck stuck, List<KubeObject> rivals) {
    Cluster cluster = stuck.cluster();
    List<KubeObject> own =
        rivals.stream().filter(it -> cluster.topOwner(it).equals(stuck.owner())).toList();
    return stuck.owner().is(Kinds.DEPLOYMENT)
        && own.stream().anyMatch(it -> !revision(it).equals(revision(stuck.pod().object())))
        && cluster
            .get(stuck.owner())
            .map(Workload::new)
            .filter(it -> own.size() >= it.wanted() && noneMayStop(it).isEmpty())
            .isPresent();
  }

  /** A rolling update whose new pod needs the place of an old one that may not stop first. */
  private static Optional<Cause> deadlock(Stuck stuck, List<KubeObject> rivals, String rule) {
    Cluster cluster = stuck.cluster();
    boolean predecessor =
        rivals.stream()
            .anyMatch(
                it ->
                    !it.terminating()
                        && cluster.topOwner(it).equals(stuck.owner())
                        && !revision(it).equals(revision(stuck.pod().object())));
    return cluster
        .get(stuck.owner())
        .filter(_ -> predecessor)
        .map(Workload::new)
        .filter(it -> it.ready() >= it.wanted())
        .flatMap(Rivals::noneMayStop)
        .map(
            setting ->
                stuck.cause(
                    "rollout-deadlocked",
                    "The rolling update of %s is deadlocked: %s keeps the new pod from starting while the old ones run on %s, and with %s no old pod stops first."
                        .formatted(stuck.owner(), rule, Prose.list(stuck.nearestNames()), setting),
                    "Set rollingUpdate.maxUnavailable to 1 and maxSurge to 0" + stuck.edit()));
  }

  private static String revision(KubeObject pod) {
    return pod.label("pod-template-hash") + pod.label("controller-revision-hash");
  }

  private static Optional<String> noneMayStop(Workload workload) {
    JsonNode limit =
        workload
            .object()
            .spec()
            .path(workload.ref().is(Kinds.DEPLOYMENT) ? "strategy" : "updateStrategy")
            .at("/rollingUpdate/maxUnavailable");
    Matcher share = SHARE.matcher(Json.text(limit));
    if (share.matches() && Long.parseLong(share.group(1)) * workload.wanted() < 100) {
      return Optional.of("maxUnavailable %s, which rounds down to 0,".formatted(share.group()));
    }
    return limit.isNumber() && Json.number(limit) == 0
        ? Optional.of("maxUnavailable 0")
        : Optional.empty();
  }

  private static boolean areOwn(Stuck stuck, List<KubeObject> rivals) {
    return rivals.stream().allMatch(it -> stuck.cluster().topOwner(it).equals(stuck.owner()));
  }

  private static String owners(Stuck stuck, List<KubeObject> rivals) {
    return Prose.list(rivals.stream().map(stuck.cluster()::topOwner).distinct().toList());
  }

  private static String tooMany(Stuck stuck, List<KubeObject> placed) {
    long wanted =
        stuck.cluster().get(stuck.owner()).map(it -> new Workload(it).wanted()).orElse(0L);
    return "It wants %s, but the %s it can use (%s) can hold only %s."
        .formatted(
            Prose.count(Math.max(wanted, placed.size() + 1L), "replica"),
            Prose.count(stuck.nearestNames().size(), "node"),
            Prose.list(stuck.nearestNames()),
            placed.size());
  }

  static Cause spread(Stuck stuck, Obstacle.Skewed skewed) {
    String rule =
        "The topology spread constraint of %s (topologyKey %s, maxSkew %s, DoNotSchedule) "
            .formatted(stuck.owner(), skewed.topologyKey(), skewed.maxSkew());
    String counts =
        Prose.list(
            skewed.counts().entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(it -> it.getValue() + " in " + it.getKey())
                .toList());
    String soften = "set whenUnsatisfiable: ScheduleAnyway" + stuck.edit();
    if (skewed.counts().size() < skewed.minDomains()) {
      return stuck.cause(
          "spread-unmet",
          rule
              + "has minDomains %s, but there are only %s, so none may hold more than %s (now %s)."
                  .formatted(
                      skewed.minDomains(),
                      Prose.count(skewed.counts().size(), "domain"),
                      Prose.count(skewed.maxSkew(), "pod"),
                      counts),
          "Add a node in another domain, lower minDomains, or " + soften);
    }
    int fewest = Collections.min(skewed.counts().values());
    List<Obstacle> inEmptiest =
        stuck.cluster().all(Kinds.NODE).stream()
            .filter(
                node ->
                    skewed.counts().getOrDefault(node.label(skewed.topologyKey()), -1) == fewest)
            .flatMap(node -> stuck.judgement().at(node.name()).stream())
            .toList();
    String remedy = "Make room in the emptiest domain, raise maxSkew, or ";
    if (inEmptiest.stream()
        .anyMatch(it -> it instanceof Obstacle.Tainted || it instanceof Obstacle.Cordoned)) {
      remedy =
          "Set nodeTaintsPolicy: Honor on the constraint so that tainted nodes do not count, or ";
    } else if (inEmptiest.stream().anyMatch(Obstacle.Unmatched.class::isInstance)) {
      remedy = "Set nodeAffinityPolicy: Honor on the constraint, or ";
    }
    return stuck.cause(
        "spread-unmet",
        rule
            + "counts a domain that the pod cannot use: there are %s, so one more pod on %s would exceed the skew."
                .formatted(counts, Prose.list(stuck.nearestNames())),
        remedy + soften);
  }
}
