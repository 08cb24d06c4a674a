package dev.slipway.simulator;

import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Cache;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Reconciles each object of one kind whenever it changes. */
final class Loop implements AutoCloseable {
  private final Informer<KubeObject> informer;
  private final WorkQueue<Key> queue;
  private final AtomicBoolean working = new AtomicBoolean();

  Loop(KubeClient member, Resource resource, Query query) {
    informer = new Informer<>(member, resource.kind(), query, Informer::trimmed);
    queue = new WorkQueue<>("simulated " + resource.plural());
    cache().listen((key, _, _) -> queue.add(key));
  }

  Cache<KubeObject> cache() {
    return informer.cache();
  }

  /** For an object that may not exist yet. */
  void add(Key key) {
    queue.add(key);
  }

  /** Work begins after the first list: before it, nobody knows which addresses are taken. */
  Loop start(int workers, Consumer<Key> reconciler) {
    informer.onStateChange(
        () -> {
          if (informer.synced() && !working.getAndSet(true)) {
            queue.start(
                workers,
                key -> {
                  reconciler.accept(key);
                  return Outcome.DONE;
                });
          }
        });
    informer.start();
    return this;
  }

  @Override
  public void close() {
    informer.close();
    queue.close();
  }
}
