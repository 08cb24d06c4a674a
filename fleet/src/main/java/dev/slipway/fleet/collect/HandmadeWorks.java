package dev.slipway.fleet.collect;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.WorkSpec;
import dev.slipway.fleet.api.work.WorkStatus;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.dispatch.Copies;
import dev.slipway.fleet.dispatch.Dispatcher;
import dev.slipway.fleet.dispatch.Link;
import dev.slipway.fleet.member.Members;
import dev.slipway.fleet.render.Manifests;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Delivers the Works that users and other controllers put into a cluster's namespace themselves.
 */
public final class HandmadeWorks implements AutoCloseable, Dispatcher.Observer {
  private static final Duration SETTLE = Duration.ofMillis(100);

  private final Works works;
  private final Members members;
  private final Dispatcher dispatcher;
  private final WorkQueue<Key> queue = new WorkQueue<>("handmade works");

  public HandmadeWorks(Works works, Members members, Dispatcher dispatcher) {
    this.works = works;
    this.members = members;
    this.dispatcher = dispatcher;
    works
        .cache()
        .listen(
            (key, _, after) -> {
              if (after != null && after.template() == null) {
                queue.add(key);
              }
            });
    dispatcher.observe(this);
  }

  public void start() {
    queue.start(
        4,
        key ->
            works
                .cache()
                .get(key)
                .filter(work -> work.template() == null)
                .map(this::reconcile)
                .orElse(Outcome.DONE));
  }

  @Override
  public void copyChanged(KubeObject copy) {
    if (copy.annotation(Marks.TEMPLATE_UID).isEmpty()) {
      queue.addAfter(workOf(copy), SETTLE);
    }
  }

  @Override
  public void reachChanged(String cluster) {
    works.handmadeFor(cluster).forEach(work -> queue.add(work.object().key()));
  }

  @Override
  public void close() {
    queue.close();
  }

  private Outcome reconcile(Work work) {
    KubeObject object = work.object();
    String cluster =
        work.cluster()
            .filter(
                name ->
                    members
                        .cluster(name)
                        .filter(member -> !member.object().terminating())
                        .isPresent())
            .orElse(null);
    if (cluster == null) {
      // A cluster that leaves the fleet keeps what it has.
      if (object.terminating()) {
        works.release(work);
      }
      return Outcome.DONE;
    }
    if (!object.terminating() && !object.finalizers().contains(Marks.WORK_FINALIZER)) {
      ObjectNode guarded = object.copy();
      guarded
          .withObjectProperty("metadata")
          .withArrayProperty("finalizers")
          .add(Marks.WORK_FINALIZER);
      works.store(guarded);
      return Outcome.DONE;
    }
    WorkSpec spec = Json.read(object.spec(), WorkSpec.class);
    List<KubeObject> manifests =
        spec.workload() == null
            ? List.of()
            : spec.workload().manifests().stream().map(KubeObject::new).toList();
    if (!removeUnwanted(work, cluster, spec, manifests)) {
      return Outcome.DONE;
    }
    if (object.terminating()) {
      works.release(work);
      return Outcome.DONE;
    }
    return deliver(work, cluster, spec, manifests);
  }

  /**
   * Removes what the Work no longer lists, or all of it if it is deleted. True once none is left.
   */
  private boolean removeUnwanted(
      Work work, String cluster, WorkSpec spec, List<KubeObject> manifests) {
    Map<Ref, Kind> unwanted = new LinkedHashMap<>();
    for (WorkStatus.ManifestStatus sent : work.status().manifestStatuses()) {
      WorkStatus.Identifier id = sent.identifier();
      Kind kind =
          new Kind(
              id.group().isEmpty() ? id.version() : id.group() + "/" + id.version(), id.kind());
      unwanted.put(Ref.of(kind, new Key(id.namespace(), id.name())), kind);
    }
    for (KubeObject manifest : manifests) {
      unwanted.compute(
          Ref.of(manifest), (_, _) -> work.object().terminating() ? manifest.kind() : null);
    }
    for (Map.Entry<Ref, Kind> object : unwanted.entrySet()) {
      Link.Availability reach = dispatcher.reach(cluster, object.getValue());
      if (reach instanceof Link.Availability.Open(Copies copies) && !spec.suspendDispatching()) {
        copies.remove(object.getKey().key(), ownerLabel(work), spec.preserveResourcesOnDeletion());
      } else if (!(reach instanceof Link.Availability.NotServed)) {
        return false;
      }
    }
    return true;
  }

  private Outcome deliver(Work work, String cluster, WorkSpec spec, List<KubeObject> manifests) {
    List<WorkStatus.Identifier> identifiers = new ArrayList<>();
    List<Delivery> deliveries = new ArrayList<>();
    for (KubeObject manifest : manifests) {
      String plural = "";
      switch (dispatcher.reach(cluster, manifest.kind())) {
        case Link.Availability.Pending _ -> {
          return Outcome.DONE;
        }
        case Link.Availability.Closed(String why) -> deliveries.add(Delivery.waiting(why, null));
        case Link.Availability.NotServed _ ->
            deliveries.add(Delivery.failed(Link.notServed(manifest.kind()), null));
        case Link.Availability.Open(Copies copies) -> {
          plural = copies.resource().plural();
          deliveries.add(put(work, manifest, copies, spec.suspendDispatching()));
        }
      }
      identifiers.add(
          Works.identifier(identifiers.size(), manifest.kind(), plural, manifest.key()));
    }
    works.report(work, identifiers, deliveries, spec.suspendDispatching());
    return deliveries.stream().allMatch(Delivery::isApplied)
        ? Outcome.DONE
        : Outcome.again(Copies.FOREIGN_CHECK);
  }

  private Delivery put(Work work, KubeObject listed, Copies copies, boolean suspended) {
    if (!Manifests.canBeMarked(listed.json())
        || listed.namespace().isEmpty() == copies.resource().namespaced()) {
      return Delivery.failed(
          "The metadata of %s must hold a name, and a namespace only if its kind has one."
              .formatted(listed),
          null);
    }
    // Two Works for one object would undo each other's writes for ever.
    Optional<Key> rival =
        Optional.ofNullable(copies.seen(listed.key()))
            .map(HandmadeWorks::workOf)
            .filter(
                holder ->
                    !holder.equals(work.object().key()) && works.cache().get(holder).isPresent());
    if (rival.isPresent()) {
      return Delivery.failed("%s belongs to the Work %s.".formatted(listed, rival.get()), null);
    }
    ObjectNode manifest = Manifests.portable(listed);
    Manifests.mark(manifest, work.object().key(), Map.ofEntries(ownerLabel(work)), Map.of());
    try {
      return suspended ? copies.compare(manifest) : copies.put(manifest, ownerLabel(work));
    } catch (ApiException e) {
      return Delivery.failed(e.getMessage(), copies.seen(listed.key()));
    }
  }

  private static Key workOf(KubeObject copy) {
    return new Key(copy.annotation(Marks.WORK_NAMESPACE), copy.annotation(Marks.WORK_NAME));
  }

  private static Map.Entry<String, String> ownerLabel(Work work) {
    return Map.entry(Marks.WORK_ID, work.object().uid());
  }
}
