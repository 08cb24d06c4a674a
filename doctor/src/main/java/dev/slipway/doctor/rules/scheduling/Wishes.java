package dev.slipway.doctor.rules.scheduling;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.fit.Obstacle;
import dev.slipway.doctor.fit.PodTerm;
import dev.slipway.doctor.fit.Taint;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Words for a pod that asks for a kind of node which there is none of. */
final class Wishes {
  private Wishes() {}

  static Cause missingNode(Stuck stuck, Obstacle.NotNamed named) {
    return stuck.cause(
        "node-missing",
        "The required nodeAffinity of %s names node %s, which does not exist. The nodes are %s."
            .formatted(stuck.owner(), Prose.list(named.names()), Prose.list(stuck.nearestNames())),
        "Name one of those" + stuck.edit());
  }

  static Cause label(Stuck stuck, Obstacle.Unmatched first) {
    List<KubeObject> nodes = stuck.nearest();
    List<Obstacle.Unmatched> unmet =
        stuck.judgement().byNode().values().stream()
            .flatMap(List::stream)
            .filter(Obstacle.Unmatched.class::isInstance)
            .map(Obstacle.Unmatched.class::cast)
            .distinct()
            .toList();
    Optional<Obstacle.Unmatched> nowhere =
        unmet.stream()
            .filter(
                it ->
                    nodes.stream()
                        .noneMatch(
                            node -> it.requirement().holdsFor(node.metadata().path("labels"))))
            .findFirst();
    if (nowhere.isEmpty()) {
      return stuck.cause(
          "node-label-unmatched",
          "No node has all the labels that the %s of %s requires at once: %s."
              .formatted(first.field(), stuck.owner(), stuck.reasons()),
          "Label one node with all of them, or drop one requirement" + stuck.edit());
    }
    Selector.Requirement wanted = nowhere.get().requirement();
    String value = wanted.values().isEmpty() ? "" : wanted.values().getFirst();
    String relabel =
        List.of("In", "Exists").contains(wanted.operator())
            ? " Or label a node: `kubectl label --overwrite node NODE %s`."
                .formatted(Prose.shell(wanted.key() + "=" + value))
            : "";
    return stuck.cause(
        "node-label-unmatched",
        "The %s of %s requires the node label %s, which no node matches, so its pods stay Pending. %s"
            .formatted(
                nowhere.get().field(),
                stuck.owner(),
                wanted,
                whatNodesHave(nodes, wanted.key(), value)),
        "Correct or remove that %s".formatted(nowhere.get().field()) + stuck.edit() + relabel);
  }

  static String whatNodesHave(List<KubeObject> nodes, String key, String value) {
    List<String> values = valuesOf(nodes, key);
    if (!values.isEmpty()) {
      return "The nodes have %s.%s"
          .formatted(
              Prose.list(values.stream().map(it -> key + "=" + it).toList()),
              Spelling.nearest(value, values)
                  .filter(it -> !it.equals(value))
                  .map(" Was %s meant?"::formatted)
                  .orElse(""));
    }
    List<String> keys =
        nodes.stream()
            .flatMap(node -> node.labels().keySet().stream())
            .distinct()
            .sorted()
            .toList();
    String lastPart = key.substring(key.indexOf('/') + 1);
    return "No node has a label %s%s."
        .formatted(
            key,
            keys.stream()
                .filter(
                    it ->
                        it.endsWith("/" + lastPart)
                            || (lastPart.equals("master") && it.endsWith("/control-plane")))
                .max(Comparator.naturalOrder())
                .or(() -> Spelling.nearest(key, keys))
                .map(it -> "; the nearest is " + it + "=" + valuesOf(nodes, it).getFirst())
                .orElse(""));
  }

  private static List<String> valuesOf(List<KubeObject> objects, String key) {
    return objects.stream()
        .filter(it -> it.metadata().path("labels").has(key))
        .map(it -> it.label(key))
        .distinct()
        .sorted()
        .toList();
  }

  static Cause topologyKey(Stuck stuck, Obstacle.NoDomain missing) {
    return stuck.cause(
        "topology-key-missing",
        "%s has topologyKey %s in its %s, and a node without that label is ruled out. %s"
            .formatted(
                stuck.owner(),
                missing.topologyKey(),
                missing.field(),
                whatNodesHave(stuck.cluster().all(Kinds.NODE), missing.topologyKey(), "")),
        "Label the nodes with `kubectl label node NODE %s`, or use kubernetes.io/hostname, or make the rule a preference%s"
            .formatted(Prose.shell(missing.topologyKey() + "=VALUE"), stuck.edit()));
  }

