package dev.slipway.aws.site;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Progress;
import java.util.List;
import java.util.Set;

/** Whom a run tells what it finds and does, and asks before it changes anything. */
public interface Audience {
  /**
   * One line of a plan.
   *
   * @param details what it makes (+), changes (~) and deletes (-)
   */
  record Change(String id, String subject, String description, List<String> details) {}

  /** About work under way. */
  void note(String text);

  /** About the result. */
  void line(String text);

  void report(Finding finding);

  /** The codes of the errors that the user has overruled. */
  Set<String> accepted();

  /** A plan that will not be run. */
  void show(String cluster, List<Change> changes);

  /** Shows a plan, and throws a {@link Failure} unless it may be run. */
  void agree(String cluster, List<Change> changes);

  /** For one run of steps. */
  Progress progress();
}
