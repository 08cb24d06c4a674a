package dev.slipway.fleet.bind;

import dev.slipway.fleet.api.policy.OverridePolicy;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.policy.ResourceSelector;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.binding.HubView;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.object.Key;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which templates have to be looked at again after a change of a policy: those that it selects,
 * those that it selected, and those whose bindings it holds.
 */
final class PolicyTriggers {
  private final HubView hub;
  private final Consumer<Ref> enqueue;
  private final Function<String, List<Binding>> byHolder;

  PolicyTriggers(HubView hub, Consumer<Ref> enqueue) {
    this.hub = hub;
    this.enqueue = enqueue;
    byHolder =
        hub.bindings().index(binding -> ClaimMarks.holderOf(binding.object()).stream().toList());
  }

  void listen() {
    hub.policies().propagation().listen((_, before, after) -> policyChanged(before, after));
    hub.policies().overrides().listen(this::overrideChanged);
    hub.policies().onPriorityChange(this::priorityChanged);
  }

  private void policyChanged(
      @Nullable PropagationPolicy before, @Nullable PropagationPolicy after) {
    if (before != null
        && after != null
        && before.object().uid().equals(after.object().uid())
        && before.object().generation() == after.object().generation()) {
      return;
    }
    for (PropagationPolicy policy : present(before, after)) {
      for (ResourceSelector selector : policy.spec().resourceSelectors()) {
        hub.templates().follow(selector.selectedKind());
        hub.templates().chosenBy(selector, policy.object().namespace()).forEach(enqueue);
      }
      // A binding may outlive its template, and wait for this policy to lift a suspension.
      heldBy(policy).map(Ref::of).forEach(enqueue);
    }
  }

  private void overrideChanged(
      Key key, @Nullable OverridePolicy before, @Nullable OverridePolicy after) {
    present(before, after).stream().flatMap(this::boundAndChosenBy).forEach(enqueue);
    if (before == null || after == null) {
      hub.policies().dependingOn(key.name()).stream()
          .flatMap(this::heldBy)
          .map(Ref::of)
          .forEach(enqueue);
    }
  }

  private Stream<Ref> boundAndChosenBy(OverridePolicy policy) {
    String namespace = policy.object().namespace();
    if (policy.spec().resourceSelectors().isEmpty()) {
      return (policy.clusterWide() ? hub.bindings().all() : hub.bindings().in(namespace))
          .stream().map(Ref::of);
    }
    return policy.spec().resourceSelectors().stream()
        .flatMap(selector -> hub.templates().chosenBy(selector, namespace).stream())
        .filter(ref -> hub.bindings().of(ref).isPresent());
  }

  private void priorityChanged(String priorityClass) {
    hub.policies().naming(priorityClass).stream()
        .flatMap(this::heldBy)
        .map(Ref::of)
        .forEach(enqueue);
  }

  private Stream<Binding> heldBy(PropagationPolicy policy) {
    return byHolder.apply(policy.object().uid()).stream();
  }

  private static <T> List<T> present(@Nullable T before, @Nullable T after) {
    return Stream.concat(Stream.ofNullable(before), Stream.ofNullable(after)).toList();
  }
}
