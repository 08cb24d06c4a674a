package dev.slipway.fleet.health;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Sha256;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.member.Agents;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.control.Lease;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The hub's ear on one agent: its Lease, and the report that the Lease points to. */
final class Heartbeat {
  static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

  /** A new agent first lists all that its cluster holds, which may take this many patiences. */
  private static final int STARTING = 8;

  private final KubeClient hub;
  private final Pace pace;
  private final Silence silence = new Silence();
  private final Streak unreported;
  private String report = "";

  Heartbeat(KubeClient hub, Pace pace) {
    this.hub = hub;
    this.pace = pace;
    unreported = new Streak(pace.patience().multipliedBy(STARTING));
  }

  /** Empty if there is no news, as when the hub or the agent has only just started. */
  Optional<Verdict> look(Cluster cluster) {
    try {
      Optional<KubeObject> lease = read(Lease.LEASES, cluster);
      Silence.State state =
          silence.look(lease.map(KubeObject::resourceVersion).orElse(""), System.nanoTime());
      if (state != Silence.State.BROKEN) {
        unreported.passed();
      }
      return switch (state) {
        case UNSURE -> Optional.empty();
        case BROKEN -> orMute(lease.flatMap(it -> reportOf(it, cluster)));
        case TOO_LONG ->
            Optional.of(
                new Verdict.Unwell(
                    lease.isEmpty() && cluster.status().kubernetesVersion().isEmpty()
                        ? Readiness.unseen(cluster)
                        : silent(lease, cluster)));
      };
    } catch (ApiException _) {
      silence.interrupt();
      unreported.passed();
      return Optional.empty();
    }
  }

  /** Beats alone must not keep a cluster Ready on an old report. */
  private Optional<Verdict> orMute(Optional<Verdict> reported) {
    if (reported.isPresent()) {
      unreported.passed();
      return reported;
    }
    long now = System.nanoTime();
    return unreported.failed(now, now)
        ? Optional.of(
            new Verdict.Unwell(
                Readiness.unreadable(
                    "Its agent calls the hub, but cannot list its Works or has not finished surveying its cluster. Its log says why.")))
        : Optional.empty();
  }

  private Optional<Verdict> reportOf(KubeObject lease, Cluster cluster) {
    String digest = lease.annotation(AgentReport.DIGEST);
    if (digest.isEmpty()) {
      return Optional.empty();
    }
    if (!digest.equals(Sha256.of(report))) {
      report =
          read(Resource.CONFIG_MAPS, cluster)
              .map(map -> Json.text(map.json().path("data").path(AgentReport.FIELD)))
              .orElse("");
    }
    return report.isEmpty() ? Optional.empty() : Optional.of(AgentReport.judge(report, cluster));
  }

  private static Condition silent(Optional<KubeObject> lease, Cluster cluster) {
    // The hub's own clock has set this time, and judges it in every handshake.
    return Condition.of(
        Readiness.TYPE,
        false,
        Members.AGENT_SILENT,
        lease
            .map(it -> it.annotation(AgentReport.EXPIRES))
            .filter(
                time ->
                    time.matches("[-\\d]{10}T[:\\d]{8}Z")
                        && time.compareTo(Condition.timestamp(Instant.now())) < 0)
            .map(
                time ->
                    "Its agent is silent, and its certificate expired at %s. %s"
                        .formatted(time, Agents.renewal(cluster.name())))
            .orElse(
                "Its agent has gone silent. It is down, or cannot reach the hub: `slipway doctor` with the member's kubeconfig says which."));
  }

  private Optional<KubeObject> read(Resource resource, Cluster cluster) {
    try {
      return Optional.of(
          new KubeObject(
              hub.call(
                      Call.get(Paths.object(resource, Agents.mailbox(cluster.name())))
                          .within(pace.timeout()))
                  .asObject()));
    } catch (ApiException e) {
      if (e.notFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
