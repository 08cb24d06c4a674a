package dev.slipway.core.plan;

import dev.slipway.core.finding.Finding;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Looks for the reason why a step is still waiting. It changes nothing. */
@FunctionalInterface
public interface Diagnoser {
  Diagnoser NONE = _ -> List.of();

  /**
   * Something that stands in the way.
   *
   * @param lasting whether time alone cannot mend it
   * @param mendedBy the ids of steps that can
   */
  record Cause(Finding finding, boolean lasting, Set<String> mendedBy) {
    public Cause {
      mendedBy = Set.copyOf(mendedBy);
    }

    /** Ends the wait, unless one of the given steps is still to finish. */
    public static Cause lasting(Finding finding, String... mendedBy) {
      return new Cause(finding, true, Set.copyOf(List.of(mendedBy)));
    }

    /** Is shown while waiting, and reported if the deadline passes. */
    public static Cause passing(Finding finding) {
      return new Cause(finding, false, Set.of());
    }
  }

  List<Cause> diagnose(Step waiting) throws IOException, InterruptedException;
}
