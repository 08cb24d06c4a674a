package dev.slipway.console.why;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.failure.FleetSettings;
import dev.slipway.fleet.api.policy.OverridePolicy;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.bind.Forecast;
import dev.slipway.fleet.bind.Surroundings;
import dev.slipway.fleet.scope.Scope;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleet.why.Evidence;
import dev.slipway.fleet.why.Explainer;
import dev.slipway.fleet.why.Explanation;
import dev.slipway.fleet.why.ServiceNotes;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What {@code fleet why} says of a workload. That needs the clusters and all policies. A user who
 * may not read those gets what the binding itself records, and no guess at the rest.
 *
 * @param unread what the user may not read
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record Why(Explanation explanation, List<String> unread) {
  /**
   * Empty if the binding is gone.
   *
   * @param clusters empty if they are hidden
   */
  public static Optional<Why> of(KubeClient hub, Key binding, Optional<List<Cluster>> clusters) {
    return hub.get(Scope.of(binding).bindings(), binding)
        .map(found -> new Inquiry(hub, Binding.of(found)).answer(clusters));
  }

  private static final class Inquiry {
    private final KubeClient hub;
    private final Binding binding;
    private final Ref ref;
    private final Set<String> unread = new LinkedHashSet<>();

    Inquiry(KubeClient hub, Binding binding) {
      this.hub = hub;
      this.binding = binding;
      ref = Ref.of(binding);
    }

    Why answer(Optional<List<Cluster>> clusters) {
      if (clusters.isEmpty()) {
        unread.add("the clusters");
      }
      Evidence evidence =
          new Evidence(
              ref,
              read(
                  "the " + ref.kind(),
                  () -> hub.get(hub.discovery().require(binding.templateKind()), ref.key()),
                  Optional.empty()),
              Optional.of(binding),
              inReach(Scope::propagationPolicies).map(PropagationPolicy::of).toList(),
              inReach(Scope::overridePolicies).map(OverridePolicy::of).toList(),
              clusters.orElse(List.of()),
              read("the fleet's settings", () -> Forecast.settingsOf(hub), FleetSettings.DEFAULTS),
              unread.isEmpty()
                  ? read("the quotas", () -> Surroundings.read(hub, binding), Surroundings.NONE)
                  : Surroundings.NONE);
      return new Why(
          unread.isEmpty()
              ? ServiceNotes.addTo(Explainer.explain(evidence), hub, ref)
              : Recorded.by(binding),
          List.copyOf(unread));
    }

    private Stream<KubeObject> inReach(Function<Scope, Resource> kinds) {
      return Stream.of(Scope.of(ref.key()), Scope.CLUSTER)
          .distinct()
          .map(kinds)
          .flatMap(
              kind ->
                  read(
                      kind.plural(),
                      () -> hub.list(kind, Query.in(ref.namespace())),
                      List.<KubeObject>of())
                      .stream());
    }

    private <T> T read(String what, Supplier<T> call, T otherwise) {
      try {
        return call.get();
      } catch (ApiException e) {
        if (e.status() != 403) {
          throw e;
        }
        unread.add(what);
        return otherwise;
      }
    }
  }
}
