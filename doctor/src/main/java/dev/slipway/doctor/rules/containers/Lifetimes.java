package dev.slipway.doctor.rules.containers;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.LastWords;
import dev.slipway.doctor.view.LogLine;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Programs that end where they should stay, and stay where they should end. */
final class Lifetimes {
  private static final Duration TIME_TO_END = Duration.ofSeconds(12);

  private Lifetimes() {}

  static Optional<Cause> examine(Suspect suspect) {
    return endsAtOnce(suspect).or(() -> neverEnds(suspect));
  }

  private static Optional<Cause> endsAtOnce(Suspect suspect) {
    return suspect
        .crash()
        .filter(exit -> exit.code() == 0 && suspect.container().restarts() > 0)
        .filter(_ -> !suspect.pod().finished() && !Probes.killed(suspect, "probe"))
        // One end may be a reload; a program caught running must have ended before, too.
        .filter(_ -> suspect.container().restarts() > 1 || !suspect.container().running())
        .map(
            exit ->
                suspect
                    .cause(
                        "main-process-ends",
                        "completes with exit code 0 after %s, and restartPolicy Always restarts it again and again: its command does not keep running.%s"
                            .formatted(
                                Prose.span(Duration.between(exit.started(), exit.finished())),
                                LastWords.of(suspect.log())
                                    .map(it -> " It says " + Prose.quote(it) + ".")
                                    .orElse("")),
                        suspect.edit(
                            "If it is a one-off task, make it a Job or an init container. Otherwise run the server in the foreground"))
                    .passing()
                    .lastResort());
  }

  /** Some init containers run a server for a while, to set it up. Those go on to log more. */
  private static Optional<Cause> neverEnds(Suspect suspect) {
    Container container = suspect.container();
    List<LogLine> log = suspect.log();
    if (!container.init()
        || !container.runsToCompletion()
        || suspect.runningFor().compareTo(TIME_TO_END) < 0) {
      return Optional.empty();
    }
    return Stream.concat(
            Listeners.announced(log.subList(Math.max(0, log.size() - 2), log.size())).stream()
                .map(Listeners.Address::port),
            Listeners.declared(container).stream())
        .findFirst()
        .map(
            port ->
                suspect
                    .cause(
                        "init-container-never-ends",
                        "is a server, listening on port %s. It never exits, and the other containers start only when it has completed."
                            .formatted(port),
                        suspect.edit(
                            "Make it a sidecar with `restartPolicy: Always`, or move it to `containers`"))
                    .passing()
                    .lastResort());
  }
}
