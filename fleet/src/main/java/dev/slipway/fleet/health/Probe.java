package dev.slipway.fleet.health;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.way.Way;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** One look at whether a member is well and takes the caller's token. */
final class Probe {

  sealed interface Result {
    /**
     * The member is well.
     *
     * @param id the UID of its {@code kube-system}
     */
    record Passed(String id) implements Result {}

    record Failed(Condition ready) implements Result {}
  }

  private Probe() {}

  static Result of(KubeClient member, Caller caller, Duration timeout) {
    try {
      checkHealth(member, timeout);
    } catch (ApiException e) {
      return new Result.Failed(explain(e, caller, () -> Readiness.unhealthy(failedChecks(e))));
    }
    try {
      // The health paths are open to anyone, so only this proves the credential.
      String path = Paths.object(Resource.NAMESPACES, Key.of("kube-system"));
      JsonNode namespace = member.call(Call.get(path).within(timeout));
      return new Result.Passed(Json.text(namespace.at("/metadata/uid")));
    } catch (ApiException e) {
      String message = caller.subject() + " cannot read from the cluster: " + e.getMessage();
      return new Result.Failed(explain(e, caller, () -> Readiness.unreadable(message)));
    }
  }

  private static void checkHealth(KubeClient member, Duration timeout) {
    try {
      member.bytes(Call.get("/readyz").within(timeout));
    } catch (ApiException e) {
      if (!e.notFound()) {
        throw e;
      }
      member.bytes(Call.get("/healthz").within(timeout));
    }
  }

  private static Condition explain(
      ApiException failure, Caller caller, Supplier<Condition> otherwise) {
    if (failure.unreachable()) {
      return Readiness.unreachable(caller.subject() + " " + failure.getMessage() + ".");
    }
    if (failure.status() == 401) {
      return Readiness.unreachable(caller.rejection());
    }
    return otherwise.get();
  }

  private static String failedChecks(ApiException failure) {
    List<String> checks = Way.failedChecks(failure);
    return checks.isEmpty()
        ? "The cluster answers its health check with HTTP " + failure.status() + "."
        : "The cluster's API server fails its checks: " + String.join(", ", checks) + ".";
  }
}
