package dev.slipway.console.exam;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.slipway.components.engine.Inventory;
import dev.slipway.core.finding.Finding;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What the doctor last found on the hub or on one member.
 *
 * @param taken null until one has succeeded
 * @param running whether another is under way
 * @param missed why the latest attempt failed, or ""
 * @param componentsMissed why its components could not be read, or ""
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record Exam(
    @Nullable Instant taken,
    boolean running,
    String missed,
    List<Cause> causes,
    String componentsMissed,
    List<Inventory.Item> components) {

  static final Exam NONE = new Exam(null, false, "", List.of(), "", List.of());

  /**
   * A finding, and where on the page it belongs.
   *
   * @param workloads by their keys in the feed
   */
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record Cause(
      String code,
      String severity,
      String subject,
      String message,
      String fix,
      List<String> evidence,
      List<String> symptoms,
      List<String> workloads,
      List<String> clusters) {

    static Cause of(Finding finding, List<String> workloads, List<String> clusters) {
      return new Cause(
          finding.code(),
          finding.severity().name().toLowerCase(Locale.ROOT),
          finding.subject(),
          finding.message(),
          finding.fix(),
          finding.evidence(),
          finding.symptoms(),
          workloads,
          clusters);
    }
  }

  /** Keeps what was found before, which may well explain the failure. */
  Exam thenMissed(String why) {
    return new Exam(taken, false, why, causes, componentsMissed, components);
  }

  Exam begunAgain() {
    return new Exam(taken, true, missed, causes, componentsMissed, components);
  }

  boolean foundTrouble() {
    return !missed.isEmpty()
        || causes.stream().anyMatch(cause -> !cause.severity().equals("info"))
        || components.stream().anyMatch(component -> !component.lacks().isEmpty());
  }
}
