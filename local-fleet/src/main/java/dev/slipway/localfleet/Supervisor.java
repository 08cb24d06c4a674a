package dev.slipway.localfleet;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.Wait;
import dev.slipway.core.plan.Wait.Sighting;
import dev.slipway.core.text.Prose;
import dev.slipway.local.Launch;
import dev.slipway.local.daemon.Daemons;
import dev.slipway.local.daemon.ProcessId;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Starts the processes of one run of {@code up}, and notices when one that it needs has ended. */
final class Supervisor {
  static final String PORT_TAKEN = "port-taken";

  /** Far beyond any start on a working machine; a process that fails ends its wait at once. */
  private static final Duration DEADLINE = Duration.ofMinutes(4);

  private static final Pattern COMPLAINT =
      Pattern.compile("(?i:error|fatal|panic|exception)|^[EF]\\d{4} ");

  private record Watched(String subject, Launch launch, ProcessId id) {}

  private final Daemons daemons;
  private final Set<String> running;
  private final List<Watched> watched = new CopyOnWriteArrayList<>();

  Supervisor(Daemons daemons) throws IOException {
    this.daemons = daemons;
    this.running = daemons.running().keySet();
  }

  /** Whether a process of this name ran when the run began. */
  boolean ran(String name) {
    return running.contains(name);
  }

  /**
   * The step after which a process runs as the launch says and is ready. Its id is the launch's
   * name.
   *
   * @param afresh whether to restart it even if it runs as it should
   */
  Step step(String subject, Launch launch, boolean afresh, Wait.Probe ready) throws IOException {
    Optional<ProcessId> current = afresh ? Optional.empty() : daemons.current(launch);
    String verb = current.isPresent() ? "Check" : ran(launch.name()) ? "Restart" : "Start";
    return Step.of(
        launch.name(),
        subject,
        verb + " " + launch.name(),
        context -> {
          ProcessId id = current.isPresent() ? current.get() : restart(launch);
          watched.add(new Watched(subject, launch, id));
          context.await(waitFor("it to be ready", List.of(subject), ready));
        });
  }

  /** A wait that fails as soon as a process of one of the subjects has ended. */
  Wait waitFor(String what, List<String> subjects, Wait.Probe probe) {
    return new Wait(
        what,
        DEADLINE,
        () -> {
          List<Finding> ended =
              watched.stream()
                  .filter(it -> subjects.contains(it.subject()) && !it.id().alive())
                  .map(it -> ended(it.launch()))
                  .toList();
          if (!ended.isEmpty()) {
            throw new Failure(ended);
          }
          return probe.look();
        });
  }

  static Wait.Probe until(BooleanSupplier ready) {
    return () -> ready.getAsBoolean() ? Sighting.READY : Sighting.notYet("");
  }

  private ProcessId restart(Launch launch) throws IOException, InterruptedException {
    daemons.stop(launch.name(), Down.graceOf(launch.name()));
    return daemons.start(launch);
  }

  /** The last complaint, since a server says more on its way down; else the last line. */
  static String lastWords(List<String> lines) {
    return Stream.concat(
            lines.reversed().stream().filter(COMPLAINT.asPredicate()), lines.reversed().stream())
        .findFirst()
        .map(line -> " with the words " + Prose.quote(line))
        .orElse(" without a word");
  }

  private static Finding ended(Launch launch) {
    Finding finding =
        launch.lostItsPort()
            ? Finding.error(
                PORT_TAKEN,
                launch.name(),
                "Another program took the port of this process.",
                "Run `slipway up` again; it picks another port.")
            : Finding.error(
                "process-ended",
                launch.name(),
                "The process ended%s. Its log is %s."
                    .formatted(lastWords(launch.lastLines()), launch.log()),
                "Mend what the log names, then run `slipway up` again.");
    return finding.withEvidence(launch.lastLines());
  }
}
