package dev.slipway.aws.boot;

import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.Layout;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What an instance says of its boot. A worker can write any worker's report, so it is for showing,
 * and proves nothing.
 *
 * @param boot the name of its boot file
 * @param step the id of the recipe's item that it is at
 * @param doing that item, in the imperative
 * @param lines what it waits for, or the last lines of what failed
 */
public record BootReport(String boot, State state, String step, String doing, List<String> lines) {
  private static final int MOST_LINES = 20;
  private static final int LONGEST_LINE = 500;

  public enum State {
    WORKING,
    WAITING,
    /** A step has failed once or twice, which may be bad luck. */
    RETRYING,
    /** A step fails again and again, or needs a person. The instance still goes on trying. */
    FAILED,
    /** A worker has joined; a control plane serves the API. */
    UP
  }

  public static String key(Layout layout, GroupRole role, String instanceId) {
    return layout.status(role) + instanceId;
  }

  /** Empty for text that is no report of a version that this program knows. */
  public static Optional<BootReport> parse(String text) {
    List<String> all = text.lines().limit(MOST_LINES + 6L).map(BootReport::printable).toList();
    List<String> head = all.stream().takeWhile(line -> !line.isEmpty()).toList();
    if (head.isEmpty() || !head.getFirst().equals("version 1")) {
      return Optional.empty();
    }
    List<String> lines = all.stream().skip(head.size()).filter(line -> !line.isEmpty()).toList();
    return Stream.of(State.values())
        .filter(state -> state.name().equalsIgnoreCase(field(head, "state")))
        .findFirst()
        .map(
            state ->
                new BootReport(
                    field(head, "boot"), state, field(head, "step"), field(head, "doing"), lines));
  }

  /** One line, for a wait to show. */
  public String summary() {
    return switch (state) {
      case UP -> "up";
      case WORKING -> doing;
      case WAITING -> doing + ": " + (lines.isEmpty() ? "waiting" : lines.getFirst());
      case RETRYING, FAILED -> doing + ": " + (lines.isEmpty() ? "failed" : lines.getLast());
    };
  }

  /** Present if waiting on is unlikely to help. */
  public Optional<Finding> failure(String instanceId) {
    if (state != State.FAILED) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.error(
            "boot-failed",
            instanceId,
            "The boot of %s is stuck at %s. %s"
                .formatted(instanceId, Prose.quote(doing), String.join("\n", lines))
                .strip(),
            "Mend the cause; the instance goes on trying. If the mend is in the file, apply it and replace the instance. Its whole log: `journalctl -u slipway-boot`."));
  }

  private static String field(List<String> head, String name) {
    return head.stream()
        .filter(line -> line.startsWith(name + " "))
        .map(line -> line.substring(name.length() + 1))
        .findFirst()
        .orElse("");
  }

  private static String printable(String line) {
    return line.substring(0, Math.min(line.length(), LONGEST_LINE))
        .replaceAll("[\\p{Cc}\\p{Cf}]", " ")
        .strip();
  }
}
