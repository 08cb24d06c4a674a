package dev.slipway.doctor.graph;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** What the doctor found, the gravest and farthest-reaching first. */
public record Diagnosis(List<Verdict> verdicts) {
  /**
   * One cause.
   *
   * @param lasting whether time alone cannot mend it
   * @param involved the culprit and all that it harms; none for a gap in the evidence
   */
  public record Verdict(Finding finding, boolean lasting, Set<Ref> involved) {
    /** For a wait: only an error ends it, and not while one of these steps is to come. */
    public Diagnoser.Cause inWait(String... mendedBy) {
      return lasting && finding.isError()
          ? Diagnoser.Cause.lasting(finding, mendedBy)
          : Diagnoser.Cause.passing(finding);
    }
  }

  public List<Finding> findings() {
    return verdicts.stream().map(Verdict::finding).toList();
  }

  /** Only the causes that are, or harm, something of interest, wherever they lie. */
  public Diagnosis about(Predicate<Ref> interesting) {
    return where(verdict -> verdict.involved().stream().anyMatch(interesting));
  }

  /** As {@link #about} for all in a namespace, and with the gaps in the evidence. */
  public Diagnosis in(String namespace) {
    return in(Set.of(namespace));
  }

  /** The same for several namespaces. None stands for the whole cluster. */
  public Diagnosis in(Set<String> namespaces) {
    Predicate<Ref> inside =
        ref -> namespaces.contains(ref.is(Kinds.NAMESPACE) ? ref.name() : ref.namespace());
    return where(
        verdict ->
            namespaces.isEmpty()
                || verdict.involved().isEmpty()
                || verdict.involved().stream().anyMatch(inside));
  }

  private Diagnosis where(Predicate<Verdict> wanted) {
    return new Diagnosis(verdicts.stream().filter(wanted).toList());
  }
}
