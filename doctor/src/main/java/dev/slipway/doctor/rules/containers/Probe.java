package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.view.Container;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One of a container's probes.
 *
 * @param kind "Startup", "Liveness" or "Readiness", as events spell it
 */
record Probe(String kind, JsonNode spec) {
  private static final int DEFAULT_PERIOD = 10;
  private static final int DEFAULT_THRESHOLD = 3;

  /** Once a startup probe has passed, only the others count. */
  static List<Probe> of(Container container) {
    boolean started = Json.isTrue(container.status().path("started"));
    return Stream.of("Startup", "Liveness", "Readiness")
        .filter(kind -> !started || !kind.equals("Startup"))
        .map(kind -> new Probe(kind, container.spec().path(field(kind))))
        .filter(probe -> probe.spec.isObject())
        .toList();
  }

  private static String field(String kind) {
    return kind.toLowerCase(Locale.ROOT) + "Probe";
  }

  /** A number, a name, or missing for a command. */
  JsonNode port() {
    return spec.path(Stream.of("httpGet", "tcpSocket").filter(spec::has).findFirst().orElse("grpc"))
        .path("port");
  }

  String path() {
    return Json.text(spec.at("/httpGet/path"));
  }

  long timeout() {
    return setting("timeoutSeconds", 1);
  }

  /** The seconds after which the last failure that is tolerated comes, at the earliest. */
  long allowance() {
    return setting("initialDelaySeconds", 0)
        + setting("periodSeconds", DEFAULT_PERIOD)
            * (setting("failureThreshold", DEFAULT_THRESHOLD) - 1);
  }

  String timing() {
    return "initialDelaySeconds %s, periodSeconds %s, failureThreshold %s"
        .formatted(
            setting("initialDelaySeconds", 0),
            setting("periodSeconds", DEFAULT_PERIOD),
            setting("failureThreshold", DEFAULT_THRESHOLD));
  }

  private long setting(String name, long otherwise) {
    return spec.has(name) ? Json.number(spec.path(name)) : otherwise;
  }

  /** In words and as a field, such as "readiness probe (readinessProbe)". */
  @Override
  public String toString() {
    return kind.toLowerCase(Locale.ROOT) + " probe (" + field(kind) + ")";
  }
}
