package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.BindingStatus.MemberStatus;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** PodDisruptionBudgets, which each member keeps for its own pods. */
final class DisruptionBudgets implements Interpreter {
  private static final Counters COUNTERS =
      new Counters(
          List.of("disruptionsAllowed", "currentHealthy", "desiredHealthy", "expectedPods"),
          List.of());

  @Override
  public Optional<ObjectNode> reflect(KubeObject observed) {
    return COUNTERS.reflect(observed);
  }

  @Override
  public Health health(KubeObject observed) {
    JsonNode status = observed.status();
    return Json.number(status.path("currentHealthy")) >= Json.number(status.path("desiredHealthy"))
        ? Health.HEALTHY
        : Health.UNHEALTHY;
  }

  @Override
  public Optional<ObjectNode> aggregate(KubeObject template, List<MemberStatus> members) {
    Reports reports = Reports.of(template, members);
    return reports.silent() ? Optional.empty() : Optional.of(COUNTERS.sum(reports));
  }
}
