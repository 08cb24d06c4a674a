package dev.slipway.doctor.rules.scheduling;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.fit.Amounts;
import dev.slipway.doctor.fit.Obstacle;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.PodRequests;
import dev.slipway.kube.object.Quantity;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Words for a pod that no node has room for. */
final class Room {
  private static final BigDecimal THOUSAND = BigDecimal.valueOf(1000);
  private static final BigDecimal GIBIBYTE = BigDecimal.valueOf(1 << 30);

  /** From here on, a number of cores or gibibytes looks like one of the next smaller unit. */
  private static final BigDecimal SUSPICIOUS = BigDecimal.valueOf(50);

  /** By resource and nodes, which many pods that wait have in common. */
  private record Shares(Map<List<Object>, String> largest) {}

  private Room() {}

  static Cause tooLarge(Stuck stuck, Obstacle.TooSmall first) {
    String resource = first.resource();
    BigDecimal most =
        stuck.nearestNames().stream()
            .map(node -> allocatable(stuck, node, resource))
            .reduce(BigDecimal.ZERO, BigDecimal::max);
    String request =
        "%s requests %s %s (resources.requests.%s%s)"
            .formatted(
                stuck.owner(),
                Quantity.format(first.wanted()),
                resource,
                resource,
                origin(stuck, resource));
    if (most.signum() == 0) {
      List<String> offered =
          stuck.nearest().stream()
              .flatMap(node -> node.status().path("allocatable").propertyNames().stream())
              .filter(it -> !it.equals(resource))
              .distinct()
              .toList();
      return stuck
          .cause(
              "resource-not-offered",
              "%s, but no node that it may use offers any: a device plugin or the node's setup has to advertise it.%s"
                  .formatted(
                      request,
                      Spelling.nearest(resource, offered)
                          .map(" The nodes list %s."::formatted)
                          .orElse("")),
              "Add a node that has %s and run its device plugin, or remove the request%s"
                  .formatted(resource, stuck.edit()))
          .passing();
    }
    if (most.compareTo(first.wanted()) >= 0) {
      return stuck.cause(
          "request-too-large",
          "No one node is large enough for all that %s requests: %s."
              .formatted(stuck.owner(), stuck.reasons()),
          "Add a larger node, or lower resources.requests" + stuck.edit());
    }
    return stuck.cause(
        "request-too-large",
        "%s, more than any node has even when empty: the largest that it may use has %s allocatable.%s"
            .formatted(request, Amounts.of(resource, most), unitSlip(resource, first.wanted())),
        "Add a larger node, or lower the %s request to well below %s%s"
            .formatted(resource, Amounts.of(resource, most), stuck.edit()));
  }

  /** Where a request comes from, if the user did not simply write it. */
  private static String origin(Stuck stuck, String resource) {
    if (stuck.pod().object().annotation("kubernetes.io/limit-ranger").contains(resource)) {
      return ", a default of LimitRange "
          + Prose.list(
              stuck.cluster().in(Kinds.LIMIT_RANGE, stuck.pod().namespace()).stream()
                  .map(KubeObject::name)
                  .toList());
    }
    JsonNode written =
        stuck
            .cluster()
            .get(stuck.owner())
            .map(it -> new Workload(it).podSpec())
            .orElseGet(Json::object);
    if (Json.items(written.path("containers"))
        .anyMatch(
            it ->
                it.at("/resources/limits").has(resource)
                    && !it.at("/resources/requests").has(resource))) {
      return ", which defaults to its limit";
    }
    List<String> parts =
        stuck.pod().containers().stream()
            .filter(it -> it.spec().at("/resources/requests").has(resource))
            .map(it -> it + ": " + Json.text(it.spec().at("/resources/requests").path(resource)))
            .toList();
    return parts.isEmpty() ? "" : " of " + Prose.list(parts);
  }

