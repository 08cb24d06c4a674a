package dev.slipway.fleet.scope;

import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Cache;
import dev.slipway.kube.control.Index;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The caches of a namespaced kind and of its cluster-wide twin, used as one. */
public final class BothScopes<T> implements AutoCloseable {
  private final Informer<T> namespaced;
  private final Informer<T> clusterWide;

  public BothScopes(
      KubeClient hub, Function<Scope, Resource> resource, Function<KubeObject, T> reader) {
    namespaced =
        new Informer<>(hub, resource.apply(Scope.NAMESPACED).kind(), Query.ALL, reader).numerous();
    clusterWide = new Informer<>(hub, resource.apply(Scope.CLUSTER).kind(), Query.ALL, reader);
  }

  /** Returns once both caches are full. */
  public void start() throws InterruptedException {
    namespaced.start();
    clusterWide.start();
    namespaced.awaitSynced();
    clusterWide.awaitSynced();
  }

  public Optional<T> get(Key key) {
    return cacheOf(key).get(key);
  }

  public T wrote(KubeObject answer) {
    return cacheOf(answer.key()).wrote(answer);
  }

  public List<T> values() {
    return concat(namespaced.cache().values(), clusterWide.cache().values());
  }

  public void listen(Cache.Listener<T> listener) {
    namespaced.cache().listen(listener);
    clusterWide.cache().listen(listener);
  }

  public <I> Function<I, List<T>> index(Function<T, Collection<I>> terms) {
    Index<I, T> first = namespaced.cache().index(terms);
    Index<I, T> second = clusterWide.cache().index(terms);
    return term -> concat(first.get(term), second.get(term));
  }

  @Override
  public void close() {
    namespaced.close();
    clusterWide.close();
  }

  private Cache<T> cacheOf(Key key) {
    return (Scope.of(key) == Scope.CLUSTER ? clusterWide : namespaced).cache();
  }

  private List<T> concat(List<T> first, List<T> second) {
    return second.isEmpty() ? first : Stream.concat(first.stream(), second.stream()).toList();
  }
}
