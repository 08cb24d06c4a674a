package dev.slipway.fleet.bind;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.policy.OverridePolicy;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.EvictionTask;
import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.HubView;
import dev.slipway.fleet.binding.Workload;
import dev.slipway.fleet.claim.Propagation;
import dev.slipway.fleet.kinds.Undecided;
import dev.slipway.fleet.override.Overrides;
import dev.slipway.fleet.rollout.Pruned;
import dev.slipway.fleet.rollout.Rollouts;
import dev.slipway.fleet.scope.Scope;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleet.template.Templates;
import dev.slipway.kube.control.Events;
import dev.slipway.kube.control.Haste;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps each template's binding, and is the only writer of its spec. It claims, places in memory,
 * stores the binding once, and only then posts the workload for the dispatchers. So a copy on a
 * member always has a stored binding, whose finalizer stays until every copy is gone.
 */
public final class Binder implements AutoCloseable {
  private static final int WORKERS = 16;

  /** After a start, the templates that were written last go before the look at all the others. */
  private static final int LIKELY_NEWS = 16;

  /** How often a move that waits looks at the time, and at what its companions have done. */
  private static final Duration GRACE_CHECK = Duration.ofSeconds(5);

  private final HubView hub;
  private final Board board;
  private final Events events;
  private final Marking marking;
  private final Claiming claiming;
  private final Situations situations;
  private final SpecEdits edits;
  private final Removal removal;
  private final Rollouts rollouts;
  private final WorkQueue<Ref> queue;
  private final Gate gate;

  /**
   * The UIDs of templates that were deleted with {@code --cascade=orphan}, until that is stored.
   */
  private final Set<String> orphaning = ConcurrentHashMap.newKeySet();

  public Binder(HubView hub, Board board, Events events) {
    this.hub = hub;
    this.board = board;
    this.events = events;
    queue = new WorkQueue<>("bind", ref -> Priorities.rank(hub, ref));
    gate = new Gate(hub, queue);
    marking = new Marking(hub.templates(), board.rush(), () -> queue.waiting() > WORKERS);
    claiming = new Claiming(hub.policies(), hub.templates(), marking);
    situations =
        new Situations(
            hub,
            board,
            new Vigil(),
            new Reader(
                hub.interpreters(), new Dependencies(hub.templates(), events, queue::add), events));
    edits = new SpecEdits(hub.bindings());
    removal = new Removal(hub, board, claiming, situations, edits);
    rollouts = new Rollouts(hub, board, events, queue);
    hub.templates().onEditInHaste(queue::add);
    hub.templates()
        .onKindKnown(
            kind ->
                hub.templates()
                    .latest(kind, LIKELY_NEWS)
                    .forEach(ref -> queue.add(ref, Haste.PROMPT)));
    new Triggers(hub, board, queue::add).listen();
    hub.templates()
        .onOrphaning(
            template ->
                hub.bindings()
                    .of(Ref.of(template))
                    .filter(Binder::isOwned)
                    .ifPresent(_ -> orphaning.add(template.uid())));
  }

  /** Call it once policies, bindings and clusters are all known. */
  public void start() {
    hub.templates().follow(Resource.NAMESPACES.kind());
    gate.start();
    marking.start();
    removal.start();
    queue.start(WORKERS, this::reconcile);
  }

  @Override
  public void close() {
    queue.close();
    removal.close();
    marking.close();
    gate.close();
  }

  private Outcome reconcile(Ref ref) {
    Outcome outcome = Outcome.DONE;
    try {
      outcome = settle(ref);
    } catch (Undecided e) {
      e.whenWorthAsking(() -> queue.add(ref));
    }
    gate.looked(ref, outcome);
    if (hub.bindings().of(ref).isEmpty()) {
      rollouts.forget(ref);
      situations.vigil().forget(ref);
      situations.reader().dependencies().forget(ref);
    }
    return outcome;
  }

  /** One step for one template. A rehearsal takes these itself, and starts no workers. */
  public Outcome settle(Ref ref) {
    Optional<Binding> existing = hub.bindings().of(ref);
    if (existing.isEmpty()) {
      board.withdraw(ref);
    } else if (existing.get().object().terminating()) {
      if (Pruned.isStillNeeded(ref, hub)) {
        return freeze(ref, existing.get());
      }
      removal.advance(ref, existing.get());
      return Outcome.DONE;
    }
    return switch (hub.templates().find(ref)) {
      case Templates.Lookup.Unknown _ ->
          existing.map(binding -> templateUnknown(ref, binding)).orElse(Outcome.DONE);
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
      // A namespace goes last, after all in it.
      boolean waits = ref.is(Resource.NAMESPACES.kind()) || Templates.isOrphaning(template);
      return existing
          .map(binding -> waits ? freeze(ref, binding) : templateGone(ref, binding))
          .orElse(Outcome.DONE);
    }
    if (Propagation.whyNever(template).isPresent()) {
      return existing.map(binding -> freeze(ref, binding)).orElse(Outcome.DONE);
    }
    return claiming
        .settle(template, existing)
        .map(claimed -> bind(ref, claimed, existing))
        .orElse(Outcome.DONE);
  }

  private Outcome bind(Ref ref, Claiming.Claimed claimed, Optional<Binding> existing) {
    return gate.pass(
        ref,
        situations.of(ref, claimed, existing),
        (situation, draft) -> enact(ref, claimed, situation, draft));
  }

