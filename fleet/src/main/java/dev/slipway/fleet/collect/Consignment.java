package dev.slipway.fleet.collect;

import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.WorkSpec;
import dev.slipway.fleet.api.work.WorkStatus;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.dispatch.Copies;
import dev.slipway.fleet.dispatch.Link;
import dev.slipway.fleet.render.Manifests;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** One handmade Work on its way to its member, from the hub or by the member's agent. */
final class Consignment {
  private final Work work;
  private final Works works;
  private final Function<Kind, Link.Availability> reach;
  private final WorkSpec spec;
  private final List<KubeObject> manifests;

  Consignment(Work work, Works works, Function<Kind, Link.Availability> reach) {
    this.work = work;
    this.works = works;
    this.reach = reach;
    spec = work.spec();
    manifests =
        spec.workload() == null
            ? List.of()
            : spec.workload().manifests().stream().map(KubeObject::new).toList();
  }

  static Key workOf(KubeObject copy) {
    return new Key(copy.annotation(Marks.WORK_NAMESPACE), copy.annotation(Marks.WORK_NAME));
  }

  /**
   * Removes what the Work no longer lists, or all of it if it is deleted. True once none is left.
   */
  boolean removeUnwanted() {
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
      Link.Availability found = reach.apply(object.getValue());
      if (found instanceof Link.Availability.Open(Copies copies) && !spec.suspendDispatching()) {
        copies.remove(object.getKey().key(), ownerLabel(), spec.preserveResourcesOnDeletion());
      } else if (!(found instanceof Link.Availability.NotServed)) {
        return false;
      }
    }
    return true;
  }

  /** Empty if it is too early to say what became of some manifest. */
  Optional<Receipt> deliver() {
    List<WorkStatus.Identifier> identifiers = new ArrayList<>();
    List<Delivery> deliveries = new ArrayList<>();
    for (KubeObject manifest : manifests) {
      Link.Availability found = reach.apply(manifest.kind());
      String plural = "";
      if (found instanceof Link.Availability.Open(Copies copies)) {
        plural = copies.resource().plural();
        deliveries.add(put(manifest, copies));
      } else if (found instanceof Link.Availability.Pending) {
        return Optional.empty();
      }
      found.foregone(manifest.kind(), false).ifPresent(deliveries::add);
      identifiers.add(
          Works.identifier(identifiers.size(), manifest.kind(), plural, manifest.key()));
    }
    return Optional.of(new Receipt(identifiers, deliveries, spec.suspendDispatching()));
  }

  private Delivery put(KubeObject listed, Copies copies) {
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
            .map(Consignment::workOf)
            .filter(
                holder ->
                    !holder.equals(work.object().key()) && works.cache().get(holder).isPresent());
    if (rival.isPresent()) {
      return Delivery.failed("%s belongs to the Work %s.".formatted(listed, rival.get()), null);
    }
    ObjectNode manifest = Manifests.portable(listed);
    Manifests.mark(manifest, work.object().key(), Map.ofEntries(ownerLabel()), Map.of());
    try {
      return spec.suspendDispatching()
          ? copies.compare(manifest)
          : copies.put(manifest, ownerLabel());
    } catch (ApiException e) {
      return Delivery.after(e, copies.seen(listed.key()));
    }
  }

  private Map.Entry<String, String> ownerLabel() {
    return Map.entry(Marks.WORK_ID, work.object().uid());
  }
}
