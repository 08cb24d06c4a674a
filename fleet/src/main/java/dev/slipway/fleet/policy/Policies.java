package dev.slipway.fleet.policy;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.failure.FleetSettings;
import dev.slipway.fleet.api.policy.OverridePolicy;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.policy.PropagationSpec;
import dev.slipway.fleet.api.quota.Quota;
import dev.slipway.fleet.scope.BothScopes;
import dev.slipway.fleet.scope.Scope;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Cache;
import dev.slipway.kube.control.Index;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All policies, quotas and priority classes, indexed by what they can reach. */
public final class Policies implements AutoCloseable {
  private static final Kind PRIORITY_CLASS = new Kind("scheduling.k8s.io/v1", "PriorityClass");

  /** The revision at which a policy's spec was first seen as it is now. */
  private record Edit(String uid, long generation, long revision) {}

  private final BothScopes<PropagationPolicy> propagation;
  private final BothScopes<OverridePolicy> overrides;
  private final SelectorIndex<PropagationPolicy> propagationBySelector =
      new SelectorIndex<>(policy -> policy.spec().resourceSelectors());
  private final SelectorIndex<OverridePolicy> overridesBySelector =
      new SelectorIndex<>(policy -> policy.spec().resourceSelectors());
  private final Function<String, List<PropagationPolicy>> byUid;
  private final Function<String, List<PropagationPolicy>> byPriorityClass;
  private final Function<String, List<PropagationPolicy>> byDependentOverride;
  private final Informer<FleetSettings> settings;
  private final Informer<KubeObject> exposures;
  private final Informer<Quota> quotas;
  private final Index<String, Quota> quotasByNamespace;
  private final Informer<Integer> priorities;
  private final Map<Key, Edit> edits = new ConcurrentHashMap<>();

  public Policies(KubeClient hub) {
    propagation = new BothScopes<>(hub, Scope::propagationPolicies, PropagationPolicy::of);
    overrides = new BothScopes<>(hub, Scope::overridePolicies, OverridePolicy::of);
    settings = new Informer<>(hub, FleetResources.SETTINGS.kind(), Query.ALL, FleetSettings::of);
    exposures =
        new Informer<>(
            hub, FleetResources.MULTI_CLUSTER_SERVICES.kind(), Query.ALL, Informer::trimmed);
    propagation.listen((key, _, after) -> noteEdit(key, after));
    quotas = new Informer<>(hub, FleetResources.QUOTAS.kind(), Query.ALL, Quota::of);
    quotasByNamespace = quotas.cache().index(quota -> List.of(quota.object().namespace()));
    priorities =
        new Informer<>(
            hub, PRIORITY_CLASS, Query.ALL, each -> (int) Json.number(each.json().path("value")));
    propagation.listen((key, _, after) -> propagationBySelector.update(key, after));
    overrides.listen((key, _, after) -> overridesBySelector.update(key, after));
    byUid = propagation.index(policy -> List.of(policy.object().uid()));
    byPriorityClass =
        propagation.index(
            policy ->
                Optional.ofNullable(policy.spec().schedulePriority()).stream()
                    .map(PropagationSpec.SchedulePriority::priorityClassName)
                    .toList());
    byDependentOverride = propagation.index(policy -> policy.spec().dependentOverrides());
  }

  /** Returns once all policies are known. */
  public void start() throws InterruptedException {
    settings.start();
    exposures.start();
    quotas.start();
    priorities.start();
    propagation.start();
    overrides.start();
    settings.awaitSynced();
    exposures.awaitSynced();
    quotas.awaitSynced();
    priorities.awaitSynced();
  }

  /** The MultiClusterServices, each of which asks for its Service as a policy would. */
  public Cache<KubeObject> exposures() {
    return exposures.cache();
  }

  public FleetSettings settings() {
    return settings.cache().get(Key.of(FleetSettings.NAME)).orElse(FleetSettings.DEFAULTS);
  }

  public void onSettingsChange(Runnable listener) {
    settings.cache().listen((_, _, _) -> listener.run());
  }

