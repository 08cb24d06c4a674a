package dev.slipway.fleetfile.hub;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.Wait;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.bind.ClaimMarks;
import dev.slipway.fleet.claim.Claims;
import dev.slipway.fleet.claim.Propagation;
import dev.slipway.fleet.doctor.Examination;
import dev.slipway.fleet.doctor.HubDoctor;
import dev.slipway.fleet.join.Waits;
import dev.slipway.fleet.scope.Scope;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleetfile.folder.HubObject;
import dev.slipway.fleetfile.plan.Standing;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits until the folder's objects work on their members, and asks the doctor meanwhile. */
public final class Verification implements Diagnoser {
  private static final Logger LOG = LoggerFactory.getLogger(Verification.class);
  private static final String ID = "verify";
  private static final Duration DEADLINE = Duration.ofMinutes(10);

  /** For so long, a cause may be only that the hub has not heard of the last write. */
  private static final Duration AFTERMATH = Duration.ofSeconds(5);

  /** A forecast takes every member for healthy, so the hub may rightly never match it. */
  private static final Duration CATCHING_UP = Duration.ofSeconds(30);

  /**
   * A hub on a busy or freshly upgraded host may be silent for so long, as while it elects a
   * leader.
   */
  private static final Duration HICCUP = Duration.ofMinutes(2);

  private final KubeClient hub;
  private final FleetSpec fleet;
  private final List<HubObject> objects;
  private final Way way;
  private volatile Map<Ref, Standing> standings = Map.of();
  private final Map<String, Long> suspected = new ConcurrentHashMap<>();
  private volatile long started;
  private long answered = System.nanoTime();
  private OptionalLong calmSince = OptionalLong.empty();

  public Verification(KubeClient hub, FleetSpec fleet, List<HubObject> objects, Way way) {
    this.hub = hub;
    this.fleet = fleet;
    this.objects = objects;
    this.way = way;
  }

  /**
   * It changes nothing.
   *
   * @param changed whether this run has written to the hub
   */
  public Step step(boolean changed) {
    return stepFor(ID, "Check them on their members", changed);
  }

  /** The same, for before removals. */
  public Step beforeRemovals() {
    return stepFor(ID + "/first", "Check what stays, before anything is deleted", false);
  }

  /** Whether all worked when last seen, with no rollout under way. */
  public boolean isSettled() {
    return standings.values().stream().allMatch(Standing.Settled.class::isInstance);
  }

  private Step stepFor(String id, String description, boolean changed) {
    return Step.of(
        id,
        Shipment.SUBJECT,
        description,
        step -> {
          started = System.nanoTime();
          step.await(new Wait("the workloads", DEADLINE, () -> look(changed)));
          standings.forEach((ref, standing) -> findingOf(ref, standing).ifPresent(step::report));
        });
  }

  /** As last seen, in the folder's order. */
  public Map<Ref, Standing> standings() {
    return standings;
  }

  static List<Binding> bindings(KubeClient hub) {
    return Stream.of(Scope.values())
        .flatMap(scope -> hub.list(scope.bindings(), Query.ALL).stream())
        .map(Binding::of)
        .toList();
  }

  private Wait.Sighting look(boolean changed) throws InterruptedException {
    try {
      Waits.requireControllers(hub);
      answered = System.nanoTime();
    } catch (Failure silence) {
      if (System.nanoTime() - Math.max(answered, started) > HICCUP.toNanos()) {
        throw silence;
      }
      return busy("the hub does not answer");
    }
    Set<String> ready =
        Membership.stored(hub).stream()
            .filter(Cluster::ready)
            .map(Cluster::name)
            .collect(Collectors.toSet());
    Map<Ref, Binding> bindings =
        bindings(hub).stream()
            .collect(Collectors.toMap(Ref::of, Function.identity(), (first, _) -> first));
    standings = judge(bindings, ready);
    // With a member missing, what cannot be placed is no mystery, and will not mend.
    boolean whole = ready.containsAll(fleet.memberNames());
    Map<Ref, Standing.Settled> settled = new HashMap<>();
    for (Map.Entry<Ref, Standing> entry : standings.entrySet()) {
      switch (entry.getValue()) {
        case Standing.Waiting(String why) -> {
          return busy(entry.getKey() + " " + why);
        }
        case Standing.Unplaced(String why) when whole || isEarly() -> {
          return busy(entry.getKey() + " cannot be placed. " + why);
        }
        case Standing.Settled it -> settled.put(entry.getKey(), it);
        case Standing.Unplaced _, Standing.Staged _ -> {}
      }
    }
    return changed ? caughtUp(settled, bindings) : Wait.Sighting.READY;
  }

  private Wait.Sighting busy(String why) {
    calmSince = OptionalLong.empty();
    return Wait.Sighting.notYet(why);
  }

