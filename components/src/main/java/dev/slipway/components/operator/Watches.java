package dev.slipway.components.operator;

import dev.slipway.components.stack.Stack;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Cache;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.control.Poll;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Notices whatever may call for a run. No run reads these caches: each looks afresh. */
final class Watches implements AutoCloseable {
  enum News {
    /** The user asks for something else. */
    WISH,
    /** An object of one of our releases is gone. */
    LOSS,
    /** A release has changed, or a workload's readiness. */
    STIR
  }

  private static final List<Resource> OWNED =
      List.of(
          Kinds.DEPLOYMENT,
          Kinds.STATEFUL_SET,
          Kinds.DAEMON_SET,
          Kinds.SERVICE,
          Resource.CONFIG_MAPS,
          Resource.SECRETS);

  private record HelmRecord(Key release, String status) {}

  private record Owned(Key release, boolean ready) {}

  private final KubeClient client;
  private final Consumer<News> listener;
  private final List<Informer<?>> informers = new ArrayList<>();

  /** Never forgets, since a release's record may go before its objects do. */
  private final Set<Key> releases = ConcurrentHashMap.newKeySet();

  Watches(KubeClient client, Consumer<News> listener) {
    this.client = client;
    this.listener = listener;
    watchWish(Stored.CONFIGURATIONS, Stored.CONFIGURATION, Stored::wishOf);
    watchWish(Resource.CONFIG_MAPS, Stored.CATALOGUE, it -> Stored.entriesIn(it).toString());
    watch(
        Resource.SECRETS,
        Query.ALL.labelled("owner=helm,slipway.dev/stack=" + Stack.PLATFORM),
        it -> new HelmRecord(new Key(it.namespace(), it.label("name")), it.label("status")),
        (_, before, after) -> {
          if (after != null) {
            releases.add(after.release());
          }
          tellIfOther(before, after, News.STIR);
        });
    Query helms = Query.ALL.labelled("app.kubernetes.io/managed-by=Helm");
    OWNED.forEach(kind -> watch(kind, helms, Watches::owned, this::changed));
  }

  private void watchWish(Resource kind, Key key, Function<KubeObject, String> reader) {
    watch(
        kind,
        Query.in(key.namespace()).where("metadata.name=" + key.name()),
        reader,
        (_, before, after) -> tellIfOther(before, after, News.WISH));
  }

  private <T> void watch(
      Resource kind, Query query, Function<KubeObject, T> reader, Cache.Listener<T> changes) {
    Informer<T> informer = new Informer<>(client, kind.kind(), query, reader);
    informer.cache().listen(changes);
    informers.add(informer);
    informer.start();
  }

  /** What is deleted between a run's look and a first list would otherwise go unnoticed. */
  void awaitSynced() throws InterruptedException {
    // A kind that may not be listed must not keep the run from saying so.
    var _ =
        Poll.holds(
            Duration.ofSeconds(10),
            () -> informers.stream().noneMatch(it -> it.state() instanceof Informer.State.Unknown));
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  private static Owned owned(KubeObject object) {
    Key release =
        new Key(
            object.annotation("meta.helm.sh/release-namespace"),
            object.annotation("meta.helm.sh/release-name"));
    Workload workload = new Workload(object);
    return new Owned(
        release, !object.spec().has("template") || workload.ready() >= workload.wanted());
  }

  private void changed(Key key, @Nullable Owned before, @Nullable Owned after) {
    if (before != null && releases.contains(before.release())) {
      tellIfOther(before, after, after == null ? News.LOSS : News.STIR);
    }
  }

  private void tellIfOther(@Nullable Object before, @Nullable Object after, News news) {
    if (!Objects.equals(before, after)) {
      listener.accept(news);
    }
  }

  @Override
  public void close() {
    informers.forEach(Informer::close);
  }
}
