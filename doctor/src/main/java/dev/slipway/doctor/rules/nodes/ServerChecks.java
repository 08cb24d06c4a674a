package dev.slipway.doctor.rules.nodes;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The checks that the API server itself reports as failing. */
final class ServerChecks implements Rule {
  private static final Pattern FAILED = Pattern.compile("\\[-]([\\w/.-]{1,200}) failed");

  @Override
  public void examine(Cluster cluster, Notes notes) {
    JsonNode answer = cluster.evidence().exhibits().get("readyz");
    List<String> failed =
        answer == null
            ? List.of()
            : FAILED
                .matcher(Json.text(answer.path("text")))
                .results()
                .map(check -> check.group(1))
                .toList();
    if (failed.isEmpty()) {
      return;
    }
    Ref server = Components.API_SERVER;
    notes.symptom(Symptom.acute(server, "is not ready: it fails " + Prose.list(failed)));
    Cause cause;
    if (failed.stream().anyMatch(check -> check.startsWith("etcd"))) {
      notes.link(server, Components.ETCD);
      Components.pods(cluster, Components.ETCD).forEach(pod -> notes.link(server, pod.ref()));
      cause =
          Cause.of(
              "etcd-unusable",
              Components.ETCD,
              "The API server cannot use etcd (its /readyz fails %s), so nothing can be stored, and what it shows may be old."
                  .formatted(Prose.list(failed)),
              "Check etcd's members, disks and certificates; `slipway doctor -f FILE` does so on the hosts.");
    } else {
      cause =
          Cause.of(
                  "api-server-not-ready",
                  server,
                  "The API server answers, but its /readyz fails %s, so load balancers pass it over."
                      .formatted(Prose.list(failed)),
                  "That is normal while it starts or stops. If it stays so, its log says why the check fails.")
              .warning();
    }
    notes.cause(cause.explains(server).lastResort().passing());
  }
}
