package dev.slipway.fleet.doctor;

import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.policy.ResourceSelector;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Notes selectors that select nothing. That is no alarm: a policy may come before its template. */
final class PoliciesRule implements Rule {
  @Override
  public void examine(Cluster hub, Notes notes) {
    Stream.of(FleetResources.PROPAGATION_POLICIES, FleetResources.CLUSTER_PROPAGATION_POLICIES)
        .flatMap(kind -> hub.all(kind).stream())
        .forEach(
            policy ->
                PropagationPolicy.of(policy)
                    .spec()
                    .resourceSelectors()
                    .forEach(
                        selector ->
                            whyNothing(hub, policy, selector)
                                .map(why -> cause(policy, why))
                                .ifPresent(notes::cause)));
  }

  private static Cause cause(KubeObject policy, String why) {
    Ref ref = Ref.of(policy);
    return Cause.of(
            "policy-selects-nothing",
            ref,
            "An entry in `spec.resourceSelectors` of %s selects nothing: %s.".formatted(ref, why),
            "Apply the template, or correct the entry with `kubectl edit %s`."
                .formatted(ref.arguments()))
        .about(why)
        .info()
        .always();
  }

  private static Optional<String> whyNothing(
      Cluster hub, KubeObject policy, ResourceSelector selector) {
    String plural =
        hub.evidence().served().getOrDefault(selector.apiVersion(), Map.of()).get(selector.kind());
    if (plural == null) {
      return Optional.of("the hub does not serve " + selector.selectedKind())
          .filter(_ -> !hub.evidence().unanswered().contains(selector.apiVersion()));
    }
    Resource kind = Resource.namespaced(selector.apiVersion(), selector.kind(), plural);
    String namespace = policy.namespace().isEmpty() ? selector.namespace() : policy.namespace();
    List<KubeObject> candidates = namespace.isEmpty() ? hub.all(kind) : hub.in(kind, namespace);
    if (!hub.knows(kind, namespace)
        || candidates.stream().anyMatch(it -> selector.match(it) != ResourceSelector.Match.NONE)) {
      return Optional.empty();
    }
    String none =
        "there is no "
            + selector.kind()
            + (namespace.isEmpty() ? "" : " in the namespace " + namespace);
    if (selector.name().isEmpty()) {
      return Optional.of(
          candidates.isEmpty() ? none : none + " whose own labels match its `labelSelector`");
    }
    return Optional.of(
        none
            + " named "
            + selector.name()
            + Spelling.nearest(selector.name(), candidates.stream().map(KubeObject::name).toList())
                .map(near -> "; the nearest name is " + near)
                .orElse(""));
  }
}
