package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.LastWords;
import dev.slipway.doctor.view.LogLine;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where a program says that it listens, and ports that it cannot bind. */
final class Listeners {
  private static final Pattern ANNOUNCES =
      Pattern.compile(
          "(?i)\\b(listen(ing|s)?|serving|(running|started|server) (on|at)|bound to)\\b");
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?i)(?:(?<![\\w.])(\\d+(?:\\.\\d+){3}|localhost|\\[[\\da-f:]*]|\\*|):|\\bport(?:\\(s\\))?[ :=\"]{1,3})(\\d{2,5})\\b");
  private static final Pattern IN_USE = Pattern.compile("(?i)address (already )?in use|EADDRINUSE");
  private static final Pattern NOT_ALLOWED =
      Pattern.compile("(?i)\\b(bind|listen).*(permission denied|EACCES)");
  private static final int FIRST_FREE_PORT = 1024;

  /**
   * An address that a program has announced.
   *
   * @param host "" if it named none
   */
  record Address(String host, long port) {
    boolean isLoopback() {
      return host.startsWith("127.") || host.equals("localhost") || host.equals("[::1]");
    }
  }

  private Listeners() {}

  static List<Address> announced(List<LogLine> log) {
    return log.stream()
        .map(LogLine::text)
        .filter(line -> !LastWords.isComplaint(line))
        .flatMap(
            line ->
                ANNOUNCES.matcher(line).results().limit(1).map(it -> line.substring(it.start())))
        .flatMap(Listeners::addresses)
        .distinct()
        .toList();
  }

  private static Stream<Address> addresses(String text) {
    return ADDRESS
        .matcher(text)
        .results()
        .map(
            it -> new Address(it.group(1) == null ? "" : it.group(1), Long.parseLong(it.group(2))));
  }

  static List<Long> declared(Container container) {
    return Json.items(container.spec().path("ports"))
        .map(port -> Json.number(port.path("containerPort")))
        .toList();
  }

  static Optional<Cause> examine(Suspect suspect) {
    return suspect
        .saying(IN_USE)
        .findFirst()
        .flatMap(line -> taken(suspect, line))
        .or(
            () ->
                suspect.saying(NOT_ALLOWED).findFirst().flatMap(line -> privileged(suspect, line)));
  }

  /** The port that the line names, or else those that the container is known to want. */
  private static List<Long> wanted(Suspect suspect, String line) {
    List<Long> named = addresses(line).map(Address::port).toList();
    return named.isEmpty() ? ports(suspect.container(), suspect.log()) : named;
  }

  private static List<Long> ports(Container container, List<LogLine> log) {
    return Stream.concat(announced(log).stream().map(Address::port), declared(container).stream())
        .distinct()
        .toList();
  }

  private static Optional<Cause> taken(Suspect suspect, String line) {
    List<Long> wanted = wanted(suspect, line);
    List<Container> others =
        suspect.pod().containers().stream()
            .filter(it -> it.running() && !it.name().equals(suspect.container().name()))
            .toList();
    for (Container other : others) {
      for (long port : ports(other, suspect.cluster().log(other))) {
        if (wanted.isEmpty() || wanted.contains(port)) {
          return Optional.of(shared(suspect, line, "port " + port, other.toString()));
        }
      }
    }
    String port = wanted.isEmpty() ? "its port" : "port " + Prose.list(wanted);
    if (Json.isTrue(suspect.pod().spec().path("hostNetwork"))) {
      return Optional.of(
          suspect.logged(
              "port-in-use",
              line,
              "has hostNetwork: true, and another process on node %s already listens on %s."
                  .formatted(suspect.pod().node(), port),
              "Find that process with `ss -ltnp` on the node and stop it, or use another port."));
    }
    return others.isEmpty()
        ? Optional.empty()
        : Optional.of(shared(suspect, line, port, Prose.list(others)));
  }

  private static Cause shared(Suspect suspect, String line, String port, String holder) {
    return suspect
        .logged(
            "port-in-use",
            line,
            "cannot listen on %s, because %s uses the same port, and a pod's containers share one network."
                .formatted(port, holder),
            suspect.edit("Move one of them to another port"))
        // Either may win the race, so replicas differ in which container fails.
        .about("");
  }

  private static Optional<Cause> privileged(Suspect suspect, String line) {
    List<Long> wanted = wanted(suspect, line);
    List<Long> low = wanted.stream().filter(port -> port < FIRST_FREE_PORT).toList();
    return low.isEmpty() && !wanted.isEmpty()
        ? Optional.empty()
        : Optional.of(
            suspect.logged(
                "port-privileged",
                line,
                "may not bind %s: a port below 1024 is privileged, and it runs %s."
                    .formatted(
                        low.isEmpty() ? "its port" : "port " + low.getFirst(),
                        Json.number(suspect.security("runAsUser")) > 0
                            ? "as non-root user " + suspect.security("runAsUser") + " (runAsUser)"
                            : "as non-root or without the capability NET_BIND_SERVICE"),
                suspect.edit(
                    "Listen on a port such as 8080, or set the sysctl net.ipv4.ip_unprivileged_port_start to 0")));
  }
}
