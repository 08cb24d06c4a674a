package dev.slipway.aws.roll;

import java.util.List;

/**
 * One move of a rolling update. The next begins only when the cluster is whole again.
 *
 * @param group the name of its instance group
 * @param instances by id
 */
public record Wave(String group, Action action, List<String> instances) {
  public enum Action {
    /** Takes them out of their group, which launches others. They go on serving. */
    SURGE,

    /** Drains and terminates them. The group replaces those that it still has. */
    RETIRE
  }
}
