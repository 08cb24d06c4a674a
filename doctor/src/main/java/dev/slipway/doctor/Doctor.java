package dev.slipway.doctor;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Severity;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.graph.Diagnosis;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Tracer;
import dev.slipway.doctor.rules.access.AccessRules;
import dev.slipway.doctor.rules.admission.AdmissionRules;
import dev.slipway.doctor.rules.containers.ContainerRules;
import dev.slipway.doctor.rules.lifecycle.LifecycleRules;
import dev.slipway.doctor.rules.nodes.NodeRules;
import dev.slipway.doctor.rules.scheduling.SchedulingRules;
import dev.slipway.doctor.rules.storage.StorageRules;
import dev.slipway.doctor.rules.symptoms.PodSymptoms;
import dev.slipway.doctor.rules.symptoms.ServiceSymptoms;
import dev.slipway.doctor.rules.symptoms.UnreadReplicas;
import dev.slipway.doctor.rules.symptoms.WorkloadSymptoms;
import dev.slipway.doctor.rules.traffic.TrafficRules;
import dev.slipway.doctor.rules.workloads.WorkloadRules;
import dev.slipway.doctor.view.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Names the root causes in evidence. It reads nothing else, so a recording gives the same answer.
 */
public final class Doctor {
  private static final Logger LOG = LoggerFactory.getLogger(Doctor.class);

  private final List<Rule> rules;

  private Doctor(List<Rule> rules) {
    this.rules = rules;
  }

  /** With the rules for any Kubernetes cluster. */
  public static Doctor general() {
    return new Doctor(
            List.of(
                new PodSymptoms(),
                new WorkloadSymptoms(),
                new ServiceSymptoms(),
                new UnreadReplicas()))
        .with(AdmissionRules.ALL)
        .with(LifecycleRules.ALL)
        .with(ContainerRules.ALL)
        .with(WorkloadRules.ALL)
        .with(NodeRules.ALL)
        .with(SchedulingRules.ALL)
        .with(StorageRules.ALL)
        .with(TrafficRules.ALL)
        .with(AccessRules.ALL);
  }

  /** With these rules alone. */
  public static Doctor of(List<Rule> rules) {
    return new Doctor(rules);
  }

  /** With the rules of another module as well, for the evidence that it brings. */
  public Doctor with(List<Rule> more) {
    return new Doctor(Stream.concat(rules.stream(), more.stream()).toList());
  }

  public Diagnosis diagnose(Evidence evidence) {
    Cluster cluster = new Cluster(evidence);
    Notes notes = new Notes();
    List<Finding> blindSpots =
        new ArrayList<>(evidence.gaps().stream().map(Doctor::finding).toList());
    for (Rule rule : rules) {
      try {
        rule.examine(cluster, notes);
      } catch (RuntimeException e) {
        // A cluster can hold anything, and one surprise must not hide all other causes.
        LOG.warn("A rule failed", e);
        blindSpots.add(failureOf(rule));
      }
    }
    return new Diagnosis(
        Stream.concat(
                Tracer.trace(cluster, notes).stream(),
                blindSpots.stream().map(finding -> new Diagnosis.Verdict(finding, false, Set.of())))
            .toList());
  }

  private static Finding finding(Evidence.Gap gap) {
    return Finding.info(
            "evidence-missing",
            gap.what(),
            "Could not read %s: %s.".formatted(gap.what(), gap.why()),
            gap.fix())
        .withSeverity(gap.blinding() ? Severity.WARNING : Severity.INFO);
  }

  private static Finding failureOf(Rule rule) {
    String name = rule.getClass().getSimpleName();
    return Finding.warning(
        "rule-failed",
        name,
        "The check %s met something that it does not expect, so its causes may be missing."
            .formatted(name),
        "This is a bug in Slipway. Report it with the file that `slipway doctor --save FILE` writes.");
  }
}