  private Wait.Sighting caughtUp(Map<Ref, Standing.Settled> settled, Map<Ref, Binding> bindings)
      throws InterruptedException {
    calmSince = OptionalLong.of(calmSince.orElse(System.nanoTime()));
    if (System.nanoTime() - calmSince.getAsLong() > CATCHING_UP.toNanos()) {
      LOG.info("The hub does not do what was forecast, and all that it does works");
      return Wait.Sighting.READY;
    }
    Optional<Ref> pending = Forecast.pending(hub, settled, bindings);
    // The hub may have acted during the rehearsal, and what it sent since is not judged yet.
    boolean steady =
        pending.isEmpty()
            && versions(bindings(hub), settled.keySet())
                .equals(versions(bindings.values(), settled.keySet()));
    return new Wait.Sighting(
        steady, "the hub is yet to act on " + pending.map(Ref::toString).orElse("the last change"));
  }

  private static Set<String> versions(Collection<Binding> bindings, Set<Ref> templates) {
    return bindings.stream()
        .filter(it -> templates.contains(Ref.of(it)))
        .map(it -> it.object().resourceVersion())
        .collect(Collectors.toSet());
  }

  private Map<Ref, Standing> judge(Map<Ref, Binding> bindings, Set<String> ready) {
    List<PropagationPolicy> policies =
        Stream.of(Scope.values())
            .flatMap(scope -> hub.list(scope.propagationPolicies(), Query.ALL).stream())
            .map(PropagationPolicy::of)
            .toList();
    Map<Ref, KubeObject> live = new HashMap<>();
    objects.stream()
        .map(HubObject::object)
        .filter(it -> Propagation.whyNever(it).isEmpty())
        .map(KubeObject::kind)
        .distinct()
        .forEach(
            kind ->
                hub.list(
                    hub.discovery().require(kind),
                    Query.ALL.labelled(FleetSpec.MARK + "=" + fleet.name()),
                    it -> live.put(Ref.of(it), it)));
    Map<Ref, Standing> judged = new LinkedHashMap<>();
    for (HubObject object : objects) {
      KubeObject template = live.get(object.ref());
      if (template != null) {
        boolean claimed =
            Propagation.everywhere(template)
                || (Propagation.whyNever(template).isEmpty()
                    && template.annotation(ClaimMarks.AWAITS_EDIT).isEmpty()
                    && Claims.choose(template, policies, Optional.empty()).isPresent());
        judged.put(
            object.ref(),
            Standing.of(template, Optional.ofNullable(bindings.get(object.ref())), claimed, ready));
      }
    }
    return judged;
  }

  private static Optional<Finding> findingOf(Ref ref, Standing standing) {
    return switch (standing) {
      case Standing.Unplaced(String why) ->
          Optional.of(
              Finding.error(
                  "workload-not-placed",
                  ref.toString(),
                  "It cannot be placed on the members that are Ready. " + why,
                  "Bring the other members in, and run the same command again."));
      case Standing.Staged(Finding finding) -> Optional.of(finding);
      case Standing.Settled _, Standing.Waiting _ -> Optional.empty();
    };
  }

  private boolean isEarly() {
    return System.nanoTime() - started < AFTERMATH.toNanos();
  }

  @Override
  public List<Cause> diagnose(Step waiting) throws InterruptedException {
    List<Ref> stuck =
        standings.entrySet().stream()
            .filter(
                it ->
                    it.getValue() instanceof Standing.Waiting
                        || it.getValue() instanceof Standing.Unplaced)
            .map(Map.Entry::getKey)
            .toList();
    if (!waiting.id().startsWith(ID) || isEarly() || stuck.isEmpty()) {
      return List.of();
    }
    Set<String> namespaces =
        stuck.stream().map(Ref::namespace).filter(it -> !it.isEmpty()).collect(Collectors.toSet());
    long asked = System.nanoTime();
    List<Cause> causes =
        new HubDoctor(Doctor.general())
                .diagnose(new Examination(way, namespaces).of(hub.endpoint()))
                // The doctor calls a copy "NAME on MEMBER".
                .about(
                    suspect ->
                        stuck.stream()
                            .anyMatch(
                                it ->
                                    suspect.kind().split("\\.", 2)[0].equals(it.kind())
                                        && suspect.namespace().equals(it.namespace())
                                        && suspect.name().split(" ", 2)[0].equals(it.name())))
                .verdicts()
                .stream()
                .map(verdict -> verdict.inWait())
                .toList();
    return confirmed(causes, asked);
  }

  /**
   * A copy may reach a member ahead of its namespace or its kind, so a cause lasts only if a later
   * diagnosis finds it too.
   */
  private List<Cause> confirmed(List<Cause> causes, long asked) {
    suspected.keySet().retainAll(causes.stream().map(Verification::identity).toList());
    return causes.stream()
        .map(
            cause ->
                asked - suspected.computeIfAbsent(identity(cause), _ -> System.nanoTime())
                        > AFTERMATH.toNanos()
                    ? cause
                    : Cause.passing(cause.finding()))
        .toList();
  }

  private static String identity(Cause cause) {
    return cause.finding().code() + " " + cause.finding().subject();
  }
}
