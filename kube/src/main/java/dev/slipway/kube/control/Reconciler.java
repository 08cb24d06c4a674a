package dev.slipway.kube.control;

/** Gets a key, never an event: it reads the state as it is now and converges on it. */
@FunctionalInterface
public interface Reconciler<K> {
  Outcome reconcile(K key);
}
