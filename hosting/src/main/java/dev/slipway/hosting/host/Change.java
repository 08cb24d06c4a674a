package dev.slipway.hosting.host;

import dev.slipway.core.plan.Step;
import java.util.List;

/**
 * One line of a plan.
 *
 * @param objects what it makes (+), changes (~) and deletes (-)
 */
public record Change(String id, String description, List<String> objects) {
  public static Change of(Step step, List<String> objects) {
    return new Change(step.id(), step.description(), objects);
  }
}
