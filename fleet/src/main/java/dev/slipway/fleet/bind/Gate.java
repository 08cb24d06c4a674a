package dev.slipway.fleet.bind;

import dev.slipway.fleet.api.policy.Placement;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.binding.HubView;
import dev.slipway.fleet.binding.Notes;
import dev.slipway.fleet.place.Pods;
import dev.slipway.fleet.quota.Accounts;
import dev.slipway.fleet.quota.Budget;
import dev.slipway.fleet.quota.Usage;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleet.template.Templates;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Lets workloads take what they compete for one at a time, and in the order of their priority.
 *
 * <p>Quota and the clusters of an affinity group are read from stored bindings, so their namespace
 * is locked until the binding is stored. Room is promised in memory, so its lock covers the
 * decision alone. A workload that competes for nothing takes no lock.
 */
final class Gate implements AutoCloseable {
  /** For a workload that lets others go first. */
  static final Outcome YIELDED = Outcome.again(Duration.ofMillis(50));

  private static final int STRIPES = 64;

  private final HubView hub;

  private final Waitlist waitlist;
  private final Accounts accounts;
  private final Promises promises = new Promises();
  private final WorkQueue<String> lapses = new WorkQueue<>("promises");
  private final Lock room = new ReentrantLock();
  private final List<Lock> namespaces =
      Stream.<Lock>generate(ReentrantLock::new).limit(STRIPES).toList();

  /**
   * By namespace, a binding whose write got no answer, and so may be stored without the cache
   * knowing.
   */
  private final Map<String, Key> inDoubt = new ConcurrentHashMap<>();

  Gate(HubView hub, WorkQueue<Ref> queue) {
    this.hub = hub;

    waitlist = new Waitlist(queue);
    accounts = new Openings(hub, waitlist, promises, queue::add).listen();
  }

  void start() {
    waitlist.open(hub.bindings().all());
    lapses.start(
        1,
        _ -> {
          Instant now = Instant.now();
          if (promises.lapse(now)) {
            waitlist.wake(_ -> true);
          }
          // Promises that are due within a second of each other lapse together.
          return promises
              .nextLapse()
              .map(next -> Outcome.again(Duration.between(now, next).plusSeconds(1)))
              .orElse(Outcome.DONE);
        });
  }

  @Override
  public void close() {
    lapses.close();
  }

  /**
   * Drafts the binding and, unless others go first, has it stored.
   *
   * @param enact gets no draft for a template that needs no binding
   */
  Outcome pass(Ref ref, Situation seen, BiFunction<Situation, Optional<Draft>, Outcome> enact) {
    Placement placement = Draft.settings(seen).placement();
    boolean runsPods =
        seen.reading().replicas().isPresent() || !seen.reading().components().isEmpty();
    boolean limited = runsPods && !hub.policies().quotasIn(ref.namespace()).isEmpty();
    boolean grouped = Peers.groupsOf(placement, seen.template()) != null;
    boolean weighsRoom =
        runsPods
            && placement != null
            && Placing.request(seen.reading(), placement, List.of(), Notes.NONE, false)
                .weighsRoom();
    Lock namespace = namespaces.get(Math.floorMod(ref.namespace().hashCode(), STRIPES));
    return holding(
        namespace,
        limited || grouped,
        () -> {
          Waitlist.Stamp stamp = waitlist.stamp();
          if (limited || grouped) {
            dispelDoubt(ref.namespace());
          }
          Situation situation =
              seen.within(
                  new Surroundings(
                      limited ? accounts.budgetOf(ref) : Budget.UNLIMITED,
                      grouped ? hub.bindings().groupedIn(ref.namespace()) : List.of(),
                      runsPods ? hub.policies().overridesFor(seen.template()) : List.of(),
                      Priorities.of(hub.policies(), seen.policy(), seen.existing())));
          Turn turn =
              holding(
                  room,
                  weighsRoom,
                  () ->
                      decide(
                          ref,
                          situation.on(weighsRoom ? promises.fleet() : seen.clusters()),
                          limited || grouped || weighsRoom));
          return turn.yields
              ? YIELDED
              : enacting(ref, turn, stamp, () -> enact.apply(situation, turn.draft));
        });
  }

  /** Call it after each look at a template that has not failed. */
  void looked(Ref ref, Outcome outcome) {
    if (!outcome.equals(YIELDED)
        && !(hub.templates().find(ref) instanceof Templates.Lookup.Unknown)) {
      waitlist.hadTurn(ref);
    }
    if (hub.bindings().of(ref).isEmpty()) {
      waitlist.forget(ref);
    }
  }

  private record Turn(Optional<Draft> draft, int priority, boolean yields) {}

  private Turn decide(Ref ref, Situation situation, boolean competes) {
    Draft draft = Draft.of(situation).orElse(null);
    if (draft == null) {
      return new Turn(Optional.empty(), 0, false);
    }
    int priority = Priorities.of(draft.spec());
    Map<String, List<Pods>> before = situation.existing().map(Usage::pods).orElse(Map.of());
    Map<String, List<Pods>> after = draft.ration().pods();
    if (before.equals(after)) {
      return new Turn(Optional.of(draft), priority, false);
    }
    boolean takes =
        !before.keySet().containsAll(after.keySet()) || Usage.of(after).exceeds(Usage.of(before));
    if (competes && takes && draft.moving().move().isEmpty() && waitlist.mustYield(ref, priority)) {
      waitlist.keepPlace(ref, priority);
      return new Turn(Optional.empty(), priority, true);
    }
    if (promises.note(ref, before, after, situation.now())) {
      lapses.addAfter("", Promises.LIFETIME);
    }
    return new Turn(Optional.of(draft), priority, false);
  }

  private Outcome enacting(Ref ref, Turn turn, Waitlist.Stamp stamp, Supplier<Outcome> enact) {
    try {
      Outcome outcome = enact.get();
      waitlist.judged(ref, turn.priority, turn.draft.filter(Draft::waits).isPresent(), stamp);
      return outcome;
    } catch (RuntimeException e) {
      waitlist.keepPlace(ref, turn.priority);
      Optional<Binding> stored = hub.bindings().of(ref);
      if (!stored.map(Binding::spec).equals(turn.draft.map(Draft::spec))
          && promises.withdraw(ref)) {
        waitlist.wake(other -> !other.equals(ref));
      }
      if (e instanceof ApiException failure && (failure.unreachable() || failure.status() >= 500)) {
        inDoubt.put(
            ref.namespace(),
            stored
                .map(binding -> binding.object().key())
                .orElseGet(() -> hub.bindings().freeKey(ref)));
      }
      throw e;
    }
  }

  private void dispelDoubt(String namespace) {
    Key key = inDoubt.get(namespace);
    if (key != null) {
      hub.bindings().refresh(key);
      inDoubt.remove(namespace, key);
    }
  }

  private static <T> T holding(Lock lock, boolean needed, Supplier<T> work) {
    if (!needed) {
      return work.get();
    }
    lock.lock();
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }
}
