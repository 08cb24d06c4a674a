package dev.slipway.fleet.binding;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingStatus;
import dev.slipway.fleet.scope.BothScopes;
import dev.slipway.fleet.scope.Scope;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Cache;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** All bindings, cached and indexed, and every write to them. */
public final class Bindings implements AutoCloseable {
  private final KubeClient hub;
  private final BothScopes<Binding> cache;
  private final Revisions revisions;
  private final Function<Ref, List<Binding>> byTemplate;
  private final Function<Ref, List<Binding>> byDependency;
  private final Function<String, List<Binding>> byCluster;
  private final Function<String, List<Binding>> byNamespace;
  private final Function<String, List<Binding>> groupedByNamespace;

  public Bindings(KubeClient hub) {
    this.hub = hub;
    revisions = new Revisions(hub);
    cache = new BothScopes<>(hub, Scope::bindings, Binding::of);
    byTemplate = cache.index(binding -> List.of(Ref.of(binding)));
    byDependency =
        cache.index(binding -> Reach.dependencies(binding).stream().map(Reach::refOf).toList());
    byCluster = cache.index(binding -> Reach.involved(binding.spec()));
    byNamespace = cache.index(binding -> List.of(binding.object().namespace()));
    groupedByNamespace =
        cache.index(
            binding ->
                binding.spec().workloadAffinityGroups() == null
                    ? List.of()
                    : List.of(binding.object().namespace()));
  }

  /** Returns once all bindings are known. */
  public void start() throws InterruptedException {
    cache.start();
    revisions.start();
  }

  public Revisions revisions() {
    return revisions;
  }

  public void listen(Cache.Listener<Binding> listener) {
    cache.listen(listener);
  }

  /** A look-up by terms that each binding yields, kept current with the cache. */
  public <I> Function<I, List<Binding>> index(Function<Binding, Collection<I>> terms) {
    return cache.index(terms);
  }

  public List<Binding> all() {
    return cache.values();
  }

  public Optional<Binding> of(Ref template) {
    return byTemplate.apply(template).stream().findFirst();
  }

  public List<Binding> in(String namespace) {
    return byNamespace.apply(namespace);
  }

  /** Those of the namespace that are in a group of {@code workloadAffinity}. */
  public List<Binding> groupedIn(String namespace) {
    return groupedByNamespace.apply(namespace);
  }

  /** Reads one binding from the hub into the cache, after a write whose fate is unknown. */
  public void refresh(Key key) {
    hub.get(Scope.of(key).bindings(), key).ifPresent(cache::wrote);
  }

  /** The bindings whose workloads need the object. */
  public List<Binding> needing(Ref dependency) {
    return byDependency.apply(dependency);
  }

  /** The bindings that run on the cluster, or have yet to leave it. */
  public List<Binding> on(String cluster) {
    return byCluster.apply(cluster);
  }

  /** The same, read from the hub by one who has no cache. */
  public static List<Binding> storedOn(KubeClient hub, String cluster) {
    return Stream.of(Scope.values())
        .flatMap(scope -> hub.list(scope.bindings(), Query.ALL).stream())
        .map(Binding::of)
        .filter(binding -> Reach.involved(binding.spec()).contains(cluster))
        .toList();
  }

  /** Where a new binding for the template goes. */
  public Key freeKey(Ref template) {
    Key usual = new Key(template.namespace(), DerivedNames.binding(template));
    boolean taken = cache.get(usual).filter(other -> !Ref.of(other).equals(template)).isPresent();
    return taken ? new Key(template.namespace(), DerivedNames.uniqueBinding(template)) : usual;
  }

  /** Creates the binding, or replaces the version of it that the object names. */
  public Binding store(ObjectNode object) {
    KubeObject view = new KubeObject(object);
    Resource resource = Scope.of(view.key()).bindings();
    return cache.wrote(
        view.resourceVersion().isEmpty()
            ? hub.create(resource, object)
            : hub.update(resource, object));
  }

  public void writeStatus(Binding binding, BindingStatus status) {
    cache.wrote(
        hub.updateStatus(
            resourceOf(binding), binding.object().copy().set("status", Json.tree(status))));
  }

  /** Conflicts if the binding has changed, since the reason to delete it may have too. */
  public void delete(Binding binding) {
    hub.deleteUnchanged(resourceOf(binding), binding.object());
  }

  /** Takes our finalizer off a binding that is being deleted. */
  public void release(Binding binding) {
    hub.removeFinalizer(
        resourceOf(binding), binding.object(), Scope.of(binding.object().key()).bindingFinalizer());
  }

  @Override
  public void close() {
    cache.close();
    revisions.close();
  }

  private static Resource resourceOf(Binding binding) {
    return Scope.of(binding.object().key()).bindings();
  }
}
