package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.LastWords;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What is known of the ports that a pod serves. None of it is complete: a program may listen on a
 * port that it neither declares nor announces.
 *
 * @param announced what its log says that it listens on
 * @param probed what the probes of a ready pod have reached
 * @param mentioned every number in its settings
 */
record Listeners(
    List<Address> announced, Set<Integer> probed, Set<Integer> declared, Set<Integer> mentioned) {
  private static final Pattern ANNOUNCEMENT =
      Pattern.compile(
          "(?i)\\b(?:listen(?:ing|s)?|serving|running on|started on|bound to)\\b[^\\d\\n]{0,40}?"
              + "(localhost|\\d{1,3}(?:\\.\\d{1,3}){3}|\\[[:1]{2,3}\\])?(?::|\"?,? ?port(?:\\(s\\))?[ :=]{1,2}|on )(\\d{2,5}+)(?![.:]?\\d)");
  private static final Pattern NUMBER = Pattern.compile("(?<![\\d.])\\d{2,5}(?!\\d)");

  static Listeners of(Cluster cluster, Pod pod) {
    List<Address> announced = new ArrayList<>();
    Set<Integer> probed = new TreeSet<>();
    Set<Integer> mentioned = new TreeSet<>();
    for (Container container : pod.containers()) {
      cluster.log(container).stream()
          .filter(line -> !LastWords.isComplaint(line.text()))
          .flatMap(line -> ANNOUNCEMENT.matcher(line.text()).results())
          .map(
              it ->
                  new Address(
                      "",
                      Objects.requireNonNullElse(it.group(1), "").replaceAll("[\\[\\]]", ""),
                      Integer.parseInt(it.group(2))))
          .forEach(announced::add);
      if (container.ready()) {
        Stream.of(
                "/readinessProbe/httpGet/port",
                "/readinessProbe/tcpSocket/port",
                "/readinessProbe/grpc/port")
            .map(container.spec()::at)
            .filter(port -> !port.isMissingNode())
            .map(
                port ->
                    new ServicePort(
                        "", 0, port.isNumber() ? port.toString() : Json.text(port), "TCP"))
            .forEach(port -> port.on(pod).ifPresent(probed::add));
      }
      Setting.of(cluster, container).stream()
          .flatMap(setting -> NUMBER.matcher(setting.value()).results())
          .forEach(number -> mentioned.add(Integer.parseInt(number.group())));
    }
    Set<Integer> declared = new TreeSet<>();
    declared(pod).forEach(port -> declared.add((int) Json.number(port.path("containerPort"))));
    return new Listeners(announced, probed, declared, mentioned);
  }

  static Stream<JsonNode> declared(Pod pod) {
    return pod.containers().stream().flatMap(it -> Json.items(it.spec().path("ports")));
  }

  /** The ports that it is seen to serve, or else those that it declares. */
  List<Integer> ports() {
    return isSeen()
        ? Stream.concat(announced.stream().map(Address::port), probed.stream()).distinct().toList()
        : List.copyOf(declared);
  }

  boolean isSeen() {
    return !announced.isEmpty() || !probed.isEmpty();
  }

  /** Whether all signs point to other ports. A declaration yields to what the program says. */
  boolean rulesOut(int port) {
    return !ports().isEmpty()
        && !ports().contains(port)
        && !mentioned.contains(port)
        && (!declared.contains(port) || (declared.size() == 1 && isSeen()));
  }

  /** The address, if the port is announced on loopback alone. */
  Optional<Address> loopbackOnly(int port) {
    List<Address> sockets = announced.stream().filter(it -> it.port() == port).toList();
    return !probed.contains(port) && sockets.stream().allMatch(Address::isLoopback)
        ? sockets.stream().findFirst()
        : Optional.empty();
  }
}
