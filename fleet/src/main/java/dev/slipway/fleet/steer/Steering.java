package dev.slipway.fleet.steer;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.bind.ClaimMarks;
import dev.slipway.fleet.claim.Claim;
import dev.slipway.fleet.claim.Claims;
import dev.slipway.fleet.rollout.Order;
import dev.slipway.fleet.rollout.Orders;
import dev.slipway.fleet.rollout.RolloutReport;
import dev.slipway.fleet.rollout.Rollouts;
import dev.slipway.fleet.scope.Scope;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleet.why.Evidence;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Poll;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** One template's rollout. Every failure is a {@link Failure}, or the API server's own. */
public final class Steering {
  /** How long the hub may take to notice an edit, before that is worth saying. */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private static final Duration FRESH_LOOK = Duration.ofSeconds(2);
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(2);
  private static final int ATTEMPTS = 20;

  /**
   * What the user has seen, and so what a command is meant for.
   *
   * @param revision 0 for any
   * @param stage "" for any
   */
  public record Expectation(int revision, String stage) {
    public static final Expectation ANY = new Expectation(0, "");
  }

  private final KubeClient hub;
  private final Supplier<Evidence> gather;
  private Evidence evidence;

  /** Finds the template, as {@link Evidence#gather} does. */
  public Steering(KubeClient hub, String kind, String namespace, String name) {
    this.hub = hub;
    gather = () -> Evidence.gather(hub, kind, namespace, name);
    evidence = gather.get();
  }

  public Ref template() {
    return evidence.ref();
  }

  /**
   * The rollout of the template as it is now. One of an earlier edit is never passed off as that.
   */
  public RolloutReport status(Expectation expected) {
    RolloutReport report =
        Poll.until(PATIENCE, this::look)
            .orElseThrow(
                () ->
                    failure(
                        "rollout-not-started",
                        "The hub has not taken up the last edit of this template, its policy or its overrides.",
                        "`slipway fleet why` says what it waits for, and `slipway doctor` whether its controllers run."));
    if (expected.revision() != 0 && expected.revision() != report.revision()) {
      throw failure(
          "rollout-other-revision",
          "The template is at revision %d, not %d."
              .formatted(report.revision(), expected.revision()),
          "Look at that revision with `slipway fleet rollout status` before you act on it.");
    }
    if (!expected.stage().isEmpty() && !expected.stage().equals(report.stage())) {
      throw failure(
          "rollout-other-stage",
          "The rollout is not at stage %s. %s".formatted(expected.stage(), report.message()),
          "See where it is with `slipway fleet rollout status`.");
    }
    return report;
  }

  /**
   * Follows the rollout until it has ended one way or the other, and tells of each change.
   *
   * @param enough ends the watch sooner
   */
  public RolloutReport watch(
      Expectation expected, Predicate<RolloutReport> enough, Consumer<RolloutReport> changed)
      throws InterruptedException {
    String said = "";
    while (true) {
      RolloutReport report = statusDespiteOutage(expected);
      if (!report.message().equals(said)) {
        said = report.message();
        changed.accept(report);
      }
      if (report.phase().isEnd() || enough.test(report)) {
        return report;
      }
      var _ = Poll.holds(FRESH_LOOK, () -> unlessAway(this::hasMoved).orElse(false));
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
  }

  /** Stores the order's outcome, which the hub acts on even if it is down just now. */
  public RolloutReport give(Order order, Expectation expected) {
    RolloutReport first = status(expected);
    for (int attempt = 1; ; attempt++) {
      try {
        ObjectNode changed =
            Orders.carryOut(order, evidence.binding().orElseThrow(), evidence.clusters());
        return RolloutReport.of(Binding.of(hub.update(bindings(), changed)), evidence.clusters())
            .orElseThrow();
      } catch (ApiException e) {
        if (!e.conflict() || attempt == ATTEMPTS) {
          throw e;
        }
      }
      // The binding has changed. The order must not slide on to another revision, or the next wait.
      RolloutReport now = status(new Expectation(first.revision(), ""));
      if (order instanceof Order.Promote && !now.message().equals(first.message())) {
        throw failure(
            "rollout-other-stage",
            "The rollout has just moved on. " + now.message(),
            "Run the command again if you still mean it.");
      }
    }
  }

  /** A rollout outlasts a restart of the hub, and so should a watch. */
  private RolloutReport statusDespiteOutage(Expectation expected) {
    return Poll.until(LONGEST_OUTAGE, () -> unlessAway(() -> status(expected)))
        .orElseGet(() -> status(expected));
  }

  private boolean hasMoved() {
    KubeObject seen = evidence.binding().orElseThrow().object();
    return hub.get(bindings(), seen.key())
        .filter(
            now -> now.annotation(Rollouts.ANNOTATION).equals(seen.annotation(Rollouts.ANNOTATION)))
        .isEmpty();
  }

  private static <T> Optional<T> unlessAway(Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (ApiException e) {
      if (e.unreachable() || e.status() >= 500 || e.status() == 429) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private Optional<RolloutReport> look() {
    evidence = gather.get();
    KubeObject template =
        evidence
            .template()
            .orElseThrow(
                () ->
                    failure(
                        "template-not-found",
                        "The template is deleted.",
                        "Apply it again to roll it out."));
    Optional<Binding> binding = evidence.binding().filter(own -> !own.object().terminating());
    Optional<RolloutReport> report =
        binding.flatMap(own -> RolloutReport.of(own, evidence.clusters()));
    Optional<PropagationPolicy> policy =
        Claims.choose(
                template,
                evidence.policies(),
                binding
                    .flatMap(own -> ClaimMarks.holderOf(own.object()))
                    .or(() -> ClaimMarks.holderOf(template)))
            .map(Claim::policy);
    if (policy.map(chosen -> chosen.spec().rollout() == null).orElse(report.isEmpty())) {
      throw failure(
          "no-rollout",
          policy
              .map(chosen -> chosen + " has no spec.rollout, so all clusters get a change at once.")
              .orElse("No policy selects it, so it has no rollout."),
          "Give it a policy with spec.rollout before the next change.");
    }
    return report.filter(
        _ -> RolloutReport.isCurrent(binding.orElseThrow(), template, evidence.overrides()));
  }

  private Resource bindings() {
    return Scope.of(template().key()).bindings();
  }

  private Failure failure(String code, String cause, String fix) {
    return new Failure(Finding.error(code, template().toString(), cause, fix));
  }
}
