package dev.slipway.core.finding;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that a user should know, with what to do about it. It never holds a secret.
 *
 * @param code stable and in kebab-case, since scripts match on it
 * @param subject the host, object or field concerned
 * @param message the cause, in whole sentences
 * @param fix the next step, in whole sentences
 * @param evidence what was seen, such as the last lines of a log
 */
public record Finding(
    String code,
    Severity severity,
    String subject,
    String message,
    String fix,
    List<String> evidence,
    @Nullable Position position) {

  public Finding {
    evidence = List.copyOf(evidence);
  }

  public static Finding error(String code, String subject, String message, String fix) {
    return new Finding(code, Severity.ERROR, subject, message, fix, List.of(), null);
  }

  public static Finding warning(String code, String subject, String message, String fix) {
    return new Finding(code, Severity.WARNING, subject, message, fix, List.of(), null);
  }

  public static Finding info(String code, String subject, String message, String fix) {
    return new Finding(code, Severity.INFO, subject, message, fix, List.of(), null);
  }

  public Finding at(Position where) {
    return new Finding(code, severity, subject, message, fix, evidence, where);
  }

  public Finding withEvidence(List<String> lines) {
    return new Finding(code, severity, subject, message, fix, lines, position);
  }

  public boolean isError() {
    return severity == Severity.ERROR;
  }
}
