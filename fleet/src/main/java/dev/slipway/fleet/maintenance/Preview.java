package dev.slipway.fleet.maintenance;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.binding.Loan;
import dev.slipway.fleet.binding.Moves;
import dev.slipway.fleet.binding.Notes;
import dev.slipway.fleet.failover.Maintenance;
import dev.slipway.fleet.failover.Shares;
import dev.slipway.fleet.failover.Verdict;
import dev.slipway.fleet.kinds.Kinds;
import dev.slipway.fleet.taint.Taints;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Asks the hub's own rules what each stage will move, once the earlier ones have ended well. */
record Preview(Holdings now) {
  /** Of what runs pods, and of whatever else moves. */
  List<Fate> fates(Stage stage) {
    List<String> leaving =
        stage.members().stream().filter(Candidate::upgrades).map(Candidate::name).toList();
    Holdings then =
        new Holdings(
            now.hub(),
            now.clusters().stream().map(cluster -> during(leaving, cluster)).toList(),
            now.bindings().stream()
                .map(binding -> stage.number() == 1 ? binding : returned(binding))
                .toList(),
            now.settings());
    List<Fate> fates = new ArrayList<>();
    for (String member : stage.names()) {
      for (Binding binding : then.bindings()) {
        if (Loan.isOwed(binding, member)) {
          fates.add(new Fate(Ref.of(binding), member, Fate.Kind.RETURNS, "", false));
        } else if (leaving.contains(member) && Holdings.isPlacedOn(member, binding)) {
          fate(binding, member, leaving, then).ifPresent(fates::add);
        }
      }
    }
    return fates;
  }

  private static Optional<Fate> fate(
      Binding binding, String member, List<String> leaving, Holdings then) {
    Ref workload = Ref.of(binding);
    boolean healthy = Holdings.isHealthyOn(member, binding);
    return switch (then.lending(binding)) {
      case Verdict.Move move ->
          Optional.of(
              new Fate(
                  workload,
                  member,
                  Fate.Kind.MOVES,
                  route(binding, member, move.to().targets()),
                  healthy));
      case Verdict.Stay stay when runsPods(binding) ->
          Optional.of(
              new Fate(
                  workload,
                  member,
                  then.outlives(leaving, binding) ? Fate.Kind.COVERED : Fate.Kind.EXPOSED,
                  stay.why(),
                  healthy));
      case Verdict.Stay _, Verdict.Later _, Verdict.Settled _ -> Optional.empty();
    };
  }

  private static boolean runsPods(Binding binding) {
    return binding.spec().replicas() > 0
        || !binding.spec().components().isEmpty()
        || Kinds.of(binding.templateKind()).podSpecPath().isPresent();
  }

  private static String route(Binding binding, String member, List<Target> after) {
    List<Target> before = binding.spec().clusters();
    String gaining = Prose.list(Shares.gaining(before, after));
    return Notes.of(binding).divided()
        ? "%s to %s".formatted(Prose.count(Shares.of(before, member), "replica"), gaining)
        : "a copy to " + gaining;
  }

  /**
   * A member whose maintenance is unfinished now will be well by the time that another's begins.
   */
  private static Cluster during(List<String> leaving, Cluster cluster) {
    boolean leaves = leaving.contains(cluster.name());
    boolean mended = !leaves && Docket.on(cluster).isPresent();
    if (!leaves && !mended) {
      return cluster;
    }
    List<Taint> taints = new ArrayList<>(cluster.spec().taints());
    taints.removeIf(taint -> Maintenance.is(taint) || (mended && Taints.followsReadiness(taint)));
    ObjectNode object = cluster.object().copy();
    if (leaves) {
      taints.add(Maintenance.UNDER_WAY.taint());
    } else {
      object
          .withObjectProperty("status")
          .set(
              "conditions",
              Json.tree(
                  Condition.merge(
                      cluster.status().conditions(),
                      List.of(Condition.of("Ready", true, "", "")),
                      Instant.EPOCH)));
    }
    object.withObjectProperty("spec").set("taints", Json.tree(taints));
    return Cluster.of(new KubeObject(object));
  }

  private static Binding returned(Binding binding) {
    Loan loan = Moves.of(binding).loan();
    if (loan == null) {
      return binding;
    }
    ObjectNode object = binding.object().copy();
    object.withObjectProperty("spec").set("clusters", Json.tree(loan.before()));
    Notes notes = Notes.of(binding);
    object
        .withObject("/metadata/annotations")
        .put(Notes.ANNOTATION, Json.objectOf(notes).put("affinity", loan.affinity()).toString())
        .remove(Moves.ANNOTATION);
    return Binding.of(new KubeObject(object));
  }
}
