package dev.slipway.doctor.graph;

import dev.slipway.doctor.evidence.Ref;
import java.time.Duration;
import java.util.List;

/**
 * Something that does not work, whatever the reason.
 *
 * @param text completes a sentence that begins with the subject, such as "has no ready endpoint"
 * @param evidence shown if no cause is found
 */
public record Symptom(Ref subject, Weight weight, String text, List<String> evidence) {
  /** How long something may be on its way before that is trouble. */
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  /** What becomes of a symptom that nothing explains. */
  public enum Weight {
    /** Nothing: it may be meant. It is shown below a cause, but never brings one to light. */
    QUIET,
    /** A note that it is still starting. */
    EARLY,
    /** A warning of unknown trouble. */
    OVERDUE,
    /** An error of unknown trouble. */
    ACUTE
  }

  public static Symptom quiet(Ref subject, String text) {
    return new Symptom(subject, Weight.QUIET, text, List.of());
  }

  /** For what is normal for a while, and has now lasted this long. */
  public static Symptom waiting(Ref subject, Duration soFar, String text) {
    return new Symptom(
        subject, soFar.compareTo(PATIENCE) < 0 ? Weight.EARLY : Weight.OVERDUE, text, List.of());
  }

  public static Symptom acute(Ref subject, String text) {
    return new Symptom(subject, Weight.ACUTE, text, List.of());
  }

  public Symptom withEvidence(List<String> lines) {
    return new Symptom(subject, weight, text, lines);
  }
}
