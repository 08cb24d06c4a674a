package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.Event;
import dev.slipway.doctor.view.LogLine;
import dev.slipway.doctor.view.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * An ailing container with all that is known of it.
 *
 * @param owner the workload to edit
 * @param events those about this container, newest first
 * @param lastLines what may tell why it fails, newest first
 */
record Suspect(
    Cluster cluster,
    Container container,
    Ref owner,
    List<Event> events,
    List<LogLine> log,
    List<String> lastLines) {
  /** Bounds the work of every pattern, whatever a program writes. */
  private static final int LONGEST_LINE = 500;

  private static final int LINES_BEFORE_CRASH = 25;
  private static final int LINES_WHILE_RUNNING = 2;
  private static final Duration TIME_TO_MOVE_ON = Duration.ofSeconds(12);
  private static final Pattern SHRUGGED_OFF =
      Pattern.compile(
          "(?i)\\bwarn(ing)?\\b|using (the )?default|defaulting|falling back|skipping|ignor(ed|ing)"
              + "|continuing|(?-i:^W\\d{4} )");

  /** What came before such a line did not stop the program. */
  private static final Pattern REMOTE_TROUBLE =
      Pattern.compile(
          "(?i)connection refused|(can't|cannot|could not|failed to|unable to) (connect|reach)"
              + "|no such host|bad address|timed out|i/o timeout|forbidden|server returned error");

  static Suspect of(Cluster cluster, Container container) {
    List<LogLine> log =
        cluster.log(container).stream()
            .map(line -> new LogLine(line.time(), shorten(line.text())))
            .toList();
    int telling = 0;
    if (container.crash(cluster.now()).isPresent()) {
      telling = LINES_BEFORE_CRASH;
    } else if (runningFor(cluster, container).compareTo(TIME_TO_MOVE_ON) >= 0) {
      telling = LINES_WHILE_RUNNING;
    }
    return new Suspect(
        cluster,
        container,
        cluster.topOwner(container.pod().object()),
        cluster.events(container.pod().ref()).stream()
            .filter(event -> event.concerns(container))
            .toList(),
        log,
        log.reversed().stream()
            .limit(telling)
            .map(LogLine::text)
            .filter(line -> !SHRUGGED_OFF.matcher(line).find())
            .takeWhile(line -> !REMOTE_TROUBLE.matcher(line).find())
            .toList());
  }

  private static String shorten(String line) {
    return line.substring(0, Math.min(line.length(), LONGEST_LINE));
  }

  private static Duration runningFor(Cluster cluster, Container container) {
    return container.runningSince().map(cluster::since).orElse(Duration.ZERO);
  }

  /** Zero unless it runs. */
  Duration runningFor() {
    return runningFor(cluster, container);
  }

  JsonNode spec() {
    return container.spec();
  }

  Pod pod() {
    return container.pod();
  }

  Optional<Container.Exit> crash() {
    return container.crash(cluster.now());
  }

  /** A field of its own security context, or else of its pod's. */
  JsonNode security(String field) {
    JsonNode own = spec().path("securityContext").path(field);
    return own.isMissingNode() ? pod().spec().path("securityContext").path(field) : own;
  }

  /** Its {@code command} and then its {@code args}. */
  List<String> commandLine() {
    return Stream.of("command", "args")
        .flatMap(field -> Json.strings(spec().path(field)).stream())
        .toList();
  }

  /** Those of its last lines in which the pattern is found. */
  Stream<String> saying(Pattern pattern) {
    return lastLines.stream().filter(line -> pattern.matcher(line).find());
  }

  Optional<Event> latest(String reason) {
    return events.stream().filter(event -> event.reason().equals(reason)).findFirst();
  }

  /**
   * A cause in this container's spec.
   *
   * @param predicate completes a sentence whose subject is the container
   */
  Cause cause(String code, String predicate, String fix) {
    return Cause.of(code, owner, "The %s of %s %s".formatted(container, owner, predicate), fix)
        .about(container.name());
  }

  /** As {@link #cause}, for one read from a log: it lasts once it has happened again. */
  Cause logged(String code, String line, String predicate, String fix) {
    Cause cause = cause(code, predicate + " It says " + Prose.quote(line) + ".", fix);
    return container.restarts() > 1 || pod().finished() ? cause : cause.passing();
  }

  /** Ends an instruction with the command that opens the spec. */
  String edit(String instruction) {
    return edit(owner, instruction);
  }

  static String edit(Ref owner, String instruction) {
    return owner.is(Kinds.POD) || owner.is(Kinds.JOB)
        ? "%s, in the manifest of %s, then delete it and create it again."
            .formatted(instruction, owner)
        : "%s: `kubectl edit %s`.".formatted(instruction, owner.arguments());
  }
}
