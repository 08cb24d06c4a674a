package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Event;
import dev.slipway.doctor.view.Liveness;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Probes that ask the wrong thing, or ask too soon. */
final class Probes {
  /** A program that is starting may answer wrongly for a moment. */
  private static final Duration SETTLING = Duration.ofSeconds(10);

  private static final Pattern STATUS = Pattern.compile("statuscode: (\\d{3})");
  private static final Pattern NO_COMMAND =
      Pattern.compile("exec: \"([^\"]+)\"|([^\\s:]++): (?:command )?not found");
  private static final Pattern TIMEOUT = Pattern.compile("(?i)deadline exceeded|timeout|timed out");
  private static final Set<Long> ENDS_BY_SIGNAL = Set.of(0L, 137L, 143L);

  private final Suspect suspect;
  private final Probe probe;
  private final String failure;
  private final boolean kills;

  private Probes(Suspect suspect, Probe probe) {
    this.suspect = suspect;
    this.probe = probe;
    failure =
        suspect.events().stream()
            .map(Event::message)
            .filter(message -> message.startsWith(probe.kind() + " probe "))
            .findFirst()
            .orElse("");
    kills = killed(suspect, probe.kind().toLowerCase(Locale.ROOT) + " probe");
  }

  /** Repeated events are throttled, so an exit by signal stands in for a fresh one. */
  static boolean killed(Suspect suspect, String by) {
    return Liveness.isBeingKilled(suspect.cluster(), suspect.container(), by)
        || suspect.crash().stream()
            .anyMatch(
                exit ->
                    suspect.events().stream()
                        .filter(
                            event ->
                                event.reason().equals("Killing") && event.message().contains(by))
                        .anyMatch(
                            event ->
                                ENDS_BY_SIGNAL.contains(exit.code())
                                    || !event.last().isBefore(exit.started())));
  }

  static Optional<Cause> examine(Suspect suspect) {
    List<Probes> failing =
        Probe.of(suspect.container()).stream()
            .map(probe -> new Probes(suspect, probe))
            .filter(Probes::matters)
            .toList();
    return Stream.<Function<Probes, Optional<Cause>>>of(Probes::misdirected, Probes::impatient)
        .flatMap(
            check -> failing.stream().flatMap(it -> check.apply(it).map(it::withFailure).stream()))
        .findFirst();
  }

  /** A program that crashes by itself fails its probes too. */
  private boolean matters() {
    return kills
        || (suspect.crash().isEmpty()
            && suspect.runningFor().compareTo(SETTLING) >= 0
            && (isLiveness()
                ? Liveness.fails(suspect.cluster(), suspect.container())
                : !suspect.container().ready()));
  }

  private boolean isLiveness() {
    return probe.kind().equals("Liveness");
  }

  private Cause withFailure(Cause cause) {
    return failure.isEmpty() ? cause : cause.withEvidence(List.of(failure));
  }

  /** A startup probe that has time left is meant to fail, in whatever way. */
  private boolean isPatient() {
    return probe.kind().equals("Startup") && !kills;
  }

  private Optional<Cause> misdirected() {
    if (probe.port().isString() && port().isEmpty()) {
      List<String> names =
          Json.items(suspect.spec().path("ports"))
              .map(
                  it ->
                      (Json.text(it.path("name")) + " (" + it.path("containerPort") + ")").strip())
              .toList();
      return found(
          "probe-port-unnamed",
          "names port %s, but the container has no port of that name (its ports: %s)"
              .formatted(Json.text(probe.port()), Prose.list(names)),
          "Give the probe the number or the name of one of the container's ports");
    }
    Matcher command = NO_COMMAND.matcher(failure);
    if (probe.spec().has("exec") && command.find()) {
      return found(
          "probe-command-missing",
          "runs the command %s, which does not exist in image %s"
              .formatted(
                  command.group(command.group(1) == null ? 2 : 1), suspect.container().image()),
          "Use an httpGet or tcpSocket probe, or a command that the image has");
    }
    if (failure.contains("HTTP response to HTTPS client")
        || failure.contains("does not look like a TLS")) {
      return found(
          "probe-scheme",
          "has scheme HTTPS, but the port speaks plain HTTP",
          "Set the probe's scheme to HTTP");
    }
    if (failure.contains("malformed HTTP response")) {
      return found(
          "probe-scheme",
          "has scheme HTTP, but the port speaks TLS or another protocol",
          "Set the probe's scheme to HTTPS, or use a tcpSocket or grpc probe");
    }
    return failure.contains("connection refused") || failure.contains("failed to connect service")
        ? port().flatMap(this::refused)
        : answered();
  }

  private Optional<Long> port() {
    return probe.port().isNumber()
        ? Optional.of(Json.number(probe.port()))
        : Json.items(suspect.spec().path("ports"))
            .filter(port -> probe.port().isString() && port.path("name").equals(probe.port()))
            .map(port -> Json.number(port.path("containerPort")))
            .findFirst();
  }

