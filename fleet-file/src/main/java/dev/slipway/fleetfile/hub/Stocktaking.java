package dev.slipway.fleetfile.hub;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.rehearsal.Served;
import dev.slipway.fleet.rehearsal.Trial;
import dev.slipway.fleet.scope.Scope;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleetfile.folder.HubObject;
import dev.slipway.fleetfile.plan.Holdings;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads what a hub holds of a folder. It only lists and makes dry runs. */
public final class Stocktaking {
  /**
   * Labels are copied to bindings and Works, so the mark counts only where this manager has applied
   * it.
   */
  static final String MANAGER = "slipway-fleet";

  private static final int AT_ONCE = 8;

  /** What is derived from other objects, or is no stored object at all. */
  private static final Set<String> DERIVED =
      Set.of("ResourceBinding", "ClusterResourceBinding", "Event", "ComponentStatus", "Member");

  private static final Set<String> AGGREGATED = Set.of("cluster.karmada.io", "search.karmada.io");

  private final KubeClient hub;
  private final String fleet;

  public Stocktaking(KubeClient hub, String fleet) {
    this.hub = hub;
    this.fleet = fleet;
  }

  public Holdings of(List<HubObject> objects) {
    List<Resource> kinds = storedKinds();
    Trial trial = new Trial(hub, objects.stream().map(HubObject::object).toList());
    Set<Ref> defined =
        objects.stream()
            .flatMap(it -> Served.by(it.object()).stream())
            .map(it -> Ref.of(it.kind(), Key.of("")))
            .collect(Collectors.toSet());
    List<Finding> refusals = new CopyOnWriteArrayList<>();
    List<Holdings.Wanted> wanted =
        each(
            objects,
            object ->
                weigh(
                    trial,
                    object,
                    defined.contains(Ref.of(object.object().kind(), Key.of(""))),
                    refusals::add));
    Set<Ref> staying = wanted.stream().map(it -> it.object().ref()).collect(Collectors.toSet());
    List<Holdings.Marked> marked =
        each(
                kinds,
                kind ->
                    list(kind, Query.ALL.labelled(FleetSpec.MARK + "=" + fleet))
                        .orElse(List.of())
                        .stream()
                        .filter(this::isOurs)
                        .map(
                            it ->
                                new Holdings.Marked(
                                    kind,
                                    it,
                                    staying.contains(Ref.of(it))
                                        ? List.of()
                                        : strangersIn(it, kinds)))
                        .toList())
            .stream()
            .flatMap(List::stream)
            .toList();
    return new Holdings(
        wanted,
        marked,
        hub.list(Resource.NAMESPACES, Query.ALL).stream()
            .filter(it -> !it.terminating())
            .map(KubeObject::name)
            .collect(Collectors.toSet()),
        refusals.stream().sorted(Comparator.comparing(Finding::subject)).toList());
  }

  /**
   * The policies and workloads that others have put on the hub, and what they keep in the Fleet's
   * namespaces.
   */
  public List<String> strangers(Holdings held) {
    Set<Ref> ours =
        held.marked().stream().map(it -> Ref.of(it.object())).collect(Collectors.toSet());
    Stream<Ref> policies =
        Stream.of(Scope.values())
            .flatMap(scope -> hub.list(scope.propagationPolicies(), Query.ALL).stream())
            .filter(it -> !it.terminating())
            .map(Ref::of);
    Stream<Ref> templates =
        Verification.bindings(hub).stream()
            .filter(it -> !it.object().terminating() && it.spec().placement() != null)
            .map(Ref::of)
            .filter(it -> !it.is(Resource.NAMESPACES.kind()));
    return Stream.concat(
            Stream.concat(policies, templates).filter(it -> !ours.contains(it)).map(Ref::toString),
            held.marked().stream().flatMap(it -> it.strangers().stream()))
        .distinct()
        .toList();
  }

  /** Each in its preferred version. */
  private List<Resource> storedKinds() {
    Map<Ref, Resource> kinds = new LinkedHashMap<>();
    hub.discovery().catalog().resources().stream()
        .filter(
            it ->
                !AGGREGATED.contains(it.kind().group())
                    && !it.kind().group().endsWith("metrics.k8s.io")
                    && !(DERIVED.contains(it.kind().name())
                        && it.kind()
                            .group()
                            .matches("|.*\\.(karmada\\.io|slipway\\.dev|k8s\\.io)")))
        .forEach(it -> kinds.putIfAbsent(Ref.of(it.kind(), Key.of("")), it));
    return List.copyOf(kinds.values());
  }