  static Cause volume(Stuck stuck, Obstacle.VolumeElsewhere volume) {
    List<String> reach =
        stuck.cluster().all(Kinds.NODE).stream()
            .filter(node -> volume.where().unmetBy(node).isEmpty())
            .map(KubeObject::name)
            .toList();
    return stuck.cause(
        "volume-node-conflict",
        "Claim %s of %s depends on %s, whose node affinity (%s) allows %s, but the pod may only run on %s."
            .formatted(
                volume.claim(),
                stuck.owner(),
                Ref.of(volume.source()),
                volume.where(),
                reach.isEmpty() ? "no node that exists" : "only " + Prose.list(reach),
                Prose.list(stuck.nearestNames())),
        reach.isEmpty()
            ? "Bring back a node with %s, or move the data to a new volume and claim."
                .formatted(volume.where())
            : "Let the pod run on %s, where its volume is%s"
                .formatted(Prose.list(reach), stuck.edit()));
  }

  static Cause companion(Stuck stuck, Obstacle.NoCompanion lonely) {
    PodTerm term = lonely.term();
    List<Pod> matching =
        stuck.cluster().pods().all().stream()
            .filter(pod -> !pod.finished() && term.selector().matches(pod.object()))
            .toList();
    List<Pod> inScope =
        matching.stream()
            .filter(
                pod ->
                    term.namespaceSelector().isPresent()
                        || term.namespaces().contains(pod.namespace()))
            .toList();
    String rule = "%s has a required podAffinity to pods with %s, ".formatted(stuck.owner(), term);
    String fix =
        "Start those pods, or correct the term's labelSelector or namespaces, or make it preferred"
            + stuck.edit();
    if (!inScope.isEmpty()) {
      List<String> nodes =
          inScope.stream().map(Pod::node).filter(it -> !it.isEmpty()).distinct().toList();
      Cause cause =
          stuck.cause(
              "pod-affinity-unmet",
              rule
                  + (nodes.isEmpty()
                      ? "but none of them has a node yet."
                      : "which run on %s, where it cannot go.".formatted(Prose.list(nodes))),
              fix);
      return nodes.isEmpty() ? cause.lastResort().passing() : cause;
    }
    String elsewhere =
        matching.isEmpty()
            ? nearestLabel(stuck, term)
            : " There are such pods in namespace %s, which the term does not list."
                .formatted(Prose.list(matching.stream().map(Pod::namespace).distinct().toList()));
    return stuck
        .cause(
            "pod-affinity-unmet",
            rule
                + "but no such pod exists in %s.%s"
                    .formatted(
                        term.namespaces().isEmpty()
                            ? "the selected namespaces"
                            : "namespace " + Prose.list(term.namespaces()),
                        elsewhere),
            fix)
        .passing();
  }

  private static String nearestLabel(Stuck stuck, PodTerm term) {
    List<KubeObject> pods =
        term.namespaces().stream()
            .flatMap(it -> stuck.cluster().in(Kinds.POD, it).stream())
            .toList();
    return term.selector().requirements().stream()
        .filter(it -> !valuesOf(pods, it.key()).isEmpty())
        .findFirst()
        .map(
            it ->
                " The pods there have %s."
                    .formatted(
                        Prose.list(
                            valuesOf(pods, it.key()).stream()
                                .map(value -> it.key() + "=" + value)
                                .toList())))
        .orElse("");
  }

  static Cause taint(Stuck stuck, Taint taint) {
    List<String> tolerated =
        Json.items(stuck.pod().spec().path("tolerations"))
            .filter(it -> !Json.text(it.path("key")).startsWith("node.kubernetes.io/"))
            .map(
                it ->
                    new Taint(
                            Json.text(it.path("key")),
                            Json.text(it.path("value")),
                            Json.text(it.path("effect")))
                        .toString())
            .toList();
    String node = stuck.nearestNames().getFirst();
    return stuck.cause(
        "taint-not-tolerated",
        "%s has no toleration for the nodes that it could run on: %s.%s"
            .formatted(
                stuck.owner(),
                stuck.reasons(),
                tolerated.isEmpty()
                    ? ""
                    : " It tolerates only %s.".formatted(Prose.list(tolerated))),
        taint.tellsOfHealth()
            ? "Mend the node, and the taint goes: `kubectl describe node %s`."
                .formatted(Prose.shell(node))
            : "Add %s to its tolerations%s Or remove the taint: `kubectl taint node %s %s`."
                .formatted(
                    taint.toleration(), stuck.edit(), Prose.shell(node), Prose.shell(taint + "-")));
  }
}
