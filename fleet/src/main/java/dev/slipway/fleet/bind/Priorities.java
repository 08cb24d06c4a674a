package dev.slipway.fleet.bind;

import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.fleet.binding.HubView;
import dev.slipway.fleet.claim.Claims;
import dev.slipway.fleet.policy.Policies;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleet.template.Templates;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A template's {@code schedulePriority}, which is 0 unless its policy names a PriorityClass that
 * exists.
 */
final class Priorities {
  private Priorities() {}

  static int of(BindingSpec spec) {
    return spec.schedulePriority() == null ? 0 : spec.schedulePriority().priority();
  }

  /** What no policy holds keeps the priority that it had. */
  static BindingSpec.@Nullable Priority of(
      Policies policies, Optional<PropagationPolicy> policy, Optional<Binding> binding) {
    if (policy.isEmpty()) {
      return binding.map(stored -> stored.spec().schedulePriority()).orElse(null);
    }
    return policies.priorityOf(policy.get()).map(BindingSpec.Priority::new).orElse(null);
  }

  /** Its place in the queue, which is needed before it has a binding. */
  static int rank(HubView hub, Ref ref) {
    if (hub.templates().find(ref) instanceof Templates.Lookup.Found(KubeObject template)) {
      List<PropagationPolicy> candidates = hub.policies().candidatesFor(template);
      if (candidates.stream().anyMatch(policy -> policy.spec().schedulePriority() != null)) {
        return Claims.choose(template, candidates, ClaimMarks.holderOf(template))
            .flatMap(claim -> hub.policies().priorityOf(claim.policy()))
            .orElse(0);
      }
    }
    return hub.bindings().of(ref).map(binding -> of(binding.spec())).orElse(0);
  }
}
