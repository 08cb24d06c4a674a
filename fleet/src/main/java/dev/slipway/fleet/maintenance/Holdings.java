package dev.slipway.fleet.maintenance;

import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.failure.FleetSettings;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingStatus;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.fleet.bind.Forecast;
import dev.slipway.fleet.bind.Surroundings;
import dev.slipway.fleet.failover.Shares;
import dev.slipway.fleet.failover.Verdict;
import dev.slipway.fleet.scope.Scope;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Resource;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the hub has stored of the fleet and its workloads, at one look. */
record Holdings(
    KubeClient hub, List<Cluster> clusters, List<Binding> bindings, FleetSettings settings) {
  /** Namespaces, and what only follows a workload, are left out. */
  static Holdings read(KubeClient hub) {
    return new Holdings(
        hub,
        clustersOf(hub),
        Stream.of(Scope.values())
            .flatMap(scope -> hub.list(scope.bindings(), Query.ALL).stream())
            .filter(object -> !object.terminating())
            .map(Binding::of)
            .filter(
                binding ->
                    binding.spec().placement() != null
                        && !Ref.of(binding).is(Resource.NAMESPACES.kind()))
            .toList(),
        Forecast.settingsOf(hub));
  }

  static List<Cluster> clustersOf(KubeClient hub) {
    return hub.list(FleetResources.MEMBERS, Query.ALL).stream()
        .filter(object -> !object.terminating())
        .map(Cluster::of)
        .toList();
  }

  static boolean isPlacedOn(String member, Binding binding) {
    return Shares.names(binding.spec().clusters()).contains(member);
  }

  static Optional<BindingStatus.MemberStatus> reportOf(String member, Binding binding) {
    return binding.status().aggregatedStatus().stream()
        .filter(each -> each.clusterName().equals(member))
        .findFirst();
  }

  static boolean isHealthyOn(String member, Binding binding) {
    return reportOf(member, binding)
        .filter(each -> each.applied() && each.health() == Health.HEALTHY)
        .isPresent();
  }

  Holdings without(Set<Ref> workloads) {
    return new Holdings(
        hub,
        clusters,
        bindings.stream().filter(binding -> !workloads.contains(Ref.of(binding))).toList(),
        settings);
  }

  Optional<Cluster> cluster(String name) {
    return clusters.stream().filter(cluster -> cluster.name().equals(name)).findFirst();
  }

  boolean isReady(String name) {
    return cluster(name).filter(Cluster::ready).isPresent();
  }

  List<Binding> on(String member) {
    return bindings.stream().filter(binding -> isPlacedOn(member, binding)).toList();
  }

  /** Whether it would still run with these members away. */
  boolean outlives(List<String> members, Binding binding) {
    return Shares.names(binding.spec().clusters()).stream()
        .anyMatch(
            other -> !members.contains(other) && isReady(other) && isHealthyOn(other, binding));
  }

  /** Whether the hub takes it off the members under maintenance. This may call the hub. */
  Verdict lending(Binding binding) {
    return Forecast.anchoredByPolicy(binding)
        .<Verdict>map(why -> new Verdict.Stay(List.of(), why, true))
        .orElseGet(() -> forecast(binding).map(Forecast::lending).orElse(Verdict.SETTLED));
  }

  /** Empty if its template is gone. */
  Optional<Forecast> forecast(Binding binding) {
    return hub.discovery()
        .find(binding.templateKind())
        .flatMap(kind -> hub.get(kind, Ref.of(binding).key()))
        .map(
            template ->
                new Forecast(
                    binding,
                    template,
                    clusters,
                    settings,
                    Instant.now(),
                    Surroundings.read(hub, binding)));
  }
}
