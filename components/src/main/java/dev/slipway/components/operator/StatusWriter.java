package dev.slipway.components.operator;

import dev.slipway.components.installer.ClusterConfigurations;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Severity;
import dev.slipway.core.json.Json;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Events;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Tells of one run: in the object's status, and whatever is news there in Events and the log. */
record StatusWriter(KubeClient client, Events events, KubeObject subject) {
  private static final Logger LOG = LoggerFactory.getLogger(StatusWriter.class);

  /** Says nothing once the object asks for something else than it did when the run began. */
  void write(Statement statement, List<Finding> findings) {
    Optional<KubeObject> current =
        client
            .get(Stored.CONFIGURATIONS, Stored.CONFIGURATION)
            .filter(object -> Stored.wishOf(object).equals(Stored.wishOf(subject)));
    if (current.isEmpty()) {
      return;
    }
    KubeObject object = current.get();
    Instant now = Instant.now();
    ObjectNode status = statement.over(object.status(), object.generation(), now);
    if (Json.same(status, object.status())) {
      return;
    }
    try {
      if (hasStatusSubresource()) {
        client.updateStatus(Stored.CONFIGURATIONS, object.copy().set("status", status));
      } else {
        // With KubeSphere's CRD this very write makes the next generation.
        ObjectNode next = statement.over(object.status(), object.generation() + 1, now);
        client.update(Stored.CONFIGURATIONS, object.copy().set("status", next));
      }
    } catch (ApiException e) {
      if (!e.conflict()) {
        throw e;
      }
      write(statement, findings);
      return;
    }
    findings.forEach(this::announce);
    if (statement.ready().holds()) {
      inform("Ready", statement.ready().message());
    }
  }

  void inform(String reason, String message) {
    LOG.info("{}", message);
    events.inform(subject, reason, message);
  }

  private void announce(Finding finding) {
    String reason = Statement.camel(finding.code());
    String text = Statement.told(List.of(finding));
    if (finding.severity() == Severity.INFO) {
      inform(reason, text);
    } else {
      LOG.warn("{}: {}", finding.code(), text);
      events.warn(subject, reason, text);
    }
  }

  private boolean hasStatusSubresource() {
    return client.get(Resource.CRDS, Stored.CRD).stream()
        .flatMap(crd -> Json.items(crd.spec().path("versions")))
        .anyMatch(
            version ->
                ClusterConfigurations.API_VERSION.endsWith("/" + Json.text(version.path("name")))
                    && version.path("subresources").has("status"));
  }
}
