package dev.slipway.hosting.install;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.fleet.install.HostedHubs;
import dev.slipway.fleet.install.Manifest;
import dev.slipway.hosting.host.Change;
import dev.slipway.hosting.host.Facts;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.host.Rollouts;
import dev.slipway.hosting.objects.Manifests;
import dev.slipway.hosting.objects.Names;
import dev.slipway.hosting.reach.Access;
import dev.slipway.hosting.reach.Address;
import dev.slipway.hosting.settings.HubRecord;
import dev.slipway.hosting.settings.Part;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Takes a hub off its host. It never calls the hub or a member, so every workload stays. Data goes
 * before the CAs do, so that no run leaves the one without the other.
 */
public final class Removal {
  private static final String HUB = "hub";

  private final Host host;
  private final List<Step> steps = new ArrayList<>();
  private final List<Change> changes = new ArrayList<>();

  /** Only looks. */
  public Removal(Access access, boolean withData) {
    host = access.host();
    delete(
        "renewal/stop",
        "Stop renewing certificates",
        Names.CRON_JOBS,
        Names.ROLE_BINDINGS,
        Names.ROLES,
        Resource.SERVICE_ACCOUNTS);
    for (Part part :
        List.of(Part.CONTROLLERS, Part.CONTROLLER_MANAGER, Part.APISERVER, Part.ETCD)) {
      add(
          new Rollouts(host).stop(part),
          host.owned(part.resource()).stream()
              .filter(it -> it.key().equals(part.key(host.namespace())))
              .toList());
    }
    delete("services/stop", "Give up the hub's addresses", Names.BUDGETS, Resource.SERVICES);
    steps.add(Step.of("access", HUB, "Drop its kubeconfig here", _ -> access.forget()));
    if (withData) {
      deleteData();
    }
  }

  public List<Step> steps() {
    return List.copyOf(steps);
  }

  public List<Change> changes() {
    return List.copyOf(changes);
  }

  /** For a hub that may be resumed: a node port is kept, but a cloud hands out another address. */
  public static List<Finding> lostAddresses(Access access) {
    return access.host().stored().stream()
        .flatMap(_ -> access.offered().stream())
        .filter(address -> address.source() == Address.Source.LOAD_BALANCER)
        .map(
            address ->
                Finding.warning(
                    "hub-address-lost",
                    address.url(),
                    "The load balancer goes too, and the next may have another address.",
                    "After `slipway fleet init`, point your own name at the new one, or get new kubeconfigs and register the pull members again."))
        .toList();
  }

  /** The namespace, if it was made for the hub. It goes last of all, since the lock is in it. */
  public static Optional<Step> ofNamespace(Host host) {
    return host.client()
        .get(Resource.NAMESPACES, Key.of(host.namespace()))
        .filter(it -> it.label(HostedHubs.MARK.getKey()).equals(HostedHubs.MARK.getValue()))
        .map(
            namespace ->
                Step.of(
                    "namespace/stop",
                    HUB,
                    "Delete the namespace " + host.namespace() + ", with all that is left in it",
                    step -> remove(host, Resource.NAMESPACES, List.of(namespace), step)));
  }

  private void deleteData() {
    host.stored()
        .map(hub -> hub.settings().store())
        .filter(store -> store.external())
        .ifPresent(
            store -> {
              Step erase =
                  Step.of(
                      "etcd/erase",
                      HUB,
                      "Delete the keys below " + store.prefix() + " in the external etcd",
                      step -> ExternalEtcd.erase(host).ifPresent(step::report));
              steps.add(erase);
              changes.add(Change.of(erase, List.of()));
            });
    delete("claims/stop", "Delete etcd's volume claims", Names.CLAIMS);
    List<KubeObject> volumes = Facts.volumesOf(host);
    add(
        Step.of(
            "erase/stop",
            HUB,
            "Empty etcd's folders on nodes",
            step -> {
              for (KubeObject volume : volumes) {
                erase(volume, step);
              }
              remove(host, Names.VOLUMES, volumes, step);
            }),
        volumes);
    delete("keys/stop", "Delete the settings and the CAs", Resource.CONFIG_MAPS, Resource.SECRETS);
  }

  /** A node that is gone, or that refuses the pod, must not keep the hub from going. */
  private void erase(KubeObject volume, StepContext step) throws InterruptedException {
    String name =
        Json.text(
            volume
                .spec()
                .at("/nodeAffinity/required/nodeSelectorTerms/0/matchExpressions/0/values/0"));
    String folder = Json.text(volume.spec().at("/hostPath/path"));
    try {
      HubRecord hub = host.hub();
      Optional<KubeObject> node =
          host
              .client()
              .list(Resource.NODES, Query.ALL.labelled("kubernetes.io/hostname=" + name))
              .stream()
              .filter(Rollouts::isReady)
              .findFirst();
      if (node.isEmpty()) {
        step.report(left(name, folder, "The node is not Ready."));
      } else if (!succeeds(
          new Manifests(hub, host.namespace(), Map.of()).eraser(node.get().name(), folder), step)) {
        step.report(left(name, folder, "The pod that should empty it did not run to its end."));
      }
    } catch (Failure | ApiException e) {
      step.report(left(name, folder, String.valueOf(e.getMessage())));
    }
  }

  private boolean succeeds(Manifest manifest, StepContext step) throws InterruptedException {
    KubeObject pod = host.apply(manifest);
    Supplier<JsonNode> status =
        () ->
            host.client()
                .get(Resource.PODS, pod.key())
                .map(KubeObject::status)
                .orElse(Json.object());
    try {
      step.await(
          new Wait(
              "a pod to empty a folder",
              Duration.ofMinutes(5),
              () -> {
                JsonNode seen = status.get();
                String phase = Json.text(seen.path("phase"));
                return new Wait.Sighting(
                    phase.matches("Succeeded|Failed")
                        || Json.text(seen.at("/containerStatuses/0/state/waiting/reason"))
                            .equals("ImagePullBackOff"),
                    "it is " + phase);
              }));
      return Json.text(status.get().path("phase")).equals("Succeeded");
    } finally {
      host.client().delete(Resource.PODS, pod);
    }
  }

  private static Finding left(String node, String folder, String why) {
    return Finding.warning(
        "hub-data-left",
        node,
        "The hub's data is still in " + folder + ". " + why,
        "Delete that folder on the node: it holds the members' credentials.");
  }

  private void delete(String id, String description, Resource... kinds) {
    add(
        Step.of(
            id,
            HUB,
            description,
            step -> {
              for (Resource kind : kinds) {
                remove(host, kind, host.owned(kind), step);
              }
            }),
        Stream.of(kinds).flatMap(kind -> host.owned(kind).stream()).toList());
  }

  private void add(Step step, List<KubeObject> objects) {
    steps.add(step);
    if (!objects.isEmpty()) {
      changes.add(Change.of(step, objects.stream().map(object -> "- " + object).toList()));
    }
  }

  private static void remove(Host host, Resource kind, List<KubeObject> objects, StepContext step)
      throws InterruptedException {
    objects.forEach(object -> host.client().delete(kind, object));
    step.await(
        new Wait(
            "them to be gone",
            Rollouts.DEADLINE,
            () ->
                objects.stream()
                    .filter(object -> host.client().get(kind, object.key()).isPresent())
                    .findFirst()
                    .map(left -> Wait.Sighting.notYet(left + " is still there"))
                    .orElse(Wait.Sighting.READY)));
  }
}