  public Cache<Quota> quotas() {
    return quotas.cache();
  }

  public List<Quota> quotasIn(String namespace) {
    return quotasByNamespace.get(namespace);
  }

  /**
   * The value of the PriorityClass that the policy names; empty without one, or if it is missing.
   */
  public Optional<Integer> priorityOf(PropagationPolicy policy) {
    return Optional.ofNullable(policy.spec().schedulePriority())
        .flatMap(asked -> priorities.cache().get(Key.of(asked.priorityClassName())));
  }

  /** Tells the name of each PriorityClass that comes or goes. */
  public void onPriorityChange(Consumer<String> listener) {
    priorities.cache().listen((key, _, _) -> listener.accept(key.name()));
  }

  public BothScopes<PropagationPolicy> propagation() {
    return propagation;
  }

  public BothScopes<OverridePolicy> overrides() {
    return overrides;
  }

  /** Every propagation policy that selects the template, and few others. */
  public List<PropagationPolicy> candidatesFor(KubeObject template) {
    return propagationBySelector.mayChoose(template);
  }

  /** Every override policy that selects the template, and few others. */
  public List<OverridePolicy> overridesFor(KubeObject template) {
    return overridesBySelector.mayChoose(template);
  }

  /** The propagation policies that name the kind and may reach the namespace. It looks at all. */
  public List<PropagationPolicy> candidatesFor(Ref ref) {
    return propagation.values().stream()
        .filter(policy -> mayReach(policy, ref))
        .sorted(Comparator.comparing(policy -> policy.object().key()))
        .toList();
  }

  /** The override policies that may reach the namespace. It looks at all. */
  public List<OverridePolicy> overridesFor(Ref ref) {
    return overrides.values().stream()
        .filter(policy -> reaches(policy.object(), ref))
        .sorted(Comparator.comparing(policy -> policy.object().key()))
        .toList();
  }

  /** The policy with this UID, if it still names the template's kind. */
  public Optional<PropagationPolicy> holder(String uid, Ref ref) {
    return byUid.apply(uid).stream().filter(policy -> mayReach(policy, ref)).findFirst();
  }

  /** Whether an override policy of this name may reach the template's namespace. */
  public boolean hasOverride(String name, Ref ref) {
    return overrides
        .get(new Key(ref.namespace(), name))
        .or(() -> overrides.get(Key.of(name)))
        .isPresent();
  }

  /** The policies that list the name in {@code dependentOverrides}. */
  public List<PropagationPolicy> dependingOn(String override) {
    return byDependentOverride.apply(override);
  }

  /** The policies whose {@code schedulePriority} names the class. */
  public List<PropagationPolicy> naming(String priorityClass) {
    return byPriorityClass.apply(priorityClass);
  }

  /** Whether the policy's spec was written after the template last was. */
  public boolean isNewer(PropagationPolicy policy, KubeObject template) {
    Edit edit = edits.get(policy.object().key());
    return (edit == null ? policy.object().revision() : edit.revision()) > template.revision();
  }

  @Override
  public void close() {
    propagation.close();
    overrides.close();
    settings.close();
    exposures.close();
    quotas.close();
    priorities.close();
  }

  private void noteEdit(Key key, @Nullable PropagationPolicy policy) {
    if (policy == null) {
      edits.remove(key);
      return;
    }
    KubeObject object = policy.object();
    edits.merge(
        key,
        new Edit(object.uid(), object.generation(), object.revision()),
        (known, next) ->
            known.uid().equals(next.uid()) && known.generation() == next.generation()
                ? known
                : next);
  }

  private static boolean mayReach(PropagationPolicy policy, Ref ref) {
    return reaches(policy.object(), ref)
        && policy.spec().resourceSelectors().stream().anyMatch(each -> ref.is(each.selectedKind()));
  }

  private static boolean reaches(KubeObject policy, Ref ref) {
    return policy.namespace().isEmpty() || policy.namespace().equals(ref.namespace());
  }
}
