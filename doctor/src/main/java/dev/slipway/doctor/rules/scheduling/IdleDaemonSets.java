package dev.slipway.doctor.rules.scheduling;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.fit.Fit;
import dev.slipway.doctor.fit.Judgement;
import dev.slipway.doctor.fit.Obstacle;
import dev.slipway.doctor.fit.Taint;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * DaemonSets that match no node. They have no Pending pod to show for it, and many are meant for
 * nodes that a cluster need not have.
 */
final class IdleDaemonSets implements Rule {
  private static final String CODE = "daemon-set-matches-no-node";
  private static final String OLD_ROLE = "node-role.kubernetes.io/master";

  @Override
  public void examine(Cluster cluster, Notes notes) {
    List<Workload> idle =
        cluster.all(Kinds.DAEMON_SET).stream()
            .filter(set -> set.status().has("observedGeneration") && !set.terminating())

            // An operator keeps one ready for each feature, and labels the nodes that have it.
            .filter(set -> cluster.owner(set).isEmpty())
            .map(Workload::new)
            .filter(set -> set.wanted() == 0)
            .toList();
    List<KubeObject> nodes = cluster.all(Kinds.NODE);
    if (idle.isEmpty() || nodes.isEmpty() || !cluster.knows(Kinds.NODE, "")) {
      return;
    }
    Fit fit = new Fit(nodes, List.of(), _ -> Optional.empty());
    for (Workload set : idle) {
      ObjectNode pod = Json.object().set("spec", set.podSpec());
      Judgement judgement = fit.judge(new KubeObject(pod));
      List<List<Obstacle>> chosen =
          judgement.byNode().values().stream()
              .filter(
                  obstacles -> obstacles.stream().noneMatch(Obstacle.Unmatched.class::isInstance))
              .toList();
      if (chosen.isEmpty()) {
        unmatched(set.ref(), nodes, judgement, notes);
      } else {
        tainted(set.ref(), chosen, notes);
      }
    }
  }

  private static void unmatched(Ref set, List<KubeObject> nodes, Judgement judgement, Notes notes) {
    judgement.byNode().values().stream()
        .flatMap(List::stream)
        .filter(Obstacle.Unmatched.class::isInstance)
        .map(Obstacle.Unmatched.class::cast)
        .distinct()
        .min(
            Comparator.comparing(
                it ->
                    nodes.stream()
                        .anyMatch(
                            node -> it.requirement().holdsFor(node.metadata().path("labels")))))
        .ifPresent(
            unmet -> {
              Selector.Requirement wanted = unmet.requirement();
              String value = wanted.values().isEmpty() ? "" : wanted.values().getFirst();
              Cause cause =
                  Cause.of(
                          CODE,
                          set,
                          "%s runs no pod: no node matches its %s, which requires the label %s. %s"
                              .formatted(
                                  set,
                                  unmet.field(),
                                  wanted,
                                  Wishes.whatNodesHave(nodes, wanted.key(), value)),
                          "If it should run here, label a node, or correct the %s with `kubectl edit %s`."
                              .formatted(unmet.field(), set.arguments()))
                      .passing();
              notes.cause(cause.explains(set));
              if (isSlip(nodes, wanted.key(), value)) {
                notes.cause(cause.warning().always());
              } else if (!set.namespace().equals("kube-system")) {
                // Managed clusters keep a dozen there, for hardware that may never come.
                notes.cause(cause.info().always());
              }
            });
  }

  /** Whether nodes have the label in all but its spelling. */
  private static boolean isSlip(List<KubeObject> nodes, String key, String value) {
    List<String> keys =
        nodes.stream().flatMap(node -> node.labels().keySet().stream()).distinct().toList();
    if (keys.contains(key)) {
      return nodes.stream().noneMatch(node -> node.label(key).equals(value))
          && nodes.stream().anyMatch(node -> node.label(key).equalsIgnoreCase(value));
    }
    String prefix = key.substring(0, key.indexOf('/') + 1);
    List<String> siblings =
        keys.stream()
            .filter(it -> it.startsWith(prefix))
            .map(it -> it.substring(prefix.length()))
            .toList();
    return key.equals(OLD_ROLE)
        ? siblings.contains("control-plane")
        : Spelling.nearest(key.substring(prefix.length()), siblings).isPresent();
  }

  private static void tainted(Ref set, List<List<Obstacle>> chosen, Notes notes) {
    List<List<Taint>> taints =
        chosen.stream()
            .map(
                obstacles ->
                    obstacles.stream()
                        .filter(Obstacle.Tainted.class::isInstance)
                        .map(it -> ((Obstacle.Tainted) it).taint())
                        .filter(taint -> !taint.tellsOfHealth())
                        .toList())
            .toList();
    if (taints.stream().anyMatch(List::isEmpty)) {
      return;
    }
    Taint first = taints.getFirst().getFirst();
    Cause cause =
        Cause.of(
                CODE,
                set,
                "%s runs no pod: every node that it selects has a taint that it does not tolerate, such as %s."
                    .formatted(set, first),
                "Add %s to its tolerations with `kubectl edit %s`."
                    .formatted(first.toleration(), set.arguments()))
            .passing();
    notes.cause(cause.explains(set));
    notes.cause(cause.warning().always());
  }
}
