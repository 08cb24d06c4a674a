package dev.slipway.simulator;

import dev.slipway.core.json.Json;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Cache;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Does for each pod on a simulated node what its kubelet would: reports on it, and lets it go. */
final class Pods {
  private static final int HOSTS = 254;

  private final KubeClient member;
  private final Cache<KubeObject> cache;
  private final Addresses addresses;

  private Pods(KubeClient member, Cache<KubeObject> cache) {
    this.member = member;
    this.cache = cache;
    addresses =
        new Addresses(
            cache,
            "/status/podIP",
            256 * HOSTS,
            i -> "10.244." + (i / HOSTS) + "." + (i % HOSTS + 1));
  }

  static Loop start(KubeClient member, List<String> nodes) {
    Loop loop = new Loop(member, Resource.PODS, Query.ALL.where("spec.nodeName!="));
    Pods pods = new Pods(member, loop.cache());
    return loop.start(
        4,
        key ->
            loop.cache()
                .get(key)
                .filter(pod -> nodes.contains(Json.text(pod.spec().path("nodeName"))))
                .ifPresent(pods::reconcile));
  }

  private void reconcile(KubeObject pod) {
    try {
      if (!pod.terminating()) {
        report(pod, PodStatus.started(pod, addresses::next, Instant.now()));
        return;
      }
      // A finalizer's owner, such as a Job, may wait to see the pod end. Nobody else would see it.
      if (!pod.finalizers().isEmpty()) {
        report(pod, PodStatus.killed(pod, Instant.now()));
      }
      release(pod);
    } catch (ApiException e) {
      if (!e.notFound()) {
        throw e;
      }
    }
  }

  private void report(KubeObject pod, JsonNode status) {
    // As text, since a number that was read and one that was put may differ in type alone.
    if (!Json.canonical(status).equals(Json.canonical(pod.status()))) {
      cache.wrote(member.updateStatus(Resource.PODS, pod.copy().set("status", status)));
    }
  }

  private void release(KubeObject pod) {
    if (Json.number(pod.metadata().path("deletionGracePeriodSeconds")) > 0
        || pod.finalizers().isEmpty()) {
      ObjectNode options = Json.object().put("gracePeriodSeconds", 0);
      options.putObject("preconditions").put("uid", pod.uid());
      member.call(Call.of("DELETE", Paths.object(Resource.PODS, pod.key())).json(options));
    }
  }
}
