package dev.slipway.fleetfile.plan;

import java.util.List;

/**
 * One line of a plan.
 *
 * @param objects what it makes (+), changes (~) and deletes (-)
 * @param removal whether it takes something away
 */
public record Change(
    String id, String subject, String description, List<String> objects, boolean removal) {
  public static Change of(String id, String subject, String description) {
    return new Change(id, subject, description, List.of(), false);
  }
}
