package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.BindingStatus.MemberStatus;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** CronJobs, which every selected member runs on its own. */
final class CronJobs implements Interpreter {
  @Override
  public Optional<String> podSpecPath() {
    return Optional.of("/spec/jobTemplate/spec/template/spec");
  }

  @Override
  public Optional<ObjectNode> aggregate(KubeObject template, List<MemberStatus> members) {
    Reports reports = Reports.of(template, members);
    if (reports.silent()) {
      return Optional.empty();
    }
    ObjectNode status = Json.object();
    Trees.setList(
        status, "active", reports.statuses().flatMap(s -> Json.items(s.path("active"))).toList());
    for (String time : List.of("lastScheduleTime", "lastSuccessfulTime")) {
      Trees.putUnlessEmpty(status, time, reports.latest(time));
    }
    return Optional.of(status);
  }
}
