package dev.slipway.fleet.collect;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.WorkStatus;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Cache;
import dev.slipway.kube.control.Index;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** All Works, cached and indexed, and every write to them. */
public final class Works implements AutoCloseable {
  private final KubeClient hub;
  private final Informer<Work> informer;
  private final Index<Ref, Work> byTemplate;
  private final Index<String, Work> handmadeByCluster;

  public Works(KubeClient hub) {
    this(hub, Query.ALL, Work::of);
  }

  Works(KubeClient hub, Query query, Function<KubeObject, Work> reader) {
    this.hub = hub;
    informer = new Informer<>(hub, FleetResources.WORKS.kind(), query, reader).numerous();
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

  Informer<Work> informer() {
    return informer;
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

  /** Writes the status, unless the Work has it already. */
  void report(Work work, WorkStatus status) {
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

  /** A merge patch of the spec, which conflicts if the Work has changed. */
  Work amend(Work work, ObjectNode spec) {
    ObjectNode patch = Json.object().set("spec", spec);
    patch.putObject("metadata").put("resourceVersion", work.object().resourceVersion());
    return cache().wrote(hub.merge(FleetResources.WORKS, work.object().key(), patch));
  }

  static WorkStatus.Identifier identifier(int ordinal, Kind kind, String plural, Key key) {
    return new WorkStatus.Identifier(
        ordinal, kind.group(), kind.version(), kind.name(), plural, key.namespace(), key.name());
  }

  /** Asks the hub whether the Work still says what the cache has. */
  boolean isCurrent(Work work) {
    return hub.get(FleetResources.WORKS, work.object().key())
        .filter(
            live ->
                live.uid().equals(work.object().uid())
                    && live.generation() == work.object().generation())
        .isPresent();
  }

  /** Asks the hub, since the Works of a cluster that leaves are deleted with their namespace. */
  boolean namespaceLasts(Work work) {
    return hub.get(Resource.NAMESPACES, Key.of(work.object().namespace()))
        .filter(namespace -> !namespace.terminating())
        .isPresent();
  }

  void delete(Work work) {
    hub.delete(FleetResources.WORKS, work.object());
  }

  void release(Work work) {
    hub.removeFinalizer(FleetResources.WORKS, work.object(), Marks.WORK_FINALIZER);
  }
}
