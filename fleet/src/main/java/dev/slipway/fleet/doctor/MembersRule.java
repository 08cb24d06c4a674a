package dev.slipway.fleet.doctor;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Times;
import dev.slipway.doctor.way.Addresses;
import dev.slipway.doctor.way.Settings;
import dev.slipway.doctor.way.Walk;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterSpec;
import dev.slipway.fleet.member.Agents;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.object.Condition;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Why members are not Ready. */
final class MembersRule implements Rule {
  @Override
  public void examine(dev.slipway.doctor.view.Cluster hub, Notes notes) {
    HubFacts facts = HubFacts.of(hub);
    for (Cluster member : facts.members()) {
      if (member.ready() || member.object().terminating()) {
        continue;
      }
      Ref ref = HubFacts.member(member.name());
      Optional<Condition> ready = Condition.find(member.status().conditions(), "Ready");
      notes.symptom(
          ready
              .map(it -> Symptom.acute(ref, "is not Ready: " + Prose.quote(it.message())))
              .orElse(
                  Symptom.waiting(
                      ref,
                      hub.since(Times.created(member.object())),
                      "has never been given a status")));
      notes.link(ref, HubFacts.CONTROLLERS);
      HubFacts.Visit visit = facts.visit(member.name());
      blockage(member, visit, facts.ours())
          .or(() -> facts.ours() ? ownAgent(member, ready) : silentAgent(hub, member))
          .or(() -> ready.flatMap(it -> onlyFromHere(member, visit, it)))
          .ifPresent(cause -> notes.cause(cause.explains(ref)));
    }
  }

  /** What keeps the hub from calling a member, as far as it shows from here. */
  static Optional<Cause> blockage(Cluster member, HubFacts.Visit visit, boolean ours) {
    Ref ref = HubFacts.member(member.name());
    String rejoin =
        "Run `%s join %s --cluster-kubeconfig FILE`%s."
            .formatted(
                ours ? "slipway fleet" : "karmadactl",
                Prose.shell(member.name()),
                ours ? " again" : " after an unjoin, or put a valid token into its Secret");
    if (!visit.lack().isEmpty()) {
      return Optional.of(
          Cause.of(
              "member-secret-missing",
              ref,
              "The hub has no credentials for %s: %s.".formatted(ref, visit.lack()),
              rejoin));
    }
    Settings settings =
        new Settings(
            "`spec.apiEndpoint` of " + ref, "`caBundle` in the Secret of " + ref, rejoin, false);
    return Optional.ofNullable(visit.walk()).stream()
        // Karmada's controllers run in a cluster, where such a name may well resolve.
        .filter(walk -> ours || !Addresses.isService(walk.route().host()))
        .flatMap(walk -> walk.causes(settings).stream())
        .filter(step -> step.finding().isError())
        .findFirst()
        .map(step -> ofStep(ref, step));
  }

  private static Cause ofStep(Ref member, Cause step) {
    Finding seen = step.finding();
    Cause cause =
        Cause.of(
                seen.code(),
                member,
                "%s, called from this machine as the hub would call it: %s"
                    .formatted(member, seen.message()),
                seen.fix())
            .withEvidence(seen.evidence());
    return step.lasting() ? cause : cause.passing();
  }

  /** The hub has judged its own agents already, and without comparing clocks. */
  private static Optional<Cause> ownAgent(Cluster member, Optional<Condition> ready) {
    if (!member.pulls()) {
      return Optional.empty();
    }
    Ref ref = HubFacts.member(member.name());
    if (Agents.keyOf(member.object()).isEmpty() && member.status().kubernetesVersion().isEmpty()) {
      return Optional.of(
          Cause.of(
              "member-pull-mode",
              ref,
              ref + " has `spec.syncMode: Pull`, and no agent has registered as it.",
              Agents.renewal(member.name())));
    }
    return ready.map(
        it ->
            Cause.of(
                    List.of(Members.UNSEEN, Members.AGENT_SILENT).contains(it.reason())
                        ? "member-agent-silent"
                        : "member-agent-unwell",
                    ref,
                    "%s is in Pull mode. %s".formatted(ref, it.message()),
                    "Run `slipway doctor` with the member's kubeconfig, which shows the agent's own words, and what ails its pod or its cluster.")
                .passing());
  }

  private static Optional<Cause> silentAgent(dev.slipway.doctor.view.Cluster hub, Cluster member) {
    Ref lease = Ref.of(Kinds.LEASE, Marks.CLUSTER_NAMESPACE, member.name());
    Optional<Duration> silence = PartsRule.silence(hub, lease);
    Duration quiet = silence.orElse(hub.since(Times.created(member.object())));
    if (member.spec().syncMode() != ClusterSpec.SyncMode.PULL
        || quiet.compareTo(PartsRule.STALE) <= 0
        || !hub.knows(Kinds.LEASE, lease.namespace())) {
      return Optional.empty();
    }
    Ref ref = HubFacts.member(member.name());
    return Optional.of(
        Cause.of(
            "member-agent-silent",
            ref,
            "%s is in Pull mode, and its karmada-agent has not %s %s for %s. The agent is down, or cannot reach the hub."
                .formatted(ref, silence.isPresent() ? "renewed" : "made", lease, Prose.span(quiet)),
            "Run `slipway doctor -n karmada-system` with the member's kubeconfig. The agent's kubeconfig must name the hub, not its host cluster, by an address that works outside that cluster."));
  }

  static Optional<Cause> onlyFromHere(Cluster member, HubFacts.Visit visit, Condition ready) {
    Walk walk = visit.walk();
    if (walk == null || !walk.arrived() || !ready.reason().equals("ClusterNotReachable")) {
      return Optional.empty();
    }
    Ref ref = HubFacts.member(member.name());
    return Optional.of(
        Cause.of(
                "member-unreachable-from-hub",
                ref,
                "%s answers this machine at %s and takes the hub's token, but the hub's controllers do not reach it. %s"
                    .formatted(
                        ref,
                        walk.route().url(),
                        Addresses.isLoopback(walk.route().host())
                            ? "That address means the caller's own machine, so it leads nowhere from a pod or another host."
                            : "Unless it has only just come back, a route, firewall, proxy or DNS differs where they run."),
                "Set `spec.apiEndpoint` to an address that is reachable from where the controllers run, or open the way from there.")
            .passing()
            .lastResort());
  }
}
