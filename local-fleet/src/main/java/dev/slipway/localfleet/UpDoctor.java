package dev.slipway.localfleet;

import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Step;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.doctor.HubDoctor;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.local.Component;
import dev.slipway.local.ControlPlane;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Says why a step of {@code up} still waits. The {@link Supervisor} sees to processes that end. */
final class UpDoctor implements Diagnoser {
  /** An ordinary start needs no explaining, nor the load of it. */
  private static final Duration ORDINARY = Duration.ofSeconds(10);

  private final List<ControlPlane> planes;
  private final KubeClient hub;
  private final Map<String, Long> firstAsked = new ConcurrentHashMap<>();

  UpDoctor(List<ControlPlane> planes, KubeClient hub) {
    this.planes = planes;
    this.hub = hub;
  }

  @Override
  public List<Diagnoser.Cause> diagnose(Step waiting) {
    long since = firstAsked.computeIfAbsent(waiting.id(), _ -> System.nanoTime());
    if (System.nanoTime() - since < ORDINARY.toNanos()) {
      return List.of();
    }
    if (waiting.id().endsWith(MemberSteps.JOIN)) {
      return HubDoctor.whyNotReady(hub, waiting.subject(), Way.REAL).stream().toList();
    }
    // Never lasting: what answers may be a stranger on the port, and then another port is tried.
    return planes.stream()
        .filter(
            plane ->
                plane.name().equals(waiting.subject())
                    && !waiting.id().equals(Component.ETCD.in(plane.name())))
        .flatMap(plane -> Way.REAL.explain(MemberSteps.endpointOf(plane)).stream())
        .map(Diagnoser.Cause::passing)
        .toList();
  }
}
