package dev.slipway.aws.roll;

import java.time.Duration;
import java.util.Set;

/**
 * What a user may choose for one rolling update.
 *
 * @param force whether instances that are current are replaced too
 * @param cloudOnly whether the cluster's API is left out: nothing is drained or validated
 * @param groups the only groups to roll; empty for all. So are the roles
 * @param instances the only instances to replace, current or not, by id or node name; empty for no
 *     such choice
 * @param validateCount how many looks in a row must find the cluster whole
 */
public record RollOptions(
    boolean force,
    boolean cloudOnly,
    Set<String> groups,
    Set<dev.slipway.aws.spec.GroupRole> roles,
    Set<String> instances,
    Duration drainTimeout,
    Duration validationTimeout,
    int validateCount) {
  public static final RollOptions USUAL =
      new RollOptions(
          false,
          false,
          Set.of(),
          Set.of(),
          Set.of(),
          Duration.ofMinutes(15),
          Duration.ofMinutes(15),
          2);

  /** For these instances alone; unchanged if there are none. */
  public RollOptions narrowedTo(Set<String> ids) {
    return ids.isEmpty()
        ? this
        : new RollOptions(
            force, cloudOnly, groups, roles, ids, drainTimeout, validationTimeout, validateCount);
  }
}