  /**
   * The folder's own definition may be what makes a refused object right, so such a one is judged
   * when it is applied.
   */
  private Holdings.Wanted weigh(
      Trial trial, HubObject given, boolean redefined, Consumer<Finding> refusals) {
    HubObject written = asStored(given);
    Resource resource = trial.resourceOf(written.object().kind()).orElse(null);
    if (resource == null) {
      return new Holdings.Wanted(written, false, Optional.empty(), List.of());
    }
    HubObject object = written.scoped(resource.namespaced());
    Optional<KubeObject> stored = trial.stored(resource, object.object().key());
    List<String> differences = new ArrayList<>();
    try {
      if (stored.isEmpty()) {
        var _ = trial.create(resource, object.object().json());
      } else {
        differences.addAll(differences(trial, resource, object.object(), stored.get()));
      }
    } catch (ApiException e) {
      if (!Trial.isRefusal(e)) {
        throw e;
      }
      differences.add("spec");
      if (!redefined) {
        refusals.accept(refusal(object, e));
      }
    }
    return new Holdings.Wanted(object, true, stored, differences);
  }

  private List<String> differences(
      Trial trial, Resource resource, KubeObject wanted, KubeObject stored) {
    KubeObject after = trial.apply(resource, wanted.json(), MANAGER).object();
    // The hub marks a template when it claims it, which may be between the two calls.
    KubeObject before =
        after.resourceVersion().equals(stored.resourceVersion())
            ? stored
            : trial.stored(resource, wanted.key()).orElse(stored);
    List<String> paths = new ArrayList<>();
    compare("", content(before), content(after), paths);
    return paths.isEmpty() && !isOurs(before) ? List.of("metadata.managedFields") : paths;
  }

  private static ObjectNode content(KubeObject object) {
    ObjectNode content = object.copy().without("status");
    content
        .withObjectProperty("metadata")
        .retain("labels", "annotations", "finalizers", "ownerReferences");
    return content;
  }

  /** Paths alone, since values may be secret. */
  private static void compare(String path, JsonNode before, JsonNode after, List<String> paths) {
    if (before.isObject() && after.isObject()) {
      Stream.concat(after.propertyNames().stream(), before.propertyNames().stream())
          .distinct()
          .forEach(
              key ->
                  compare(
                      path.isEmpty() ? key : path + "." + key,
                      before.path(key),
                      after.path(key),
                      paths));
    } else if (before.isArray() && after.isArray() && before.size() == after.size()) {
      IntStream.range(0, after.size())
          .forEach(i -> compare(path + "[" + i + "]", before.path(i), after.path(i), paths));
    } else if (!before.equals(after)) {
      paths.add(path);
    }
  }

  /** The hub's own process serves ResourceRegistries, over a stored kind. */
  private static HubObject asStored(HubObject object) {
    if (!object.object().kind().equals(FleetResources.REGISTRIES.kind())) {
      return object;
    }
    Kind kind = FleetResources.SEARCH_SCOPES.kind();
    return new HubObject(
        new KubeObject(
            object.object().copy().put("apiVersion", kind.apiVersion()).put("kind", kind.name())),
        object.source(),
        true);
  }

  static Finding refusal(HubObject object, ApiException e) {
    return Finding.error(
            "object-refused",
            object.ref().toString(),
            Trial.refusal(object.object(), e),
            "Correct what it names.")
        .at(object.position())
        .asJudgement();
  }

  private boolean isOurs(KubeObject object) {
    return object.label(FleetSpec.MARK).equals(fleet)
        && Json.items(object.metadata().path("managedFields"))
            .anyMatch(it -> Json.text(it.path("manager")).equals(MANAGER));
  }

  private List<String> strangersIn(KubeObject container, List<Resource> kinds) {
    boolean namespace = container.kind().equals(Resource.NAMESPACES.kind());
    Stream<Resource> inside =
        namespace
            ? kinds.stream().filter(Resource::namespaced)
            : Served.by(container).stream().limit(1);
    return inside
        .flatMap(
            kind ->
                list(kind, namespace ? Query.in(container.name()) : Query.ALL)
                    .map(
                        found ->
                            found.stream()
                                .filter(it -> !isOurs(it) && !comesByItself(it))
                                .map(KubeObject::toString))
                    .orElse(Stream.of("the " + kind.plural() + " that cannot be listed")))
        .toList();
  }

  private static boolean comesByItself(KubeObject object) {
    return object.terminating()
        || object.metadata().has("ownerReferences")
        || Set.of("ServiceAccount default", "ConfigMap kube-root-ca.crt")
            .contains(object.kind().name() + " " + object.name());
  }

  /** Empty if the hub will not tell. What it does not tell of is never deleted. */
  private Optional<List<KubeObject>> list(Resource kind, Query query) {
    try {
      return Optional.of(hub.list(kind, query));
    } catch (ApiException e) {
      if (e.unreachable()) {
        throw e;
      }
      return e.notFound() || e.status() == 405 ? Optional.of(List.of()) : Optional.empty();
    }
  }

  private static <T, R> List<R> each(List<T> items, Function<T, R> work) {
    return items.stream().gather(Gatherers.mapConcurrent(AT_ONCE, work)).toList();
  }
}
