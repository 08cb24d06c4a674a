package dev.slipway.fleet.maintenance;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * How a fleet's members are upgraded.
 *
 * @param stages those that the user has named, in order
 * @param timeout how long each wait on the hub may last
 */
public record UpgradeSpec(List<Selection> stages, Duration timeout) {
  public static final UpgradeSpec USUAL = new UpgradeSpec(List.of(), Duration.ofMinutes(15));

  /** The members of one stage: those that it names, and those that have all its labels. */
  public record Selection(String name, List<String> members, Map<String, String> matchLabels) {
    public boolean matches(Map<String, String> labels) {
      return !matchLabels.isEmpty() && labels.entrySet().containsAll(matchLabels.entrySet());
    }
  }
}
