package dev.slipway.localfleet;

import dev.slipway.core.pki.Subject;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.Wait.Sighting;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.local.Binaries;
import dev.slipway.local.Component;
import dev.slipway.local.ControlPlane;
import dev.slipway.local.Launch;
import dev.slipway.local.Pki;
import dev.slipway.local.Role;
import dev.slipway.localfleet.program.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The steps from whatever runs now to a Ready fleet. */
final class UpPlan {
  private static final String GATEWAY_LEAF = "gateway";
  private static final Subject GATEWAY =
      Subject.server("slipway-gateway", List.of("localhost", "slipway-gateway.karmada-system.svc"));
  private static final Sighting NOT_SERVED = Sighting.notYet("Clusters are not served yet");

  private final FleetFolder folder;
  private final Shape shape;
  private final Programs programs;
  private final KubeClient hubClient;
  private final Supervisor supervisor;

  UpPlan(FleetFolder folder, Shape shape, Programs programs, KubeClient hubClient)
      throws IOException {
    this.folder = folder;
    this.shape = shape;
    this.programs = programs;
    this.hubClient = hubClient;
    this.supervisor = new Supervisor(folder.daemons());
  }

  /** Brings every key and kubeconfig up to date. That comes first, since launches name them. */
  static void prepare(FleetFolder folder, Shape shape) throws IOException {
    for (ControlPlane plane : folder.planes(shape)) {
      plane.prepare();
    }
    folder.hub(shape).pki().leaf(GATEWAY_LEAF, Pki.Authority.CLUSTER, GATEWAY);
  }

  Plan plan(Map<String, Endpoint> contexts) throws IOException {
    List<Step> steps = new ArrayList<>();
    for (ControlPlane plane : folder.planes(shape)) {
      for (Component component : plane.role().components()) {
        steps.add(process(plane, component));
      }
    }
    steps.add(hubControllers());
    if (shape.simulated()) {
      steps.add(simulator());
    }
    MemberSteps members = new MemberSteps(folder, supervisor, hubClient);
    for (Shape.Member member : shape.members()) {
      ControlPlane plane = folder.member(shape, member);
      if (member.pulls()) {
        // Its registration shows that it works.
        steps.add(
            supervisor
                .step(
                    plane.name(),
                    programs.agent(plane.name(), plane.kubeconfig()),
                    false,
                    () -> Sighting.READY)
                .after(Component.APISERVER.in(plane.name())));
      }
      steps.addAll(members.ofLocal(plane, member));
    }
    contexts.forEach((name, endpoint) -> steps.add(members.ofContext(name, endpoint)));
    return Plan.of(steps);
  }

  private Step process(ControlPlane plane, Component component) throws IOException {
    String etcd = Component.ETCD.in(plane.name());
    // An API server that has lost its etcd may pause for two minutes before it tries again.
    boolean afresh = component == Component.APISERVER && !supervisor.ran(etcd);
    Step step =
        supervisor.step(
            plane.name(),
            plane.launch(component, new Binaries(Path.of(shape.binaries()))),
            afresh,
            Supervisor.until(plane.readiness(component)));
    return switch (component) {
      case ETCD -> step;
      case APISERVER -> step.after(etcd);
      // The garbage collector looks for new kinds only twice a minute, so the hub's come first.
      case CONTROLLER_MANAGER, SCHEDULER ->
          step.after(
              plane.role() == Role.HUB
                  ? Programs.HUB_CONTROLLERS
                  : Component.APISERVER.in(plane.name()));
    };
  }

  private Step hubControllers() throws IOException {
    ControlPlane hub = folder.hub(shape);
    Launch launch =
        programs.hubControllers(
            hub.kubeconfig(), shape.gateway(), hub.pki().leafFile(GATEWAY_LEAF));
    return supervisor
        .step(hub.name(), launch, false, this::clustersServed)
        .after(Component.APISERVER.in(hub.name()));
  }

  /** Whether {@code kubectl get clusters} would work, which takes discovery as well. */
  private Sighting clustersServed() {
    try {
      hubClient.list(FleetResources.CLUSTERS, Query.ALL);
    } catch (ApiException e) {
      if (e.notFound() || e.status() == 503) {
        return NOT_SERVED;
      }
      throw e;
    }
    return hubClient.discovery().catalog().resources().contains(FleetResources.CLUSTERS)
        ? Sighting.READY
        : NOT_SERVED;
  }

  private Step simulator() throws IOException {
    SortedMap<String, Path> kubeconfigs = new TreeMap<>();
    shape
        .members()
        .forEach(it -> kubeconfigs.put(it.name(), folder.member(shape, it).kubeconfig()));
    // The nodes show that it works, and each member waits for its own.
    return supervisor
        .step(Programs.SIMULATOR, programs.simulator(kubeconfigs), false, () -> Sighting.READY)
        .after(Component.APISERVER.in(kubeconfigs.firstKey()));
  }
}
