package dev.slipway.fleet.bind;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.Placement;
import dev.slipway.fleet.api.quota.Quota;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.fleet.binding.HubView;
import dev.slipway.fleet.binding.Notes;
import dev.slipway.fleet.failover.Shares;
import dev.slipway.fleet.place.Room;
import dev.slipway.fleet.place.Scheduler;
import dev.slipway.fleet.quota.Accounts;
import dev.slipway.fleet.quota.Usage;
import dev.slipway.fleet.template.Content;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.object.Quantity;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which templates have to be looked at again once room, quota or a group's clusters have changed.
 */
record Openings(HubView hub, Waitlist waitlist, Promises promises, Consumer<Ref> enqueue) {

  Accounts listen() {
    hub.members()
        .clusters()
        .listen(
            (key, before, after) -> {
              promises.saw(key.name(), after);
              waitlist.wake(_ -> true);
              if (before != null && after != null && Room.hasOtherNodes(before, after, true)) {
                nodesChanged(after, Room.hasOtherNodes(before, after, false));
              }
            });
    hub.bindings().listen((_, before, after) -> bindingChanged(before, after));
    hub.policies()
        .quotas()
        .listen(
            (key, before, after) -> {
              if (before == null || after == null || !before.spec().equals(after.spec())) {
                waitlist.wake(ref -> ref.namespace().equals(key.namespace()));
                enqueueAll(hub.bindings().in(key.namespace()).stream().filter(Openings::runsPods));
              } else if (reportedUse(before).exceeds(reportedUse(after))) {
                quotaFreed(key.namespace());
              }
            });
    return new Accounts(
        hub,
        (namespace, freed) -> {
          if (freed) {
            quotaFreed(namespace);
          }
        });
  }

  private void bindingChanged(@Nullable Binding before, @Nullable Binding after) {
    if (before != null && after == null && promises.withdraw(Ref.of(before))) {
      waitlist.wake(_ -> true);
    }
    List<Binding> states =
        Stream.of(before, after)
            .filter(Objects::nonNull)
            .filter(binding -> binding.spec().workloadAffinityGroups() != null)
            .toList();
    if (!states.isEmpty()
        && (before == null || after == null || !Content.same(before.object(), after.object()))) {
      String namespace = states.getFirst().object().namespace();
      waitlist.wake(ref -> ref.namespace().equals(namespace));
      enqueueAll(
          hub.bindings().groupedIn(namespace).stream()
              .filter(other -> states.stream().anyMatch(state -> Peers.areRelated(state, other))));
    }
  }

  private void nodesChanged(Cluster cluster, boolean otherSorts) {
    enqueueAll(
        hub.bindings().all().stream()
            .filter(
                binding ->
                    (otherSorts || choosesNodes(binding.spec())) && mayFollowTo(cluster, binding)));
  }

  private void quotaFreed(String namespace) {
    waitlist.wake(ref -> ref.namespace().equals(namespace));
    List<Cluster> assigned =
        hub.policies().quotasIn(namespace).stream()
            .flatMap(quota -> quota.spec().staticAssignments().stream())
            .flatMap(each -> hub.members().cluster(each.clusterName()).stream())
            .toList();
    if (!assigned.isEmpty()) {
      enqueueAll(
          hub.bindings().in(namespace).stream()
              .filter(
                  binding -> assigned.stream().anyMatch(cluster -> mayFollowTo(cluster, binding))));
    }
  }

  /**
   * Whether it is a whole copy that only a lack of nodes or quota may be keeping off the cluster.
   */
  private static boolean mayFollowTo(Cluster cluster, Binding binding) {
    Placement placement = binding.spec().placement();
    return placement != null
        && runsPods(binding)
        && !Shares.names(binding.spec().clusters()).contains(cluster.name())
        && Scheduler.selects(placement, cluster)
        && !Notes.of(binding).divided();
  }

  private static boolean choosesNodes(BindingSpec spec) {
    return !spec.components().isEmpty()
        || (spec.replicaRequirements() != null && spec.replicaRequirements().nodeClaim() != null);
  }

  private void enqueueAll(Stream<Binding> bindings) {
    bindings
        .sorted(
            Comparator.comparingInt((Binding binding) -> Priorities.of(binding.spec())).reversed())
        .map(Ref::of)
        .forEach(enqueue);
  }

  private static boolean runsPods(Binding binding) {
    return binding.spec().replicas() > 0 || !binding.spec().components().isEmpty();
  }

  private static Usage reportedUse(Quota quota) {
    Map<String, Map<String, BigDecimal>> used = new TreeMap<>();
    quota
        .status()
        .aggregatedStatus()
        .forEach(member -> used.put(member.clusterName(), Quantity.amounts(member.used())));
    return new Usage(used);
  }
}
