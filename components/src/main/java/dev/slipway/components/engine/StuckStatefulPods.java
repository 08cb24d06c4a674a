package dev.slipway.components.engine;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Poll;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.kube.object.Selector;
import java.time.Duration;

/**
 * A StatefulSet never replaces a pod that is not ready, so a rollback alone would leave the failed
 * revision's pod there for good.
 */
final class StuckStatefulPods {
  private static final Duration CONTROLLER = Duration.ofSeconds(30);

  private StuckStatefulPods() {}

  /**
   * Deletes the pods that are neither ready nor of their set's latest revision. Their claims stay.
   */
  static void release(KubeClient client, Installed release) {
    for (KubeObject wanted : release.objects()) {
      if (Ref.of(wanted).is(Kinds.STATEFUL_SET)) {
        Poll.until(
                CONTROLLER,
                () ->
                    client
                        .get(Kinds.STATEFUL_SET, wanted.key())
                        .filter(
                            set ->
                                Json.number(set.status().path("observedGeneration"))
                                    >= set.generation()))
            .ifPresent(set -> release(client, set));
      }
    }
  }

  private static void release(KubeClient client, KubeObject set) {
    String latest = Json.text(set.status().path("updateRevision"));
    client
        .list(
            Resource.PODS,
            Query.in(set.namespace()).labelled(Selector.of(set.spec().path("selector")).toString()))
        .stream()
        .filter(pod -> Json.text(pod.metadata().at("/ownerReferences/0/uid")).equals(set.uid()))
        .filter(
            pod -> !pod.label("controller-revision-hash").equals(latest) && !new Pod(pod).ready())
        .forEach(pod -> client.delete(Resource.PODS, pod));
  }
}