  private static String unitSlip(String resource, BigDecimal wanted) {
    if (resource.equals("cpu") && wanted.compareTo(SUSPICIOUS) > 0) {
      return " A number without a unit is whole cores: was %s meant?"
          .formatted(Quantity.format(wanted.divide(THOUSAND)));
    }
    return resource.equals("memory")
            && wanted.compareTo(SUSPICIOUS.multiply(GIBIBYTE)) > 0
            && Quantity.format(wanted).endsWith("Gi")
        ? " Was %s meant?".formatted(Quantity.format(wanted).replace("Gi", "Mi"))
        : "";
  }

  static Cause full(Stuck stuck, Obstacle.Full first) {
    String resource = first.resource();
    if (resource.equals("pods")) {
      return stuck
          .cause(
              "nodes-full",
              "No node has a place for a pod of %s: %s.".formatted(stuck.owner(), stuck.reasons()),
              "Add a node, remove pods, or raise the kubelet's maxPods.")
          .passing();
    }
    String largest =
        stuck
            .cluster()
            .derived(Shares.class, _ -> new Shares(new HashMap<>()))
            .largest()
            .computeIfAbsent(
                List.of(resource, stuck.nearestNames()), _ -> largestShare(stuck, resource));
    BigDecimal free =
        stuck.obstacles(Obstacle.Full.class).stream()
            .filter(it -> it.resource().equals(resource))
            .map(Obstacle.Full::free)
            .reduce(BigDecimal.ZERO, BigDecimal::max);
    List<KubeObject> own =
        stuck.cluster().pods().of(stuck.owner()).stream()
            .filter(pod -> stuck.stoppers().containsKey(pod.node()) && !pod.finished())
            .map(Pod::object)
            .toList();
    return Rivals.among(
            stuck,
            own,
            "its %s request of %s".formatted(resource, Quantity.format(first.wanted())),
            stuck.cause(
                "nodes-full",
                "%s requests %s %s (resources.requests.%s%s), and the nodes have insufficient room left: %s.%s"
                    .formatted(
                        stuck.owner(),
                        Quantity.format(first.wanted()),
                        resource,
                        resource,
                        origin(stuck, resource),
                        stuck.reasons(),
                        largest),
                "Add a node, lower other pods' requests, or request at most %s %s%s"
                    .formatted(Amounts.of(resource, free), resource, stuck.edit())))
        .passing();
  }

  static Cause cordoned(Stuck stuck) {
    String node = stuck.nearestNames().getFirst();
    return Cause.of(
            "node-cordoned",
            Ref.of(Kinds.NODE, node),
            "%s fits only on %s, but %s (spec.unschedulable)."
                .formatted(stuck.owner(), Prose.list(stuck.nearestNames()), stuck.reasons()),
            "Once the work on it is over, run `kubectl uncordon %s`.".formatted(Prose.shell(node)))
        .passing();
  }

  private static String largestShare(Stuck stuck, String resource) {
    Map<Ref, BigDecimal> taken = new TreeMap<>();
    stuck.nearestNames().stream()
        .flatMap(node -> stuck.cluster().pods().on(node).stream())
        .filter(pod -> !pod.finished())
        .forEach(
            pod ->
                taken.merge(
                    stuck.cluster().topOwner(pod.object()),
                    PodRequests.of(pod.spec()).getOrDefault(resource, BigDecimal.ZERO),
                    BigDecimal::add));
    return taken.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(
            it ->
                " The largest share, %s, is reserved by the requests of %s."
                    .formatted(Amounts.of(resource, it.getValue()), it.getKey()))
        .orElse("");
  }

  private static BigDecimal allocatable(Stuck stuck, String node, String resource) {
    if (stuck.stoppers().get(node) instanceof Obstacle.TooSmall small
        && small.resource().equals(resource)) {
      return small.allocatable();
    }
    return stuck
        .cluster()
        .get(Ref.of(Kinds.NODE, node))
        .map(it -> Quantity.amounts(it.status().path("allocatable")).get(resource))
        .orElse(BigDecimal.ZERO);
  }
}
