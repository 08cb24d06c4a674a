package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;

/** Finds why a name such as db-0.db, of one pod behind a Service, has no record. */
final class Members {
  private final Cluster cluster;
  private final FailedCall call;
  private final KubeObject service;
  private final Ref ref;

  Members(Cluster cluster, FailedCall call, KubeObject service) {
    this.cluster = cluster;
    this.call = call;
    this.service = service;
    ref = Ref.of(service);
  }

  Optional<Cause> check() {
    String member = call.address().labels().getFirst();
    if (member.equals(service.name())) {
      return unpublished();
    }
    int dash = member.lastIndexOf('-');
    return cluster
        .get(
            Ref.of(Kinds.STATEFUL_SET, service.namespace(), member.substring(0, Math.max(dash, 0))))
        .flatMap(set -> ofSet(set, member.substring(dash + 1)))
        .or(this::unpublished);
  }

  private Optional<Cause> ofSet(KubeObject set, String ordinal) {
    Ref owner = Ref.of(set);
    String governing = Json.text(set.spec().path("serviceName"));
    if (!governing.equals(service.name())) {
      return Optional.of(
          Cause.of(
              "stateful-set-service-name",
              owner,
              "%s, but %s has serviceName %s, not %s, so its pods get no DNS names under that Service."
                  .formatted(call.sentence(), owner, Prose.quote(governing), service.name()),
              "The field cannot be changed: run `kubectl delete %s` and create it again with serviceName: %s, or use a headless Service of the other name."
                  .formatted(owner.arguments(), service.name())));
    }
    long replicas = new Workload(set).wanted();
    if (ordinal.matches("\\d{1,6}")
        && Long.parseLong(ordinal) >= replicas + Json.number(set.spec().at("/ordinals/start"))
        && replicas > 0
        && call.named()) {
      return Optional.of(
          Cause.of(
              "stateful-set-member-missing",
              owner,
              "%s, but %s has only %s (spec.replicas), so that pod does not exist."
                  .formatted(call.sentence(), owner, Prose.count(replicas, "replica")),
              "Run `kubectl scale %s --replicas=%s`, or take the member out of %s."
                  .formatted(owner.arguments(), Long.parseLong(ordinal) + 1, call.setting())));
    }
    if (!Directory.isHeadless(service)) {
      return Optional.of(
          Cause.of(
              "service-not-headless",
              ref,
              "%s, but %s, the serviceName of %s, is not headless: it has a clusterIP, and only a headless Service promises DNS names for single pods."
                  .formatted(call.sentence(), ref, owner),
              "Run `kubectl delete %s`, and create it again with clusterIP: None."
                  .formatted(ref.arguments())));
    }
    return ordinal.equals("0") ? Optional.empty() : inOrder(set);
  }

  /** The first member waits for one that is created only after it. */
  private Optional<Cause> inOrder(KubeObject set) {
    Ref owner = Ref.of(set);
    boolean stuck =
        call.client().equals(owner)
            && call.named()
            && !call.pod().ready()
            && !Json.text(set.spec().path("podManagementPolicy")).equals("Parallel")
            && cluster.lacks(
                Ref.of(Kinds.POD, set.namespace(), call.address().labels().getFirst()));
    return stuck
        ? Optional.of(
            Cause.of(
                "stateful-set-waits-for-later-pod",
                owner,
                "%s before it is ready, but with podManagementPolicy OrderedReady that peer is created only after it is ready: a deadlock."
                    .formatted(call.sentence()),
                "Create it again with podManagementPolicy: Parallel, and see that %s has publishNotReadyAddresses: true."
                    .formatted(ref)))
        : Optional.empty();
  }

  private Optional<Cause> unpublished() {
    List<Pod> peers = Directory.of(cluster).behind(service);
    if (!Directory.selects(service, call.pod())
        || !(call.named() || call.container().init())
        || !Directory.isHeadless(service)
        || Json.isTrue(service.spec().path("publishNotReadyAddresses"))
        || peers.stream().anyMatch(Pod::ready)) {
      return Optional.empty();
    }
    return Optional.of(
        Cause.of(
                "peers-not-published",
                ref,
                "%s before it is ready, but the headless %s gives DNS records only to ready pods, since publishNotReadyAddresses is not set. So the peers wait for each other."
                    .formatted(call.sentence(), ref),
                "Run `kubectl patch %s -p '{\"spec\":{\"publishNotReadyAddresses\":true}}'`."
                    .formatted(ref.arguments()))
            .passing());
  }
}
