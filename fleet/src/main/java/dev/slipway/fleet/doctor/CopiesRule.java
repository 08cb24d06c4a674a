package dev.slipway.fleet.doctor;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Diagnosis;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.fleet.api.work.BindingStatus;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.fleet.binding.Interpreted;
import dev.slipway.fleet.binding.Reach;
import dev.slipway.fleet.rollout.RolloutReport;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Copies that are not applied or not healthy. The general doctor looks into their members. */
record CopiesRule(Doctor general) implements Rule {
  /** What one member reports of one template. */
  private record Report(Binding binding, BindingStatus.MemberStatus status) {
    String member() {
      return status.clusterName();
    }

    Ref template() {
      return HubFacts.template(binding);
    }

    Ref copy() {
      return new Ref(
          template().kind(), template().namespace(), template().name() + Concern.ON + member());
    }

    boolean unhealthy() {
      return status.applied() && (status.health() == Health.UNHEALTHY || holdsUpRollout());
    }

    /** Its old pods may keep it healthy meanwhile. */
    private boolean holdsUpRollout() {
      return RolloutReport.of(binding, List.of())
          .filter(rollout -> rollout.waitingFor().contains(member()))
          .isPresent();
    }

    /** A binding does not say since when; its last change stands in. */
    Duration age(Cluster hub) {
      return hub.since(
          Json.items(binding.object().status().path("conditions"))
              .flatMap(condition -> Times.of(condition.path("lastTransitionTime")).stream())
              .max(Comparator.naturalOrder())
              .orElse(Times.created(binding.object())));
    }
  }

  /** By member, those of the wanted namespaces (none for all) in which a copy is unhealthy. */
  static Map<String, Set<String>> unhealthyNamespaces(Cluster hub, Set<String> wanted) {
    return reports(hub)
        .filter(
            report ->
                report.unhealthy()
                    && (wanted.isEmpty() || wanted.contains(report.template().namespace())))
        .filter(report -> !report.template().namespace().isEmpty())
        .collect(
            Collectors.groupingBy(
                Report::member,
                Collectors.mapping(report -> report.template().namespace(), Collectors.toSet())));
  }

  private static Stream<Report> reports(Cluster hub) {
    return HubFacts.bindings(hub).stream()
        .filter(binding -> Interpreted.failure(binding).isEmpty())
        .flatMap(
            binding -> {
              Set<String> wanted = Reach.wanted(binding.spec());
              BindingSpec.Suspension suspension = binding.spec().suspension();
              return binding.status().aggregatedStatus().stream()
                  .filter(status -> wanted.contains(status.clusterName()))
                  .filter(status -> suspension == null || !suspension.holds(status.clusterName()))
                  .map(status -> new Report(binding, status));
            });
  }

  @Override
  public void examine(Cluster hub, Notes notes) {
    HubFacts facts = HubFacts.of(hub);
    Map<String, Diagnosis> diagnoses = new HashMap<>();
    for (Report report : reports(hub).toList()) {
      Evidence inside = facts.visit(report.member()).inside();
      if (!report.status().applied()) {
        notApplied(hub, report, notes);
      } else if (report.unhealthy() && inside == null) {
        notes.symptom(
            Symptom.waiting(
                report.copy(),
                report.age(hub),
                "is not healthy, and that member could not be read from here"));
        notes.link(report.copy(), HubFacts.member(report.member()));
      } else if (report.unhealthy() && inside != null) {
        Diagnosis there =
            diagnoses.computeIfAbsent(
                report.member(), _ -> general.diagnose(Templates.setAside(inside)));
        there
            .about(withItsPods(report.template(), inside)::contains)
            .verdicts()
            .forEach(verdict -> adopt(report, verdict, notes));
      }
    }
  }

  /** While its old pods serve, only the new ones show what is wrong. */
  private static Set<Ref> withItsPods(Ref workload, Evidence member) {
    return Stream.concat(
            Stream.of(workload), new Cluster(member).pods().of(workload).stream().map(Pod::ref))
        .collect(Collectors.toSet());
  }

  private static void notApplied(Cluster hub, Report report, Notes notes) {
    String message = report.status().appliedMessage();
    Optional<Cause> cause = Refusals.explain(report.template(), report.member(), message);
    cause.ifPresent(it -> notes.cause(it.explains(report.copy())));
    notes.symptom(
        Symptom.waiting(report.copy(), report.age(hub), "is not applied")
            .withEvidence(message.isEmpty() ? List.of() : List.of(message)));
    notes.link(report.copy(), HubFacts.member(report.member()));
    notes.link(report.copy(), HubFacts.CONTROLLERS);
  }

  /** The same words from several members make one finding. */
  private static void adopt(Report report, Diagnosis.Verdict verdict, Notes notes) {
    Finding there = verdict.finding();
    Finding finding =
        Finding.error(
                there.code(),
                there.subject(),
                "On %s: %s".formatted(report.member(), there.message()),
                there.fix() + " Change what is propagated on the hub, and all else on the member.")
            .withSeverity(there.severity())
            .withEvidence(
                Stream.concat(there.evidence().stream(), there.symptoms().stream()).toList());
    Ref culprit = new Ref("Cause", report.template().namespace(), there.subject());
    notes.symptom(Symptom.acute(report.copy(), "is not healthy"));
    notes.cause(
        new Cause(
            finding,
            culprit,
            there.message(),
            Set.of(report.copy()),
            Cause.Standing.IF_IT_HURTS,
            verdict.lasting()));
  }
}
