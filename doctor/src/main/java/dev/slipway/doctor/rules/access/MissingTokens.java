package dev.slipway.doctor.rules.access;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.LastWords;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Finds programs that look for a ServiceAccount's token which is not mounted. */
final class MissingTokens implements Rule {
  private static final String FIELD = "automountServiceAccountToken";
  private static final Pattern NO_TOKEN =
      Pattern.compile(
          "(?i)kubernetes\\.io/serviceaccount|(?:service ?account|service) token|in-?cluster config|system:anonymous"
              + "|localhost:8080 was refused|no configuration has been provided");

  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (Caller caller : Caller.in(cluster)) {
      culprit(caller)
          .ifPresent(
              culprit ->
                  caller.complaints(NO_TOKEN).stream()
                      .filter(line -> LastWords.isComplaint(line) || line.contains("not exist"))
                      .findFirst()
                      .ifPresent(line -> caller.blame(cause(caller, culprit), line, notes)));
    }
  }

  /** The pod's own word counts before its ServiceAccount's. */
  private static Optional<Ref> culprit(Caller caller) {
    if (Json.items(caller.container().spec().path("volumeMounts"))
        .anyMatch(
            mount -> Json.text(mount.path("mountPath")).endsWith("kubernetes.io/serviceaccount"))) {
      return Optional.empty();
    }
    JsonNode own = caller.container().pod().spec().path(FIELD);
    if (own.isBoolean()) {
      return Json.isTrue(own) ? Optional.empty() : Optional.of(caller.workload());
    }
    return caller
        .cluster()
        .get(caller.account())
        .filter(it -> it.json().path(FIELD).isBoolean() && !Json.isTrue(it.json().path(FIELD)))
        .map(Ref::of);
  }

  private static Cause cause(Caller caller, Ref culprit) {
    return Cause.of(
        "token-not-mounted",
        culprit,
        "%s needs its ServiceAccount's token to call the API server, but %s has %s: false, so the token file is not mounted."
            .formatted(
                caller.workload(),
                culprit.equals(caller.workload()) ? "its pod spec" : culprit,
                FIELD),
        "Set %s: true in the pod spec with `kubectl edit %s`."
            .formatted(FIELD, caller.workload().arguments()));
  }
}
