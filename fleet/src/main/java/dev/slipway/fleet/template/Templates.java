package dev.slipway.fleet.template;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.policy.ResourceSelector;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Haste;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The hub's objects, of those kinds alone that a policy or a binding has named. */
public final class Templates implements AutoCloseable {
  /** What the hub holds under a name. Unknown is not absent: only the latter may delete. */
  public sealed interface Lookup {
    record Found(KubeObject template) implements Lookup {}

    record Absent() implements Lookup {}

    record Unknown() implements Lookup {}
  }

  private final KubeClient hub;
  private final Map<Kind, Informer<KubeObject>> informers = new ConcurrentHashMap<>();
  private final Map<Kind, LabelIndex> indexes = new ConcurrentHashMap<>();
  private final List<BiConsumer<Ref, Haste>> editListeners = new CopyOnWriteArrayList<>();
  private final List<Consumer<Ref>> statusListeners = new CopyOnWriteArrayList<>();
  private final List<Consumer<Kind>> kindListeners = new CopyOnWriteArrayList<>();
  private final List<Consumer<KubeObject>> orphaningListeners = new CopyOnWriteArrayList<>();

  public Templates(KubeClient hub) {
    this.hub = hub;
  }

  /** Tells of every template that appears, goes, or changes in more than its status. */
  public void onEdit(Consumer<Ref> listener) {
    onEditInHaste((ref, _) -> listener.accept(ref));
  }

  /** The same, and tells what somebody has just done from what the first list has found. */
  public void onEditInHaste(BiConsumer<Ref, Haste> listener) {
    editListeners.add(listener);
  }

  /** Tells of a delete with {@code --cascade=orphan}, before the template can be found absent. */
  public void onOrphaning(Consumer<KubeObject> listener) {
    orphaningListeners.add(listener);
  }

  public static boolean isOrphaning(KubeObject template) {
    return template.terminating() && template.finalizers().contains("orphan");
  }

  public void onStatusChange(Consumer<Ref> listener) {
    statusListeners.add(listener);
  }

  /** Tells of every kind that has been listed, or has turned out not to be served. */
  public void onKindKnown(Consumer<Kind> listener) {
    kindListeners.add(listener);
  }

  /** Starts to follow a kind, in the background, unless it is followed already. */
  public void follow(Kind kind) {
    informers.computeIfAbsent(kind, this::inform);
  }

  public Set<Kind> followed() {
    return Set.copyOf(informers.keySet());
  }

  public Informer.State state(Kind kind) {
    Informer<KubeObject> informer = informers.get(kind);
    return informer == null ? new Informer.State.Unknown("it is not followed") : informer.state();
  }

  /** The template as this very version shows it. */
  public Lookup find(Kind kind, Key key) {
    Informer<KubeObject> informer = informers.get(kind);
    if (informer == null || !informer.synced()) {
      return new Lookup.Unknown();
    }
    return informer.cache().get(key).<Lookup>map(Lookup.Found::new).orElse(new Lookup.Absent());
  }

  /** The template in any version that is followed. It is absent only if none of them has it. */
  public Lookup find(Ref ref) {
    List<Informer<KubeObject>> versions =
        informers.entrySet().stream()
            .filter(entry -> ref.is(entry.getKey()))
            .map(Map.Entry::getValue)
            .toList();
    List<Informer<KubeObject>> served = versions.stream().filter(Informer::synced).toList();
    if (served.isEmpty()) {
      // A CRD goes right after its objects, and a deletion that was seen still counts then.
      return versions.stream().anyMatch(Informer::everSynced) && newest(versions, ref).isEmpty()
          ? new Lookup.Absent()
          : new Lookup.Unknown();
    }
    return newest(served, ref).<Lookup>map(Lookup.Found::new).orElse(new Lookup.Absent());
  }

  /** One version's watch may trail another's, and still show an earlier object of that name. */
  private static Optional<KubeObject> newest(List<Informer<KubeObject>> versions, Ref ref) {
    return versions.stream()
        .flatMap(version -> version.cache().get(ref.key()).stream())
        .max(Comparator.comparingLong(KubeObject::revision));
  }

