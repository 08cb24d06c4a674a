package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Condition;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A Job's status, which a server checks strictly: counts never fall, times never move, an end needs
 * its forerunning condition and no active pods, and nothing follows an end.
 */
final class JobStatus {
  private static final String COMPLETE = "Complete";
  private static final String FAILED = "Failed";
  private static final String SUSPENDED = "Suspended";
  private static final String START = "startTime";
  private static final String END = "completionTime";
  private static final List<String> ENDED_PODS = List.of("succeeded", "failed");
  private static final List<String> LIVE_PODS = List.of("active", "ready", "terminating");

  private JobStatus() {}

  static Optional<ObjectNode> reflect(JsonNode status) {
    ObjectNode reflected = Trees.pick(status, START, END);
    Stream.concat(LIVE_PODS.stream(), ENDED_PODS.stream())
        .forEach(field -> Trees.putUnlessZero(reflected, field, Json.number(status.path(field))));
    Conditions.reflect(status, reflected, COMPLETE, FAILED, SUSPENDED);
    return reflected.isEmpty() ? Optional.empty() : Optional.of(reflected);
  }

  static boolean hasEnded(JsonNode status) {
    return Conditions.holds(status, COMPLETE) || Conditions.holds(status, FAILED);
  }

  static Optional<ObjectNode> aggregate(Reports reports) {
    JsonNode before = reports.template().status();
    if (reports.silent() || hasEnded(before)) {
      return Optional.empty();
    }
    ObjectNode status = Json.object();
    for (String field : ENDED_PODS) {
      Trees.putUnlessZero(
          status, field, Math.max(reports.sum(field), Json.number(before.path(field))));
    }
    Trees.putUnlessEmpty(status, START, reports.earliest(START));
    Trees.copy(before, status, START);

    Optional<Reports.Report> failed = reports.first(report -> says(report, FAILED));
    if (failed.isPresent()) {
      end(status, reports, "FailureTarget", Conditions.quoting(failed.get(), FAILED));
    } else if (reports.every(report -> says(report, COMPLETE))) {
      complete(status, reports);
    } else {
      proceed(status, reports);
    }
    return Optional.of(status);
  }

  private static boolean says(Reports.Report report, String type) {
    return report.applied() && Conditions.holds(report.status(), type);
  }

  private static void proceed(ObjectNode status, Reports reports) {
    Trees.putUnlessZero(status, "active", reports.sum("active"));
    Trees.putUnlessZero(status, "terminating", reports.sum("terminating"));
    // Older members may count more ready pods than active ones, which the hub would refuse.
    Trees.putUnlessZero(status, "ready", Math.min(reports.sum("ready"), reports.sum("active")));
    if (reports.every(report -> Conditions.holds(report.status(), SUSPENDED))) {
      Condition suspended =
          Condition.of(SUSPENDED, true, "JobSuspended", "Suspended on every member.");
      status.putArray("conditions").add(Conditions.dated(suspended, reports, "lastProbeTime"));
    }
  }

  private static void complete(ObjectNode status, Reports reports) {
    end(
        status,
        reports,
        "SuccessCriteriaMet",
        Condition.of(COMPLETE, true, "CompletionsReached", "Complete on every member."));
    // Members' clocks differ, yet the end may not come before the start.
    status.put(END, Collections.max(List.of(reports.latest(END), Json.text(status.path(START)))));
  }

  private static void end(ObjectNode status, Reports reports, String forerunner, Condition end) {
    ObjectNode condition = Conditions.dated(end, reports, "lastProbeTime");
    status.putArray("conditions").add(condition.deepCopy().put("type", forerunner)).add(condition);
    if (!status.has(START)) {
      status.put(START, reports.templateCreated());
    }
  }
}
