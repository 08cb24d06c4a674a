package dev.slipway.fleet.bind;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.OverridePolicy;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.fleet.api.work.EvictionTask;
import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.binding.HubView;
import dev.slipway.fleet.binding.Reach;
import dev.slipway.fleet.binding.Workload;
import dev.slipway.fleet.claim.Propagation;
import dev.slipway.fleet.override.Overrides;
import dev.slipway.fleet.scope.Scope;
import dev.slipway.fleet.template.Content;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleet.template.Templates;
import dev.slipway.kube.control.Events;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps each template's binding, and is the only writer of its spec. It claims, places in memory,
 * stores the binding once, and only then posts the workload for the dispatchers. So a copy on a
 * member always has a stored binding, whose finalizer stays until every copy is gone.
 */
public final class Binder implements AutoCloseable {
  private static final int WORKERS = 16;

  /** How often a move that waits for healthy replacements looks at the time. */
  private static final Duration GRACE_CHECK = Duration.ofSeconds(15);

  private final HubView hub;
  private final Board board;
  private final Events events;
  private final Claiming claiming;
  private final WorkQueue<Ref> queue = new WorkQueue<>("bind");

  public Binder(HubView hub, Board board, Events events) {
    this.hub = hub;
    this.board = board;
    this.events = events;
    claiming = new Claiming(hub.policies(), hub.templates());
    new Triggers(hub, board, queue::add).listen();
  }

  /** Call it once policies, bindings and clusters are all known. */
  public void start() {
    hub.templates().follow(Resource.NAMESPACES.kind());
    queue.start(WORKERS, this::reconcile);
  }

  @Override
  public void close() {
    queue.close();
  }

  private Outcome reconcile(Ref ref) {
    Optional<Binding> existing = hub.bindings().of(ref);
    if (existing.isEmpty()) {
      board.withdraw(ref);
    } else if (existing.get().object().terminating()) {
      return remove(ref, existing.get());
    }
    return switch (hub.templates().find(ref)) {
      case Templates.Lookup.Unknown _ -> Outcome.DONE;
      case Templates.Lookup.Absent _ ->
          existing.map(binding -> templateGone(ref, binding)).orElse(Outcome.DONE);
      case Templates.Lookup.Found(KubeObject template) -> found(ref, template, existing);
    };
  }

  private Outcome found(Ref ref, KubeObject template, Optional<Binding> existing) {
    boolean replaced =
        existing
            .filter(
                binding ->
                    isOwned(binding) && !binding.spec().resource().uid().equals(template.uid()))
            .isPresent();
    if (replaced) {
      return templateGone(ref, existing.orElseThrow());
    }
    if (template.terminating()) {
      // A namespace goes last, after all in it. An orphaning delete asks to keep what depends on
      // it.
      boolean waits =
          ref.is(Resource.NAMESPACES.kind()) || template.finalizers().contains("orphan");
      return existing
          .map(binding -> waits ? freeze(ref, binding) : templateGone(ref, binding))
          .orElse(Outcome.DONE);
    }
    if (Propagation.whyNever(template).isPresent()) {
      return Outcome.DONE;
    }
    return claiming
        .settle(template, existing)
        .map(claimed -> bind(ref, claimed, existing))
        .orElse(Outcome.DONE);
  }

  private Outcome bind(Ref ref, Claiming.Claimed claimed, Optional<Binding> existing) {
    KubeObject template = claimed.template();
    Map<String, Cluster> fleet = new TreeMap<>();
    hub.members().clusters().values().forEach(cluster -> fleet.put(cluster.name(), cluster));
    Set<String> lastWanted =
        board
            .get(ref)
            .<Set<String>>map(entry -> Reach.wanted(entry.workload().binding().spec()))
            .orElse(Set.of());
    Situation situation =
        new Situation(
            template,
            claimed.policy(),
            existing,
            hub.bindings().needing(ref),
            fleet,
            lastWanted,
            Instant.now());
    Optional<Draft> draft = Draft.of(situation);
    if (draft.isEmpty()) {
      existing.ifPresent(hub.bindings()::delete);
      return Outcome.DONE;
    }
    if (draft.get().spec().placement() == null && Settings.disagree(situation.parents())) {
      events.warn(
          template,
          "DependencyPolicyConflict",
          "The workloads that need this object disagree on conflictResolution or preserveResourcesOnDeletion. Overwrite and preserving win.");
    }
    Binding binding = store(ref, draft.get(), existing);
    List<OverridePolicy> overrides = hub.policies().overridesFor(ref);
    String heldBack = claimed.policy().map(policy -> missingOverride(policy, overrides)).orElse("");
    return advance(
        board.post(
            ref,
            new Workload(
                binding,
                template,
                Overrides.matching(template, overrides),
                tended(ref, binding),
                draft.get().scheduled(),
                heldBack)));
  }

