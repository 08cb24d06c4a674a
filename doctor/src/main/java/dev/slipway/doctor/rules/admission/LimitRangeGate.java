package dev.slipway.doctor.rules.admission;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Quantity;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The bounds that a LimitRange sets on containers, pods and claims. */
final class LimitRangeGate implements Gate {
  @Override
  public boolean spoke(Attempt attempt) {
    return attempt.says(" usage per ") || attempt.says("limit to request ratio per");
  }

  @Override
  public Optional<Cause> objection(Cluster cluster, Attempt attempt) {
    for (KubeObject range : cluster.in(Kinds.LIMIT_RANGE, attempt.namespace())) {
      List<String> breaches =
          Json.items(range.spec().path("limits"))
              .flatMap(
                  item ->
                      bounded(cluster, attempt, Json.text(item.path("type")))
                          .flatMap(sizing -> breaches(item, sizing)))
              .toList();
      if (!breaches.isEmpty()) {
        return Optional.of(
            attempt.cause(
                "limit-range-violated",
                "%s refuses the %s of %s: %s."
                    .formatted(
                        Ref.of(range), attempt.things(), attempt.workload(), Prose.list(breaches)),
                "Set requests and limits within those bounds (%s), or change them with `kubectl edit %s`."
                    .formatted(attempt.edit(), Ref.of(range).arguments())));
      }
    }
    return Optional.empty();
  }

  /** Each is named as in a sentence. */
  private static Stream<Sizing> bounded(Cluster cluster, Attempt attempt, String type) {
    return switch (type) {
      case "Container" ->
          Sizing.of(cluster, attempt).stream()
              .map(
                  it ->
                      new Sizing(
                          "container " + it.name(), it.declared(), it.requests(), it.limits()));
      case "Pod" ->
          Stream.of(
              new Sizing(
                  "the whole pod",
                  Json.object(),
                  Sizing.total(cluster, attempt, "requests"),
                  Sizing.total(cluster, attempt, "limits")));
      default ->
          Json.items(attempt.maker().object().spec().path("volumeClaimTemplates"))
              .map(
                  claim ->
                      new Sizing(
                          "volumeClaimTemplate " + Json.text(claim.at("/metadata/name")),
                          Json.object(),
                          Quantity.amounts(claim.at("/spec/resources/requests")),
                          Map.of()));
    };
  }

  private static Stream<String> breaches(JsonNode item, Sizing sizing) {
    List<String> found = new ArrayList<>();
    Quantity.amounts(item.path("default"))
        .forEach(
            (resource, limit) -> {
              BigDecimal request = sizing.requests().getOrDefault(resource, BigDecimal.ZERO);
              if (!sizing.declared().path("limits").has(resource) && request.compareTo(limit) > 0) {
                found.add(
                    "%s has a %s request of %s and sets no resources.limits.%s, so it gets the default limit of %s, which is below the request"
                        .formatted(
                            sizing.name(),
                            resource,
                            Quantity.format(request),
                            resource,
                            Quantity.format(limit)));
              }
            });
    Quantity.amounts(item.path("max"))
        .forEach(
            (resource, max) -> {
              if (!sizing.limits().containsKey(resource) && !resource.equals("storage")) {
                found.add(
                    "%s has no %s limit, which the maximum of %s calls for"
                        .formatted(sizing.name(), resource, Quantity.format(max)));
              }
              beyond(sizing, resource, max, 1).ifPresent(found::add);
            });
    Quantity.amounts(item.path("min"))
        .forEach(
            (resource, min) -> {
              if (!sizing.requests().containsKey(resource)) {
                found.add(
                    "%s has no %s request, which the minimum of %s calls for"
                        .formatted(sizing.name(), resource, Quantity.format(min)));
              }
              beyond(sizing, resource, min, -1).ifPresent(found::add);
            });
    Quantity.amounts(item.path("maxLimitRequestRatio"))
        .forEach(
            (resource, ratio) -> {
              BigDecimal request = sizing.requests().getOrDefault(resource, BigDecimal.ZERO);
              BigDecimal limit = sizing.limits().getOrDefault(resource, BigDecimal.ZERO);
              if (limit.signum() == 0 || limit.compareTo(request.multiply(ratio)) > 0) {
                found.add(
                    "%s has a %s limit of %s for a request of %s, but maxLimitRequestRatio needs both, in a ratio of at most %s"
                        .formatted(
                            sizing.name(),
                            resource,
                            Quantity.format(limit),
                            Quantity.format(request),
                            ratio.stripTrailingZeros().toPlainString()));
              }
            });
    return found.stream();
  }

  /** The sign is 1 for an upper bound and -1 for a lower one. */
  private static Optional<String> beyond(
      Sizing sizing, String resource, BigDecimal bound, int sign) {
    return (sign > 0 ? Stream.of("limit", "request") : Stream.of("request", "limit"))
        .flatMap(
            side ->
                Stream.ofNullable(sizing.side(side + "s").get(resource))
                    .filter(amount -> amount.compareTo(bound) == sign)
                    .map(
                        amount ->
                            "%s has a %s %s (resources.%ss.%s) of %s, %s of %s"
                                .formatted(
                                    sizing.name(),
                                    resource,
                                    side,
                                    side,
                                    resource,
                                    Quantity.format(amount),
                                    sign > 0 ? "above the maximum" : "below the minimum",
                                    Quantity.format(bound))))
        .findFirst();
  }
}
