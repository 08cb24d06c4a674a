package dev.slipway.fleet.bind;

import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.HubView;
import dev.slipway.fleet.binding.Moves;
import dev.slipway.fleet.binding.Reach;
import dev.slipway.fleet.binding.Workload;
import dev.slipway.fleet.kinds.Dependency;
import dev.slipway.fleet.template.Content;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which templates have to be looked at again after which change. */
record Triggers(HubView hub, Board board, Consumer<Ref> enqueue) {
  void listen() {

    Exposures.listen(hub, enqueue);
    hub.templates().onKindKnown(this::kindKnown);
    hub.interpreters().onChange(this::kindKnown);
    hub.bindings().listen((_, before, after) -> bindingChanged(before, after));
    new PolicyTriggers(hub, enqueue).listen();
    hub.policies().onSettingsChange(() -> enqueueBound(_ -> true));
    hub.members().clusters().listen((_, before, after) -> clusterChanged(before, after));
    board.onReport(
        (ref, entry) -> {
          Binding binding = entry.workload().binding();
          if (binding.object().terminating()
              ? entry.complete()
              : dependsOnHealth(ref, entry.workload())) {
            enqueue.accept(ref);
          }
        });
  }

  private boolean dependsOnHealth(Ref ref, Workload workload) {
    BindingSpec spec = workload.binding().spec();
    return !spec.gracefulEvictionTasks().isEmpty()
        || (spec.failover() != null && spec.failover().application() != null)
        || Moves.of(workload.binding()).handover() != null
        || spec.clusters().stream()
            .flatMap(target -> hub.members().cluster(target.name()).stream())
            .flatMap(Triggers::unschedulable)
            .anyMatch(ref::equals);
  }

  private static Stream<Ref> unschedulable(Cluster cluster) {
    return cluster.unschedulable().stream()
        .map(
            each ->
                Ref.of(Resource.DEPLOYMENTS.kind(), new Key(each.namespace(), each.deployment())));
  }

  private void kindKnown(Kind kind) {
    hub.templates().refs(kind).forEach(enqueue);
    enqueueBound(ref -> ref.is(kind));
  }

  private void bindingChanged(@Nullable Binding before, @Nullable Binding after) {
    if (before != null && after != null && Content.same(before.object(), after.object())) {
      return;
    }
    for (Binding binding : present(before, after)) {
      hub.templates().follow(binding.templateKind());
      enqueue.accept(Ref.of(binding));
      for (Dependency dependency : Reach.dependencies(binding)) {
        hub.templates().follow(dependency.servedKind());
        enqueue.accept(Reach.refOf(dependency));
      }
    }
  }

  private void clusterChanged(@Nullable Cluster before, @Nullable Cluster after) {
    if (before == null || after == null || !selectable(before).equals(selectable(after))) {
      enqueueBound(_ -> true);
    } else if (!before.unschedulable().equals(after.unschedulable())) {
      Stream.of(before, after)
          .flatMap(Triggers::unschedulable)
          .filter(ref -> board.get(ref).isPresent())
          .forEach(enqueue);
    }
  }

  private static List<Object> selectable(Cluster cluster) {
    KubeObject object = cluster.object();
    return List.of(
        object.uid(),
        object.labels(),
        object.terminating(),
        object.annotation(Marks.DELETE_WORKLOADS),
        cluster.spec(),
        cluster.ready(),
        cluster.status().apiEnablements());
  }

  private void enqueueBound(Predicate<Ref> test) {
    hub.bindings().all().stream().map(Ref::of).filter(test).forEach(enqueue);
  }

  private static <T> List<T> present(@Nullable T before, @Nullable T after) {
    List<T> present = new ArrayList<>();
    if (before != null) {
      present.add(before);
    }
    if (after != null) {
      present.add(after);
    }
    return present;
  }
}
