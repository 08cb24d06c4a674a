package dev.slipway.fleet.bind;

import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.policy.PropagationSpec;
import dev.slipway.fleet.api.policy.ResourceSelector;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.claim.Claim;
import dev.slipway.fleet.claim.Claims;
import dev.slipway.fleet.policy.Policies;
import dev.slipway.fleet.scope.Scope;
import dev.slipway.fleet.template.Content;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleet.template.Templates;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;

/** Settles which policy holds a template, and marks the template with it. */
final class Claiming {
  /**
   * The template after marking, in the version that its policy names.
   *
   * @param policy empty also while a lazy policy waits for the edit that first binds the template
   */
  record Claimed(KubeObject template, Optional<PropagationPolicy> policy) {}

  private final Policies policies;
  private final Templates templates;
  private final Marking marking;

  Claiming(Policies policies, Templates templates, Marking marking) {
    this.marking = marking;
    this.policies = policies;
    this.templates = templates;
  }

  /** Empty while a cache that the answer depends on has yet to catch up. */
  Optional<Claimed> settle(KubeObject seen, Optional<Binding> binding) {
    Ref ref = Ref.of(seen);
    Optional<String> holder =
        binding
            .flatMap(own -> ClaimMarks.holderOf(own.object()))
            .or(() -> ClaimMarks.holderOf(seen));
    List<PropagationPolicy> candidates =
        policies.candidatesFor(seen).stream()
            .filter(policy -> namesServedVersion(policy, ref))
            .toList();
    if (binding.filter(own -> Draft.isOwned(own.object())).isEmpty() && holderIsUnseen(seen)) {
      return Optional.empty();
    }
    Optional<Claim> claim = Claims.choose(seen, candidates, holder);
    Kind version =
        claim
            .map(chosen -> chosen.selector().selectedKind())
            .or(() -> binding.map(own -> new Kind(own.spec().resource().apiVersion(), ref.kind())))
            .filter(this::mayBeServed)
            .orElse(seen.kind());
    if (!(templates.find(version, ref.key()) instanceof Templates.Lookup.Found(KubeObject template))
        || !template.uid().equals(seen.uid())) {
      return Optional.empty();
    }
    Optional<PropagationPolicy> policy = claim.map(Claim::policy);
    ClaimMarks marks = policy.map(ClaimMarks::of).orElse(ClaimMarks.NONE);
    boolean bound = binding.filter(own -> own.spec().placement() != null).isPresent();
    if (!bound && policy.isPresent() && awaitsEdit(template, policy.get())) {
      return Optional.of(
          new Claimed(
              marking.now(template, marks.awaitingEditOf(Content.editDigest(template))),
              Optional.empty()));
    }
    return Optional.of(
        new Claimed(
            policy.isPresent() ? marking.soon(template, marks) : marking.now(template, marks),
            policy));
  }

  /**
   * A template that is promoted or imported arrives with the marks of its policy, and may overtake
   * that on its way into the caches. Another policy that took it meanwhile would keep it.
   */
  private boolean holderIsUnseen(KubeObject template) {
    return ClaimMarks.policyOf(template)
        .filter(
            key ->
                policies.propagation().get(key).isEmpty()
                    && templates
                        .fetch(Scope.of(key).propagationPolicies().kind(), key)
                        .map(PropagationPolicy::of)
                        .flatMap(
                            policy -> Claims.choose(template, List.of(policy), Optional.empty()))
                        .isPresent())
        .isPresent();
  }

  /** A lazy policy leaves a template that was there before it until someone edits that. */
  private boolean awaitsEdit(KubeObject template, PropagationPolicy policy) {
    if (policy.spec().activationPreference() != PropagationSpec.Activation.LAZY) {
      return false;
    }
    String awaited = template.annotation(ClaimMarks.AWAITS_EDIT);
    boolean held = ClaimMarks.holderOf(template).equals(Optional.of(policy.object().uid()));
    return awaited.isEmpty()
        ? !held && policies.isNewer(policy, template)
        : awaited.equals(Content.editDigest(template));
  }

  private boolean namesServedVersion(PropagationPolicy policy, Ref ref) {
    return policy.spec().resourceSelectors().stream()
        .map(ResourceSelector::selectedKind)
        .anyMatch(kind -> ref.is(kind) && mayBeServed(kind));
  }

  private boolean mayBeServed(Kind kind) {
    return !(templates.state(kind) instanceof Informer.State.NotServed);
  }
}