  private Outcome enact(
      Ref ref, Claiming.Claimed claimed, Situation situation, Optional<Draft> draft) {
    Optional<Binding> existing = situation.existing();
    if (draft.isEmpty()) {
      existing.ifPresent(hub.bindings()::delete);
      return Outcome.DONE;
    }
    warnOfConflict(situation, draft.get());
    List<OverridePolicy> overrides =
        Overrides.matching(claimed.template(), hub.policies().overridesFor(claimed.template()));
    Optional<Undecided> failure = situation.reading().failure();
    failure.ifPresent(it -> it.whenWorthAsking(() -> queue.add(ref)));
    String heldBack =
        failure
            .map(Undecided::why)
            .or(() -> draft.get().ration().heldBack())
            .or(() -> claimed.policy().map(policy -> missingOverride(policy, ref)))
            .orElse("");
    Draft whole =
        draft
            .get()
            .annotated(
                rollouts.plan(
                    new Rollouts.Subject(
                        claimed.template(),
                        claimed.policy(),
                        overrides,
                        existing,
                        draft.get().spec(),
                        !heldBack.isEmpty(),
                        situation.reading().dependencies())));
    Binding binding =
        existing
            .map(stored -> update(stored, whole))
            .orElseGet(() -> create(claimed.template(), whole));
    KubeObject template = Leftovers.clear(claimed.template(), hub.templates());
    whole.moving().tell(events, template);
    new Preserving(situation).tellLosses(whole.spec(), events);
    whole.moving().patience(situation.now()).ifPresent(patience -> queue.addAfter(ref, patience));
    return advance(
        situation,
        board.post(
            ref,
            rollouts.enact(
                new Workload(
                        binding,
                        template,
                        overrides,
                        situations.tended(ref, binding),
                        whole.scheduled(),
                        heldBack)
                    .readBy(hub.interpreters().of(template.kind())),
                existing),
            queue.hasteOf(ref)));
  }

  private void warnOfConflict(Situation situation, Draft draft) {
    if (draft.spec().placement() == null && Settings.disagree(situation.parents())) {
      events.warn(
          situation.template(),
          "DependencyPolicyConflict",
          "The workloads that need this object disagree on conflictResolution or preserveResourcesOnDeletion. Overwrite and preserving win.");
    }
  }

  private Binding create(KubeObject template, Draft draft) {
    Scope scope = Scope.of(template.key());
    ObjectNode blank = scope.bindings().blank(hub.bindings().freeKey(Ref.of(template)));
    Leftovers.on(template)
        .ifPresent(
            leftovers ->
                blank
                    .withObject("/metadata/labels")
                    .put(scope.binding().idLabel(), leftovers.bindingId()));
    return hub.bindings().store(draft.over(blank));
  }

  private Binding update(Binding stored, Draft draft) {
    return draft.isStoredAs(stored)
        ? stored
        : hub.bindings().store(draft.over(stored.object().copy()));
  }

  /** Takes the next step of any move. */
  private Outcome advance(Situation situation, Board.Entry entry) {
    if (situation.reading().failure().isPresent()) {
      return Outcome.DONE;
    }
    Binding binding = entry.workload().binding();
    List<EvictionTask> tasks =
        new Release(entry, situation.clusters(), situation.outlook(), hub.bindings()::on).tasks();
    if (!tasks.equals(binding.spec().gracefulEvictionTasks())) {
      edits.changeSpec(binding, spec -> spec.set("gracefulEvictionTasks", Json.tree(tasks)));
    }
    return tasks.isEmpty() ? Outcome.DONE : Outcome.again(GRACE_CHECK);
  }

  private Outcome templateGone(Ref ref, Binding binding) {
    String uid = binding.spec().resource().uid();
    if (!isOwned(binding)) {
      orphaning.remove(uid);
      return freeze(ref, binding);
    }
    if (orphaning.contains(uid)) {
      // The garbage collector misses a binding that it has yet to hear of.
      ObjectNode loose = binding.object().copy();
      loose.withObjectProperty("metadata").remove("ownerReferences");
      hub.bindings().store(loose);
      orphaning.remove(uid);
    } else {
      hub.bindings().delete(binding);
    }
    return Outcome.DONE;
  }

  private Outcome templateUnknown(Ref ref, Binding binding) {
    Kind kind = new Kind(binding.spec().resource().apiVersion(), ref.kind());
    if (!(hub.templates().state(kind) instanceof Informer.State.NotServed)) {
      return Outcome.DONE;
    }
    events.warn(
        binding.object(),
        "KindNotServed",
        "The hub no longer serves %s, so the copies stay as they are. Delete this binding to remove them."
            .formatted(kind));
    return freeze(ref, binding);
  }

  /** Leaves the copies as they are, and only lets go of clusters that have left the fleet. */
  private Outcome freeze(Ref ref, Binding binding) {
    board.withdraw(ref);
    edits.forgetLeavers(
        binding,
        cluster ->
            hub.members()
                .cluster(cluster)
                .filter(member -> !member.object().terminating())
                .isPresent());
    return Outcome.DONE;
  }

  private static boolean isOwned(Binding binding) {
    return Draft.isOwned(binding.object());
  }

  private String missingOverride(PropagationPolicy policy, Ref ref) {
    return policy.spec().dependentOverrides().stream()
        .filter(name -> !hub.policies().hasOverride(name, ref))
        .findFirst()
        .map(
            name ->
                "It waits for the override policy \"%s\", which %s lists in dependentOverrides."
                    .formatted(name, policy))
        .orElse("");
  }
}
