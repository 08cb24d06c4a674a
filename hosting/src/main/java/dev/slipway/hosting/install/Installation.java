package dev.slipway.hosting.install;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.admit.ClusterInfo;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.install.Manifest;
import dev.slipway.hosting.host.Change;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.host.Rollouts;
import dev.slipway.hosting.keys.Certificates;
import dev.slipway.hosting.objects.Manifests;
import dev.slipway.hosting.objects.Names;
import dev.slipway.hosting.reach.Access;
import dev.slipway.hosting.reach.Address;
import dev.slipway.hosting.settings.HubRecord;
import dev.slipway.hosting.settings.Part;
import dev.slipway.hosting.settings.Settings;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.local.Pki;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps from whatever a host has to a hub that answers. Each reads what those before it have
 * stored on the host and waits for its own effect, so a run may end anywhere.
 */
public final class Installation {
  private static final String HUB = "hub";
  private static final Duration LOAD_BALANCER = Duration.ofMinutes(3);

  private final Host host;
  private final Access access;
  private final Draft draft;
  private volatile Access.@Nullable Proved proved;

  public Installation(Access access, Draft draft) {
    this.host = access.host();
    this.access = access;
    this.draft = draft;
  }

  public List<Step> steps() {
    return Stream.of(groundwork(), etcd(), server(), controllers()).flatMap(List::stream).toList();
  }

  /** After the steps have run. */
  public Access.Proved proved() {
    return requireNonNull(proved);
  }

  /** What the steps would change. Those that are not among these only check. */
  public List<Change> changes() {
    Map<String, String> stored = host.secret(Names.CERTIFICATES).orElse(Map.of());
    Stream<Address> given =
        draft.hub().settings().exposure().addresses().stream()
            .map(url -> new Address(Address.Source.GIVEN, url));
    Map<String, String> certificates =
        renewed(
            stored,
            Stream.concat(given, host.stored().stream().flatMap(_ -> access.offered().stream()))
                .toList());
    Map<String, String> files = new TreeMap<>(draft.keys().files());
    files.putAll(certificates);
    draft.secrets().values().forEach(files::putAll);
    Manifests wanted = new Manifests(draft.hub(), host.namespace(), files);
    Map<String, List<String>> objects = new HashMap<>();
    objects.put(
        "keys",
        host.storedKeys().isPresent()
            ? List.of()
            : List.of("+ Secret " + host.key(Names.AUTHORITIES)));
    objects.put(
        "settings",
        host.differences(Stream.concat(Stream.of(host.recordOf(draft.hub())), secrets()).toList()));
    objects.put("apiserver/address", host.differences(wanted.services()));
    objects.put(
        "certificates", host.differences(List.of(host.secretOf(Names.CERTIFICATES, certificates))));
    objects.put(
        "etcd/volumes",
        absentVolumes(wanted).stream()
            .map(volume -> "+ " + new KubeObject(volume.object()))
            .toList());
    draft
        .hub()
        .settings()
        .parts()
        .forEach(part -> objects.put(part.label(), host.differences(wanted.of(part))));
    objects.put("etcd/founded", List.of("~ StatefulSet " + Part.ETCD.key(host.namespace())));
    objects.put("renewal", host.differences(wanted.renewal()));
    return steps().stream()
        .map(step -> Change.of(step, objects.getOrDefault(step.id(), List.of())))
        .filter(change -> !change.objects().isEmpty())
        .toList();
  }

  /** All that must be there before a pod starts. */
  public List<Step> groundwork() {
    Settings settings = draft.hub().settings();
    String route =
        switch (settings.exposure().route()) {
          case LOAD_BALANCER -> "a load balancer";
          case NODE_PORT -> "a node port";
          case TUNNEL -> "no port outside the host";
        };
    List<Step> steps =
        new ArrayList<>(
            List.of(
                Step.of(
                    "keys",
                    HUB,
                    "Keep the CAs on the host",
                    _ -> {
                      if (host.storedKeys().isEmpty()) {
                        host.create(draft.keys());
                      }
                    }),
                Step.of(
                    "settings",
                    HUB,
                    "Record the hub's settings",
                    _ -> {
                      secrets().forEach(host::apply);
                      host.save(draft.hub());
                    }),
                Step.of("apiserver/address", HUB, "Give the API server " + route, this::expose),
                Step.of(
                    "certificates",
                    HUB,
                    "Keep the certificates current for every address",
                    _ ->
                        host.apply(
                            host.secretOf(
                                Names.CERTIFICATES,
                                renewed(
                                    host.secret(Names.CERTIFICATES).orElse(Map.of()),
                                    access.offered()))))));
    if (settings.store().onNodes()) {
      steps.add(
          Step.of("etcd/volumes", HUB, "Give etcd its folders on nodes", _ -> provideVolumes()));
    }
    return steps;
  }

  public List<Step> etcd() {
    Settings.Store store = draft.hub().settings().store();
    if (store.external()) {
      return List.of();
    }
    if (store.members() == 1 || draft.hub().founded()) {
      return List.of(run(Part.ETCD));
    }
    return List.of(
        run(Part.ETCD),
        Step.of(
            "etcd/founded",
            HUB,
            "Let a member of etcd that loses its data rejoin the others",
            step -> {
              host.save(host.hub().founded(true));
              roll(Part.ETCD, step);
            }));
  }

