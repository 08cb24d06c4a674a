package dev.slipway.fleet.collect;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.WorkStatus;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Cache;
import dev.slipway.kube.control.Index;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/** All Works, cached and indexed, and every write to them. */
public final class Works implements AutoCloseable {
  private final KubeClient hub;
  private final Informer<Work> informer;
  private final Index<Ref, Work> byTemplate;
  private final Index<String, Work> handmadeByCluster;

  public Works(KubeClient hub) {
    this.hub = hub;
    informer = new Informer<>(hub, FleetResources.WORKS.kind(), Query.ALL, Work::of);
    byTemplate =
        informer
            .cache()
            .index(work -> work.template() == null ? List.of() : List.of(work.template()));
    handmadeByCluster =
        informer
            .cache()
            .index(work -> work.template() == null ? work.cluster().stream().toList() : List.of());
  }

  /** Returns once all Works are known. */
  public void start() throws InterruptedException {
    informer.start();
    informer.awaitSynced();
  }

  @Override
  public void close() {
    informer.close();
  }

  Cache<Work> cache() {
    return informer.cache();
  }

  List<Work> derivedFrom(Ref template) {
    return byTemplate.get(template);
  }

  List<Work> handmadeFor(String cluster) {
    return handmadeByCluster.get(cluster);
  }

  /** Creates the Work, or replaces the version of it that the object names. */
  Work store(ObjectNode object) {
    boolean isNew = new KubeObject(object).resourceVersion().isEmpty();
    return cache()
        .wrote(
            isNew
                ? hub.create(FleetResources.WORKS, object)
                : hub.update(FleetResources.WORKS, object));
  }

  /**
   * Writes what the deliveries, one for each manifest, add up to, unless the Work says so already.
   */
  void report(
      Work work,
      List<WorkStatus.Identifier> identifiers,
      List<Delivery> deliveries,
      boolean suspended) {
    String problems =
        deliveries.stream()
            .filter(delivery -> !delivery.isApplied())
            .map(Delivery::message)
            .distinct()
            .collect(Collectors.joining(" "));
    Condition applied =
        deliveries.stream().allMatch(Delivery::isApplied)
            ? Condition.of("Applied", true, "AppliedSuccessful", "The member has the manifests.")
            : Condition.of("Applied", false, "AppliedFailed", problems);
    Condition dispatching =
        suspended
            ? Condition.of(
                "Dispatching",
                false,
                "SuspendDispatching",
                "Changes are held back from the member.")
            : Condition.of("Dispatching", true, "Dispatching", "Changes are sent to the member.");
    List<WorkStatus.ManifestStatus> manifests =
        IntStream.range(0, deliveries.size())
            .mapToObj(
                i ->
                    new WorkStatus.ManifestStatus(
                        identifiers.get(i), deliveries.get(i).status(), deliveries.get(i).health()))
            .toList();
    WorkStatus status =
        new WorkStatus(
            Condition.merge(
                work.status().conditions(), List.of(applied, dispatching), Instant.now()),
            manifests);
    if (!Json.same(status, work.status())) {
      cache()
          .wrote(
              hub.updateStatus(
                  FleetResources.WORKS,
                  work.object()
                      .copy()
                      .set("spec", Json.object())
                      .set("status", Json.tree(status))));
    }
  }

  static WorkStatus.Identifier identifier(int ordinal, Kind kind, String plural, Key key) {
    return new WorkStatus.Identifier(
        ordinal, kind.group(), kind.version(), kind.name(), plural, key.namespace(), key.name());
  }

  void delete(Work work) {
    hub.delete(FleetResources.WORKS, work.object());
  }

  void release(Work work) {
    hub.removeFinalizer(FleetResources.WORKS, work.object(), Marks.WORK_FINALIZER);
  }
}