  private Optional<Cause> refused(long port) {
    List<Listeners.Address> announced = Listeners.announced(suspect.log());
    List<Listeners.Address> there = announced.stream().filter(it -> it.port() == port).toList();
    String host =
        Json.text(probe.spec().at("/httpGet/host")) + Json.text(probe.spec().at("/tcpSocket/host"));
    if (!host.isEmpty()) {
      return Json.isTrue(suspect.pod().spec().path("hostNetwork"))
              || !new Listeners.Address(host, port).isLoopback()
          ? Optional.empty()
          : found(
              "probe-host",
              "has host " + host + ", which to the kubelet is the node, not the pod",
              "Remove `host` from the probe");
    }
    if (!there.isEmpty()) {
      return there.stream().allMatch(Listeners.Address::isLoopback)
          ? found(
              "listens-on-loopback",
              "connects to the pod's address, but the program listens only on loopback, at %s:%s"
                  .formatted(there.getFirst().host(), port),
              "Make the program listen on 0.0.0.0")
          : Optional.empty();
    }
    return announced.isEmpty() ? undeclared(port) : unannounced(port, announced);
  }

  /** A program may open its metrics port first, and the one that is probed much later. */
  private Optional<Cause> unannounced(long port, List<Listeners.Address> announced) {
    List<Long> ports = announced.stream().map(Listeners.Address::port).distinct().toList();
    List<Long> declared = Listeners.declared(suspect.container());
    boolean stillAtWork = Listeners.announced(List.of(suspect.log().getLast())).isEmpty();
    if (declared.contains(port) && declared.containsAll(ports) && (stillAtWork || isPatient())) {
      return Optional.empty();
    }
    return wrongPort(port, "the program says that it listens on port", ports)
        .map(cause -> kills ? cause : cause.passing());
  }

  /** Ports need not be declared, so this is only a likelihood. */
  private Optional<Cause> undeclared(long port) {
    List<Long> declared =
        suspect.pod().containers().stream().flatMap(it -> Listeners.declared(it).stream()).toList();
    return declared.isEmpty() || declared.contains(port) || isPatient()
        ? Optional.empty()
        : wrongPort(port, "it is refused there, and the pod declares only containerPort", declared)
            .map(cause -> cause.passing().lastResort());
  }

  private Optional<Cause> wrongPort(long port, String source, List<Long> ports) {
    return found(
        "probe-wrong-port",
        "asks port %s, but %s %s".formatted(port, source, Prose.list(ports)),
        "Set the probe's port to %s, or make the program listen on %s"
            .formatted(ports.getFirst(), port));
  }

  private Optional<Cause> answered() {
    Matcher status = STATUS.matcher(failure);
    if (isPatient() || !status.find()) {
      return Optional.empty();
    }
    String asks = "asks for path %s, and gets HTTP %s".formatted(probe.path(), status.group(1));
    Optional<Cause> cause =
        switch (status.group(1)) {
          case "404" ->
              found(
                  "probe-wrong-path",
                  asks + ": the program does not serve that path" + otherPaths(),
                  "Set httpGet.path to the program's health endpoint");
          case "401", "403" ->
              found(
                  "probe-unauthorized",
                  asks + ": that path requires authentication, which the probe lacks",
                  "Probe a path that is open to all, send credentials in httpHeaders, or use tcpSocket");
          case "400" ->
              found(
                  "probe-rejected",
                  asks + ": the port expects HTTPS, or another Host header",
                  "Set the probe's scheme to HTTPS, or its Host in httpHeaders");
          default -> Optional.empty();
        };
    // Some programs create their health page only when what they wait for has come.
    return cause.map(it -> it.passing().lastResort());
  }

  private String otherPaths() {
    return Probe.of(suspect.container()).stream()
        .filter(other -> !other.path().isEmpty() && !other.path().equals(probe.path()))
        .findFirst()
        .map(other -> ", while the " + other + " asks for " + other.path())
        .orElse("");
  }

  private Optional<Cause> impatient() {
    Optional<Cause> cause = Optional.empty();
    if (TIMEOUT.matcher(failure).find() && !isPatient()) {
      cause =
          found(
              "probe-timeout",
              "times out: the answer takes longer than its timeoutSeconds of "
                  + probe.timeout()
                  + cpuLimit(),
              "Raise timeoutSeconds, or make the check quicker");
    } else if (kills) {
      boolean neverUp = failure.contains("refused") && Listeners.announced(suspect.log()).isEmpty();
      cause =
          found(
              "probe-kills",
              (neverUp
                      ? "allows only about %s s for start-up (%s), and the program is too slow to listen by then%s"
                      : "does not pass within the %s s or so that it allows (%s), at start-up or later%s")
                  .formatted(probe.allowance(), probe.timing(), cpuLimit()),
              (neverUp ? "" : "Check what the probe tests. ")
                  + (probe.kind().equals("Startup")
                      ? "Raise the startupProbe's failureThreshold to cover the whole start"
                      : "Add a startupProbe that covers the whole start, or raise initialDelaySeconds"));
    }
    return cause.map(it -> it.passing().lastResort());
  }

  private String cpuLimit() {
    String limit = Json.text(suspect.spec().at("/resources/limits/cpu"));
    return limit.isEmpty() ? "" : ", under a CPU limit of " + limit;
  }

  private Optional<Cause> found(String code, String flaw, String fix) {
    return Optional.of(
        suspect.cause(
            code,
            "has a %s that %s. So %s."
                .formatted(
                    probe,
                    flaw,
                    kills || isLiveness()
                        ? "the kubelet kills and restarts it"
                        : "it does not become ready"),
            suspect.edit(fix)));
  }
}
