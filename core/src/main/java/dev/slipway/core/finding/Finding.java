package dev.slipway.core.finding;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Something that a user should know, with what to do about it. It never holds a secret.
 *
 * @param code stable and in kebab-case, since scripts match on it
 * @param subject the host, object or field concerned
 * @param message the cause, in whole sentences
 * @param fix the next step, in whole sentences
 * @param evidence what was seen, such as the last lines of a log
 * @param symptoms what else goes wrong because of it, nearest first
 * @param judgement whether it is an error that a user may overrule with {@code --accept}
 */
public record Finding(
    String code,
    Severity severity,
    String subject,
    String message,
    String fix,
    List<String> evidence,
    List<String> symptoms,
    @Nullable Position position,
    boolean judgement) {

  public Finding {
    evidence = List.copyOf(evidence);
    symptoms = List.copyOf(symptoms);
  }

  public static Finding error(String code, String subject, String message, String fix) {
    return new Finding(
        code, Severity.ERROR, subject, message, fix, List.of(), List.of(), null, false);
  }

  public static Finding warning(String code, String subject, String message, String fix) {
    return new Finding(
        code, Severity.WARNING, subject, message, fix, List.of(), List.of(), null, false);
  }

  public static Finding info(String code, String subject, String message, String fix) {
    return new Finding(
        code, Severity.INFO, subject, message, fix, List.of(), List.of(), null, false);
  }

  public Finding at(Position where) {
    return new Finding(code, severity, subject, message, fix, evidence, symptoms, where, judgement);
  }

  public Finding about(String other) {
    return new Finding(
        code, severity, other, message, fix, evidence, symptoms, position, judgement);
  }

  public Finding withFix(String other) {
    return new Finding(
        code, severity, subject, message, other, evidence, symptoms, position, judgement);
  }

  public Finding withEvidence(List<String> lines) {
    return new Finding(code, severity, subject, message, fix, lines, symptoms, position, judgement);
  }

  public Finding withSymptoms(List<String> lines) {
    return new Finding(code, severity, subject, message, fix, evidence, lines, position, judgement);
  }

  /** With more sentences at the end of its message. */
  public Finding adding(List<String> sentences) {
    String longer = sentences.stream().reduce(message, (text, next) -> text + " " + next);
    return new Finding(
        code, severity, subject, longer, fix, evidence, symptoms, position, judgement);
  }

  public Finding withSeverity(Severity other) {
    return new Finding(code, other, subject, message, fix, evidence, symptoms, position, judgement);
  }

  /** Marks an error as one that a user may overrule, and says how in its fix. */
  public Finding asJudgement() {
    return new Finding(
        code,
        severity,
        subject,
        message,
        fix + " To go on regardless, add --accept " + code + ".",
        evidence,
        symptoms,
        position,
        true);
  }

  /**
   * What is left of the finding once the user has accepted these codes: a warning, if it is one.
   */
  public Finding unless(Set<String> accepted) {
    return judgement && accepted.contains(code)
        ? new Finding(
            code,
            Severity.WARNING,
            subject,
            message,
            "You have accepted this.",
            evidence,
            symptoms,
            position,
            false)
        : this;
  }

  public boolean isError() {
    return severity == Severity.ERROR;
  }
}
