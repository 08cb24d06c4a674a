package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.BindingStatus.MemberStatus;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** HorizontalPodAutoscalers. Their metrics change all the time, and stay on the members. */
final class Autoscalers implements Interpreter {
  private static final String CURRENT = "currentReplicas";
  private static final String DESIRED = "desiredReplicas";

  @Override
  public Optional<ObjectNode> reflect(KubeObject observed) {
    return Optional.of(Trees.pick(observed.status(), CURRENT, DESIRED))
        .filter(status -> !Trees.isBlank(status));
  }

  @Override
  public Optional<ObjectNode> aggregate(KubeObject template, List<MemberStatus> members) {
    Reports reports = Reports.of(template, members);
    if (reports.silent()) {
      return Optional.empty();
    }
    ObjectNode status = Json.object();
    Trees.putNumber(status, DESIRED, reports.sum(DESIRED));
    if (template.kind().version().equals("v1")) {
      Trees.putNumber(status, CURRENT, reports.sum(CURRENT));
    } else {
      Trees.putUnlessZero(status, CURRENT, reports.sum(CURRENT));
    }
    // Some servers spell "no metrics" as null.
    if (template.status().path("currentMetrics").isNull()) {
      status.putNull("currentMetrics");
    }
    return Optional.of(status);
  }
}