  private Binding store(Ref ref, Draft draft, Optional<Binding> existing) {
    if (existing.isEmpty()) {
      return hub.bindings()
          .store(draft.over(Scope.of(ref.key()).bindings().blank(hub.bindings().freeKey(ref))));
    }
    return draft.isStoredAs(existing.get())
        ? existing.get()
        : hub.bindings().store(draft.over(existing.get().object().copy()));
  }

  /** Takes the next step of any move. */
  private Outcome advance(Board.Entry entry) {
    Binding binding = entry.workload().binding();
    List<EvictionTask> tasks = Departures.advance(entry, Instant.now());
    if (!tasks.equals(binding.spec().gracefulEvictionTasks())) {
      changeSpec(binding, spec -> spec.set("gracefulEvictionTasks", Json.tree(tasks)));
    }
    return tasks.isEmpty() ? Outcome.DONE : Outcome.again(GRACE_CHECK);
  }

  private Outcome templateGone(Ref ref, Binding binding) {
    if (!isOwned(binding)) {
      return freeze(ref, binding);
    }
    hub.bindings().delete(binding);
    return Outcome.DONE;
  }

  /** Leaves the copies as they are, and only lets go of clusters that have left the fleet. */
  private Outcome freeze(Ref ref, Binding binding) {
    board.withdraw(ref);
    forgetLeavers(
        binding,
        cluster ->
            hub.members()
                .cluster(cluster)
                .filter(member -> !member.object().terminating())
                .isPresent());
    return Outcome.DONE;
  }

  /** Sees a deleted binding's copies off, and then lets it go. */
  private Outcome remove(Ref ref, Binding binding) {
    // A suspension holds back this too, so the policy that lifts it must still be heard.
    Optional<String> holder = ClaimMarks.holderOf(binding.object());
    BindingSpec.Suspension suspension =
        hub.policies().candidatesFor(ref).stream()
            .filter(policy -> holder.equals(Optional.of(policy.object().uid())))
            .findFirst()
            .map(policy -> Settings.of(policy.spec()))
            .orElse(Settings.NONE)
            .suspensionWith(false);
    if (!Objects.equals(suspension, binding.spec().suspension())) {
      changeSpec(
          binding,
          spec -> spec.set("suspension", suspension == null ? null : Json.tree(suspension)));
      return Outcome.DONE;
    }
    Board.Entry entry =
        board.post(ref, new Workload(binding, null, List.of(), tended(ref, binding), null, ""));
    if (entry.complete()
        && entry.deliveries().values().stream().allMatch(Delivery.REMOVED::equals)) {
      hub.bindings().release(binding);
    } else {
      forgetLeavers(binding, entry.workload().clusters()::containsKey);
    }
    return Outcome.DONE;
  }

  private void forgetLeavers(Binding binding, Predicate<String> stays) {
    if (Reach.involved(binding.spec()).stream().allMatch(stays)) {
      return;
    }
    changeSpec(
        binding,
        spec -> {
          retain(spec.path("clusters"), "name", stays);
          retain(spec.path("gracefulEvictionTasks"), "fromCluster", stays);
          spec.path("requiredBy").forEach(parent -> retain(parent.path("clusters"), "name", stays));
        });
  }

  private static void retain(JsonNode list, String nameField, Predicate<String> stays) {
    if (list instanceof ArrayNode items) {
      items.removeIf(item -> !stays.test(Json.text(item.path(nameField))));
    }
  }

  /** The write comes back as a change to the binding, and so as another reconciliation. */
  private void changeSpec(Binding decidedOn, Consumer<ObjectNode> change) {
    // The board's binding may be older than the cache's, by writes to its status.
    hub.bindings()
        .of(Ref.of(decidedOn))
        .filter(latest -> Content.same(latest.object(), decidedOn.object()))
        .ifPresent(
            latest -> {
              ObjectNode object = latest.object().copy();
              change.accept(object.withObjectProperty("spec"));
              hub.bindings().store(object);
            });
  }

  private Map<String, Cluster> tended(Ref ref, Binding binding) {
    Map<String, Cluster> clusters = new TreeMap<>();
    for (String name : Reach.involved(binding.spec())) {
      hub.members()
          .cluster(name)
          .filter(cluster -> Departures.isTended(cluster, ref))
          .ifPresent(cluster -> clusters.put(name, cluster));
    }
    return clusters;
  }

  /** A binding loses its owner when its template is deleted with {@code --cascade=orphan}. */
  private static boolean isOwned(Binding binding) {
    return !binding.object().metadata().path("ownerReferences").isEmpty();
  }

  private static String missingOverride(PropagationPolicy policy, List<OverridePolicy> overrides) {
    return policy.spec().dependentOverrides().stream()
        .filter(
            name -> overrides.stream().noneMatch(override -> override.object().name().equals(name)))
        .findFirst()
        .map(
            name ->
                "It waits for the override policy \"%s\", which %s lists in dependentOverrides."
                    .formatted(name, policy))
        .orElse("");
  }
}