  /** The API server, and the user's way to it. */
  public List<Step> server() {
    return List.of(
        run(Part.APISERVER),
        Step.of(
            "access",
            HUB,
            "Prove a way to it from here",
            step -> {
              proved = access.prove(step::status);
              proved().warnings().forEach(step::report);
            }),
        Step.of("data", HUB, "Check that it has its data", _ -> recognise()));
  }

  private void recognise() {
    HubRecord known = host.hub();
    try (KubeClient hub = proved().connect()) {
      String seen = hub.get(Resource.NAMESPACES, Key.of("kube-system")).orElseThrow().uid();
      if (!known.data().isEmpty() && !known.data().equals(seen)) {
        throw new Failure(Host.lostData(host.namespace()));
      }
      host.save(known.serving(seen));
    }
  }

  /** From these on, the hub acts on its members. */
  public List<Step> controllers() {
    return List.of(
        run(Part.CONTROLLERS),
        Step.of("controllers/serve", HUB, "Check that Clusters are served", this::awaitClusters),
        run(Part.CONTROLLER_MANAGER),
        Step.of("publish", HUB, "Publish the address for members", _ -> publish()),
        Step.of(
            "renewal",
            HUB,
            "Renew the certificates unattended",
            _ -> host.manifests().renewal().forEach(host::apply)));
  }

  private Step run(Part part) {
    return Step.of(
        part.label(),
        HUB,
        "Run %s from %s".formatted(part.words(), draft.hub().settings().images().of(part)),
        step -> roll(part, step));
  }

  private void roll(Part part, StepContext step) throws InterruptedException {
    Manifests wanted = host.manifests();
    host.apply(wanted.workload(part));
    step.await(new Rollouts(host).ready(part));
    // Only now, so that pods which never start hold up no drain of their node.
    host.apply(wanted.budget(part));
  }

  private Stream<Manifest> secrets() {
    return draft.secrets().entrySet().stream()
        .map(secret -> host.secretOf(secret.getKey(), secret.getValue()));
  }

  private Map<String, String> renewed(Map<String, String> stored, List<Address> addresses) {
    return new Certificates(draft.keys(), host.namespace())
        .renewed(
            stored,
            addresses.stream().map(Address::host).toList(),
            Instant.now().plus(Pki.RENEW_WITHIN));
  }

  private void expose(StepContext step) throws InterruptedException {
    Settings settings = draft.hub().settings();
    Key key = Part.APISERVER.key(host.namespace());
    host.manifests().services().forEach(host::apply);
    // Kept, so that a Service that is made again has the port that kubeconfigs name.
    int nodePort =
        (int)
            Json.number(
                host.client()
                    .get(Resource.SERVICES, key)
                    .orElseThrow()
                    .spec()
                    .at("/ports/0/nodePort"));
    if (nodePort != 0) {
      host.save(draft.hub().with(settings.withNodePort(nodePort)));
    }
    if (settings.exposure().route() == Settings.Route.LOAD_BALANCER) {
      long end = System.nanoTime() + LOAD_BALANCER.toNanos();
      step.await(
          new Wait(
              "its address",
              Rollouts.DEADLINE,
              () -> {
                boolean has =
                    host.client()
                        .get(Resource.SERVICES, key)
                        .filter(it -> !it.status().at("/loadBalancer/ingress").isEmpty())
                        .isPresent();
                if (!has && System.nanoTime() - end > 0) {
                  throw new Failure(
                      Finding.error(
                          "load-balancer-pending",
                          key.toString(),
                          "The host has not given this Service an address.",
                          "Run the same command with --expose node-port, or mend what `kubectl describe service -n %s %s` shows."
                              .formatted(key.namespace(), key.name())));
                }
                return new Wait.Sighting(has, "the load balancer has none yet");
              }));
    }
  }

  private List<Manifest> absentVolumes(Manifests wanted) {
    return wanted.volumes().stream()
        .filter(
            volume ->
                host.client().get(Names.VOLUMES, new KubeObject(volume.object()).key()).isEmpty())
        .toList();
  }

  private void provideVolumes() {
    Manifests wanted = host.manifests();
    absentVolumes(wanted).forEach(host::apply);
    // A volume whose claim was deleted takes no other until it forgets that one.
    for (Manifest volume : wanted.volumes()) {
      host.client()
          .get(Names.VOLUMES, new KubeObject(volume.object()).key())
          .filter(live -> Json.text(live.status().path("phase")).equals("Released"))
          .ifPresent(
              live ->
                  host.client()
                      .merge(
                          Names.VOLUMES,
                          live.key(),
                          Yaml.parse("spec: {claimRef: {uid: null, resourceVersion: null}}")));
    }
  }

  private void awaitClusters(StepContext step) throws InterruptedException {
    try (KubeClient hub = proved().connect()) {
      step.await(
          new Wait(
              "the API server to reach the gateway",
              Duration.ofMinutes(5),
              () -> {
                hub.list(FleetResources.CLUSTERS, Query.ALL);
                return new Wait.Sighting(
                    hub.discovery().catalog().resources().contains(FleetResources.CLUSTERS),
                    "discovery does not list Clusters yet");
              }));
    }
  }

  private void publish() {
    try (KubeClient hub = proved().connect()) {
      proved()
          .forMembers()
          .ifPresentOrElse(
              url -> new ClusterInfo(url, draft.keys().authorityPem()).publish(hub),
              () -> hub.delete(Resource.CONFIG_MAPS, ClusterInfo.KEY));
    }
  }
}
