package dev.slipway.fleetfile.plan;

import java.util.List;
import java.util.Locale;

/**
 * What is to be done about one Cluster.
 *
 * @param why completes the description, or is ""
 */
public record MemberTask(String name, Action action, String why, List<String> lines) {
  public enum Action {
    JOIN,
    /** Joins again, which mends an address, a credential or an agent. */
    REPAIR,
    /** Leaves and joins, while its workloads keep running. */
    REJOIN,
    DESCRIBE,
    LEAVE
  }

  public String description() {
    return switch (action) {
          case JOIN -> "Join the hub";
          case REPAIR -> "Join the hub again";
          case REJOIN -> "Leave the hub and join it anew";
          case DESCRIBE -> "Set its labels and topology";
          case LEAVE -> "Leave the hub";
        }
        + why;
  }

  public Change change() {
    return new Change(
        "member/" + name + "/" + action.name().toLowerCase(Locale.ROOT),
        "member " + name,
        description(),
        lines,
        action == Action.LEAVE);
  }
}
