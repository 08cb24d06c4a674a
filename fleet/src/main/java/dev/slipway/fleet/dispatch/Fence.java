package dev.slipway.fleet.dispatch;

import dev.slipway.fleet.render.Manifests;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps a former leader from undoing its successor's work on one kind of one member.
 *
 * <p>A process whose machine was suspended has a clock that stood still, and takes its lease for
 * fresh. Its watch then shows what the successor has written or deleted, which looks like drift. So
 * before it undoes what it has neither done nor agreed with, it asks the hub who leads.
 */
final class Fence {
  private final Runnable confirmLead;
  private final Map<Key, String> digests = new ConcurrentHashMap<>();

  Fence(Runnable confirmLead) {
    this.confirmLead = confirmLead;
  }

  /** The copy has the manifest that this process wants. */
  KubeObject agree(KubeObject copy) {
    digests.put(copy.key(), copy.annotation(Manifests.DIGEST));
    return copy;
  }

  /** This process wants no copy any more. */
  void forget(Key key) {
    digests.remove(key);
  }

  /** Returns if this version of the copy may be changed or deleted, and throws otherwise. */
  void beforeChanging(KubeObject copy) {
    if (!copy.annotation(Manifests.DIGEST).equals(digests.get(copy.key()))) {
      confirm();
    }
  }

  /** Likewise for a copy that is absent, which someone else may have deleted. */
  void beforeCreating(Key key) {
    if (digests.containsKey(key)) {
      confirm();
    }
  }

  void confirm() {
    try {
      confirmLead.run();
    } catch (ApiException e) {
      // The hub's refusal must not be reported as the member's.
      throw new IllegalStateException("the hub does not say who leads: " + e.getMessage(), e);
    }
  }
}
