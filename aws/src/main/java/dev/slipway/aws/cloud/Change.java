package dev.slipway.aws.cloud;

import dev.slipway.aws.cloud.resource.Difference;
import dev.slipway.aws.cloud.resource.Task;
import java.util.List;
import java.util.Locale;

/**
 * One line of a plan.
 *
 * @param id that of its step
 * @param kind such as "route table"
 * @param details one for each field, such as {@code ~ max: 2 -> 5}
 * @param destructive whether something is taken away
 */
public record Change(
    String id, Action action, String kind, String name, List<String> details, boolean destructive) {
  public enum Action {
    CREATE,
    UPDATE,
    REMOVE
  }

  static Change of(Task task) {
    Action action =
        switch (task) {
          case Task.Converge<?> it -> it.found() == null ? Action.CREATE : Action.UPDATE;
          case Task.Remove<?> _ -> Action.REMOVE;
        };
    List<String> details =
        switch (task) {
          case Task.Converge<?> it -> it.differences().stream().map(Difference::toString).toList();
          case Task.Remove<?> it ->
              it.found().id().contains(it.key().name())
                  ? List.of()
                  : List.of("- id: " + it.found().id());
        };
    return new Change(
        task.id(),
        action,
        task.key().kind().word(),
        task.key().name(),
        details,
        task.destructive());
  }

  /** Such as "Create the subnet a.example.com". */
  public String description() {
    String verb = action.name().charAt(0) + action.name().substring(1).toLowerCase(Locale.ROOT);
    return "%s the %s %s".formatted(verb, kind, name);
  }
}
