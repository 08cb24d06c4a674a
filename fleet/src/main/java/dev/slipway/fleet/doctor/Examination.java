package dev.slipway.fleet.doctor;

import dev.slipway.core.parallel.Together;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.gather.Collector;
import dev.slipway.doctor.way.Walk;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.policy.ResourceSelector;
import dev.slipway.fleet.member.Agents;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Discovery;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Gathers the evidence of a server that may be out of reach, or a hub, or run parts of one. */
public final class Examination {
  private static final List<Resource> POLICIES =
      List.of(FleetResources.PROPAGATION_POLICIES, FleetResources.CLUSTER_PROPAGATION_POLICIES);

  /** A Work holds a whole Secret, an override a part of one, and a Member its proxy's login. */
  private static final Set<String> SECRETIVE =
      Stream.of(
              FleetResources.WORKS,
              FleetResources.OVERRIDE_POLICIES,
              FleetResources.CLUSTER_OVERRIDE_POLICIES,
              FleetResources.MEMBERS)
          .map(kind -> Ref.kindOf(kind.kind()))
          .collect(Collectors.toSet());

  /** All that is read through the proxy passes the hub's one process. */
  private static final int MOST_THROUGH_PROXY = 2;

  private final Way way;
  private final Set<String> namespaces;
  private final boolean throughProxy;

  /** For trouble in these namespaces; none means all. */
  public Examination(Way way, Set<String> namespaces) {
    this(way, namespaces, false);
  }

  private Examination(Way way, Set<String> namespaces, boolean throughProxy) {
    this.way = way;
    this.namespaces = namespaces;
    this.throughProxy = throughProxy;
  }

  /** One that enters members through the hub as its user, and never with the hub's credentials. */
  public Examination throughProxy() {
    return new Examination(way, namespaces, true);
  }

  /** Of a server that is known to answer, and without the way to it. */
  public Evidence within(KubeClient client, String ownNamespace) throws InterruptedException {
    return inside(client, new Collector(client, ownNamespace));
  }

  public Evidence of(Endpoint endpoint) throws InterruptedException {
    return of(endpoint, "default");
  }

  /** With the namespace to look in if the user may not list all. */
  public Evidence of(Endpoint endpoint, String ownNamespace) throws InterruptedException {
    Walk walk = way.walk(endpoint);
    Evidence outside = Evidence.at(way.clock().instant()).withExhibit(Way.EXHIBIT, walk);
    if (!walk.usable()) {
      return outside;
    }
    try (KubeClient client = new KubeClient(endpoint, way.network())) {
      return within(client, ownNamespace).and(outside);
    } catch (ApiException e) {
      if (walk.blockage().isEmpty()) {
        throw e;
      }
      return outside;
    }
  }

  private Evidence inside(KubeClient client, Collector collector) throws InterruptedException {
    Discovery.Catalog catalog = client.discovery().catalog();
    Set<String> versions = new HashSet<>(catalog.unknown());
    catalog.resources().forEach(resource -> versions.add(resource.kind().apiVersion()));
    if (Stream.of(
            FleetResources.CLUSTERS, FleetResources.MEMBERS, FleetResources.PROPAGATION_POLICIES)
        .noneMatch(kind -> versions.contains(kind.kind().apiVersion()))) {
      return AgentRule.addTo(
          HostFacts.addTo(collector.collect(namespaces, List.of()), client), client);
    }
    Evidence evidence =
        collector.collect(namespaces, fleetKinds(client, catalog)).without(SECRETIVE);
    return withMembers(
        evidence, client, versions.contains(FleetResources.MEMBERS.kind().apiVersion()));
  }

  private static List<Resource> fleetKinds(KubeClient hub, Discovery.Catalog catalog) {
    Set<Kind> selected =
        POLICIES.stream()
            .flatMap(kind -> list(hub, kind).stream().flatMap(List::stream))
            .flatMap(policy -> PropagationPolicy.of(policy).spec().resourceSelectors().stream())
            .map(ResourceSelector::selectedKind)
            .collect(Collectors.toSet());
    return Stream.of(
            POLICIES.stream(),
            Stream.of(FleetResources.BINDINGS, FleetResources.CLUSTER_BINDINGS),
            AutoscalersRule.KINDS.stream().filter(catalog.resources()::contains),
            catalog.resources().stream().filter(FleetResources.QUOTAS::equals),
            catalog.resources().stream()
                .filter(
                    resource ->
                        selected.contains(resource.kind())
                            || ServicesRule.KINDS.contains(resource)))
        .flatMap(Function.identity())
        .toList();
  }

  private Evidence withMembers(Evidence evidence, KubeClient hub, boolean ours)
      throws InterruptedException {
    String clusterApi = whyNoClusterApi(hub);
    Optional<List<KubeObject>> listed =
        ours || clusterApi.isEmpty()
            ? list(hub, ours ? FleetResources.MEMBERS : FleetResources.CLUSTERS)
            : Optional.empty();
    Map<String, Cluster> members = new TreeMap<>();
    listed.orElse(List.of()).forEach(object -> members.put(object.name(), Cluster.of(object)));
    Map<String, Set<String>> unhealthy =
        CopiesRule.unhealthyNamespaces(new dev.slipway.doctor.view.Cluster(evidence), namespaces);
    Visitor visitor = new Visitor(hub, way);
    Semaphore turns = new Semaphore(MOST_THROUGH_PROXY);
    Map<String, HubFacts.Visit> visits = new TreeMap<>();
    Together.each(
            members.values().stream()
                .filter(it -> !it.ready() || unhealthy.containsKey(it.name()))
                .toList(),
            member -> {
              Set<String> ailing = unhealthy.getOrDefault(member.name(), Set.of());
              return throughProxy
                  ? visitor.enter(member, ailing, turns)
                  : visitor.search(member, ailing);
            })
        .results()
        .forEach((member, visit) -> visits.put(member.name(), visit));
    List<ObjectNode> clusters = members.values().stream().map(Examination::withoutSecrets).toList();
    return evidence
        .withExhibit(
            HubFacts.EXHIBIT, new HubFacts(ours, clusterApi, listed.isPresent(), clusters, visits))
        .withGaps(
            listed.isPresent() || !clusterApi.isEmpty()
                ? List.of()
                : List.of(
                    new Evidence.Gap(
                        "the hub's Clusters",
                        "the hub refuses to list them",
                        "Use the kubeconfig of an administrator of the hub.")));
  }

  /** Discovery would tell only a while after the fact. */
  private String whyNoClusterApi(KubeClient hub) {
    try {
      hub.call(Call.get(Paths.groupVersion(FleetResources.CLUSTERS.kind())).within(way.patience()));
      return "";
    } catch (ApiException e) {
      return e.status() == 403 ? "" : e.getMessage();
    }
  }

  private static ObjectNode withoutSecrets(Cluster member) {
    ObjectNode copy = member.object().copy();
    copy.withObject("/metadata/annotations").retain(Agents.KEY);
    copy.withObjectProperty("spec").remove(List.of("proxyURL", "proxyHeader", "apiEndpoint"));
    return copy;
  }

  private static Optional<List<KubeObject>> list(KubeClient hub, Resource kind) {
    try {
      return Optional.of(hub.list(kind, Query.ALL));
    } catch (ApiException _) {
      return Optional.empty();
    }
  }
}
