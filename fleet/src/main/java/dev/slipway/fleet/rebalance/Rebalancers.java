package dev.slipway.fleet.rebalance;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.failure.RebalancerSpec;
import dev.slipway.fleet.api.failure.RebalancerStatus;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.binding.Bindings;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Asks the binder for a fresh placement of each workload that a WorkloadRebalancer lists, once. */
public final class Rebalancers implements AutoCloseable {
  private static final String SUCCESSFUL = "Successful";

  private final KubeClient hub;
  private final Bindings bindings;
  private final Informer<KubeObject> informer;
  private final WorkQueue<Key> queue = new WorkQueue<>("rebalancers");

  public Rebalancers(KubeClient hub, Bindings bindings) {
    this.hub = hub;
    this.bindings = bindings;
    informer = new Informer<>(hub, FleetResources.REBALANCERS.kind(), Query.ALL, Informer::trimmed);
    informer.cache().listen((key, _, _) -> queue.add(key));
  }

  /** Call it once the bindings are known. */
  public void start() {
    informer.start();
    queue.start(1, key -> informer.cache().get(key).map(this::reconcile).orElse(Outcome.DONE));
  }

  @Override
  public void close() {
    queue.close();
    informer.close();
  }

  private Outcome reconcile(KubeObject rebalancer) {
    RebalancerSpec spec = Json.read(rebalancer.spec(), RebalancerSpec.class);
    RebalancerStatus status = Json.read(rebalancer.status(), RebalancerStatus.class);
    if (status.observedGeneration() != rebalancer.generation()) {
      String asked = Json.text(rebalancer.metadata().path("creationTimestamp"));
      List<RebalancerStatus.Observed> done =
          status.observedWorkloads().stream()
              .filter(each -> each.result().equals(SUCCESSFUL))
              .toList();
      Stream<RebalancerStatus.Observed> fresh =
          spec.workloads().stream()
              .distinct()
              .filter(subject -> done.stream().noneMatch(each -> each.workload().equals(subject)))
              .map(subject -> trigger(subject, asked));
      RebalancerStatus next =
          new RebalancerStatus(
              Stream.concat(done.stream(), fresh).toList(),
              rebalancer.generation(),
              Condition.timestamp(Instant.now()));
      informer
          .cache()
          .wrote(
              hub.updateStatus(
                  FleetResources.REBALANCERS, rebalancer.copy().set("status", Json.tree(next))));
      return Outcome.again(Duration.ZERO);
    }
    if (spec.ttlSecondsAfterFinished() == null) {
      return Outcome.DONE;
    }
    Duration left =
        Duration.between(
            Instant.now(),
            Condition.instant(status.finishTime())
                .orElse(Instant.EPOCH)
                .plusSeconds(spec.ttlSecondsAfterFinished()));
    if (left.isPositive()) {
      return Outcome.again(left);
    }
    hub.deleteUnchanged(FleetResources.REBALANCERS, rebalancer);
    return Outcome.DONE;
  }

  private RebalancerStatus.Observed trigger(RebalancerSpec.Subject subject, String asked) {
    Ref ref =
        Ref.of(
            new Kind(subject.apiVersion(), subject.kind()),
            new Key(subject.namespace(), subject.name()));
    Binding binding = bindings.of(ref).filter(found -> !found.object().terminating()).orElse(null);
    if (binding == null) {
      return new RebalancerStatus.Observed(subject, "Failed", "ReferencedBindingNotFound");
    }
    Instant last = Condition.instant(binding.spec().rescheduleTriggeredAt()).orElse(Instant.EPOCH);
    if (Condition.instant(asked).filter(last::isBefore).isPresent()) {
      ObjectNode object = binding.object().copy();
      object.withObjectProperty("spec").put("rescheduleTriggeredAt", asked);
      bindings.store(object);
    }
    return new RebalancerStatus.Observed(subject, SUCCESSFUL, "");
  }
}
