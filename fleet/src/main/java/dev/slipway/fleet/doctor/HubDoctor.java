package dev.slipway.fleet.doctor;

import dev.slipway.core.plan.Diagnoser;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.graph.Diagnosis;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Diagnoses any cluster, and knows a hub and the clusters that run its parts. */
public final class HubDoctor {
  private final Doctor general;

  /** The given doctor examines all that is not the fleet's own, on the hub and on its members. */
  public HubDoctor(Doctor general) {
    this.general = general;
  }

  public Diagnosis diagnose(Evidence evidence) {
    Diagnosis usual = general.with(List.of(new HostRule())).diagnose(Templates.setAside(evidence));
    if (!evidence.exhibits().containsKey(HubFacts.EXHIBIT)) {
      return usual;
    }
    List<Rule> rules =
        List.of(
            new PartsRule(),
            new MembersRule(),
            new PlacementRule(),
            new CopiesRule(general),
            new PoliciesRule());
    return new Diagnosis(
        Stream.concat(
                Doctor.of(rules).diagnose(evidence).verdicts().stream(), usual.verdicts().stream())
            .distinct()
            .sorted(Comparator.comparing(verdict -> verdict.finding().severity()))
            .toList());
  }

  /** For a wait on a Slipway hub: what is in the way to a member that it does not find Ready. */
  public static Optional<Diagnoser.Cause> whyNotReady(KubeClient hub, String name, Way way) {
    return hub.get(FleetResources.MEMBERS, Key.of(name))
        .map(Cluster::of)
        .filter(member -> !member.ready())
        .flatMap(member -> MembersRule.blockage(member, new Visitor(hub, way).visit(member), true))
        .map(cause -> new Diagnosis.Verdict(cause.finding(), cause.lasting(), Set.of()).inWait());
  }
}
