package dev.slipway.doctor.graph;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Severity;
import dev.slipway.doctor.evidence.Ref;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * A thing that is itself wrong. Causes with the same code, culprit and detail are one: they share
 * the first one's words, and all their symptoms.
 *
 * @param culprit what the user has to change
 * @param detail tells apart two causes of one code in one culprit, such as two missing keys
 * @param explains what it harms directly; links lead from all further harm to these
 * @param lasting whether time alone cannot mend it, so that it ends a wait
 */
public record Cause(
    Finding finding,
    Ref culprit,
    String detail,
    Set<Ref> explains,
    Standing standing,
    boolean lasting) {

  /** When a cause is reported. */
  public enum Standing {
    /** If a symptom leads to it: by itself it may be harmless, or meant. */
    IF_IT_HURTS,
    /** Always, since the harm is certain although nothing may show it yet. */
    ALWAYS,
    /** If a symptom leads to it, and all that lies further along the links is merely starting. */
    UNLESS_FAULT_UPSTREAM,
    /** If a symptom leads to it, and then alone: it makes all other causes there obsolete. */
    OVERRIDING,
    /** If a symptom leads to it, and nothing better is found there or further along the links. */
    LAST_RESORT
  }

  /**
   * An error that lasts, and is reported if it hurts.
   *
   * @param message names the object, the field and the value
   * @param fix a command or an edit
   */
  public static Cause of(String code, Ref culprit, String message, String fix) {
    return new Cause(
        Finding.error(code, culprit.toString(), message, fix),
        culprit,
        "",
        Set.of(),
        Standing.IF_IT_HURTS,
        true);
  }

  public Cause explains(Ref harmed) {
    return explains(List.of(harmed));
  }

  public Cause explains(Collection<Ref> harmed) {
    Set<Ref> all = new TreeSet<>(explains);
    all.addAll(harmed);
    return new Cause(finding, culprit, detail, all, standing, lasting);
  }

  public Cause about(String what) {
    return new Cause(finding, culprit, what, explains, standing, lasting);
  }

  public Cause always() {
    return new Cause(finding, culprit, detail, explains, Standing.ALWAYS, lasting);
  }

  public Cause overriding() {
    return new Cause(finding, culprit, detail, explains, Standing.OVERRIDING, lasting);
  }

  public Cause lastResort() {
    return new Cause(finding, culprit, detail, explains, Standing.LAST_RESORT, lasting);
  }

  public Cause unlessFaultUpstream() {
    return new Cause(finding, culprit, detail, explains, Standing.UNLESS_FAULT_UPSTREAM, lasting);
  }

  /** For what may end by itself, such as a slow pull or a rate limit. */
  public Cause passing() {
    return new Cause(finding, culprit, detail, explains, standing, false);
  }

  public Cause warning() {
    return with(finding.withSeverity(Severity.WARNING));
  }

  public Cause info() {
    return with(finding.withSeverity(Severity.INFO));
  }

  public Cause withEvidence(List<String> lines) {
    return with(finding.withEvidence(lines));
  }

  private Cause with(Finding other) {
    return new Cause(other, culprit, detail, explains, standing, lasting);
  }
}