  /** Asks the server, for when it matters that one kind's cache may trail another's. */
  public Optional<KubeObject> fetch(Kind kind, Key key) {
    return hub.discovery().find(kind).flatMap(resource -> hub.get(resource, key));
  }

  /** Where the hub serves a kind, followed or not. */
  public Optional<Resource> resource(Kind kind) {
    return hub.discovery().find(kind);
  }

  /** Those that were written last, the newest first. */
  public List<Ref> latest(Kind kind, int count) {
    Informer<KubeObject> informer = informers.get(kind);
    return informer == null
        ? List.of()
        : informer.cache().values().stream()
            .map(template -> Map.entry(template.revision(), template))
            .sorted(Map.Entry.<Long, KubeObject>comparingByKey().reversed())
            .limit(count)
            .map(template -> Ref.of(kind, template.getValue().key()))
            .toList();
  }

  public List<Ref> refs(Kind kind) {
    Informer<KubeObject> informer = informers.get(kind);
    return informer == null
        ? List.of()
        : informer.cache().keys().stream().map(key -> Ref.of(kind, key)).toList();
  }

  /**
   * The templates that a policy's selector chooses, in any version that is followed.
   *
   * @param reach the policy's namespace; "" for a cluster-wide one
   */
  public List<Ref> chosenBy(ResourceSelector selector, String reach) {
    Kind kind = selector.selectedKind();
    return indexes.entrySet().stream()
        .filter(
            index ->
                index.getKey().name().equals(kind.name())
                    && index.getKey().group().equals(kind.group()))
        .flatMap(index -> index.getValue().chosenBy(selector, reach).stream())
        .map(key -> Ref.of(kind, key))
        .toList();
  }

  /** Patches a template's labels and annotations, and returns it as it then is. */
  public KubeObject patchMetadata(KubeObject template, ObjectNode metadata) {
    ObjectNode patch = Json.object().set("metadata", metadata.put("uid", template.uid()));
    return wrote(hub.merge(resourceOf(template), template.key(), patch));
  }

  /**
   * Does nothing for a kind that has no status subresource: its status is part of what users write.
   */
  public void writeStatus(KubeObject template, ObjectNode status) {
    try {
      wrote(hub.updateStatus(resourceOf(template), template.copy().set("status", status)));
    } catch (ApiException e) {
      if (!e.notFound()) {
        throw e;
      }
    }
  }

  @Override
  public void close() {
    informers.values().forEach(Informer::close);
  }

  private Resource resourceOf(KubeObject template) {
    return hub.discovery().require(template.kind());
  }

  private KubeObject wrote(KubeObject answer) {
    return requireNonNull(informers.get(answer.kind())).cache().wrote(answer);
  }

  private static Haste hasteOf(@Nullable KubeObject before, @Nullable KubeObject after) {
    if (before == null || after == null || after.terminating()) {
      return Haste.PROMPT;
    }
    return Content.isEdited(before, after) ? Haste.URGENT : Haste.ROUTINE;
  }

  private Informer<KubeObject> inform(Kind kind) {
    Informer<KubeObject> informer =
        new Informer<>(hub, kind, Query.ALL, object -> Informer.trimmed(object).frozen())
            .numerous();
    // Before any edit is told of: either a policy's change finds the template, or its edit the
    // policy.
    LabelIndex index = indexes.computeIfAbsent(kind, _ -> new LabelIndex());
    informer.cache().listen((key, _, after) -> index.update(key, after));
    informer
        .cache()
        .listen(
            (key, before, after) -> {
              if (after != null && isOrphaning(after)) {
                orphaningListeners.forEach(listener -> listener.accept(after));
              }
              Ref ref = Ref.of(kind, key);
              if (before != null && after != null && Content.same(before, after)) {
                statusListeners.forEach(listener -> listener.accept(ref));
              } else {
                Haste haste = informer.everSynced() ? hasteOf(before, after) : Haste.ROUTINE;
                editListeners.forEach(listener -> listener.accept(ref, haste));
              }
            });
    informer.onStateChange(
        () -> {
          // Blocks until the informer is in the map, so that listeners find it there.
          informers.computeIfPresent(kind, (_, same) -> same);
          kindListeners.forEach(listener -> listener.accept(kind));
        });
    informer.start();
    return informer;
  }
}
