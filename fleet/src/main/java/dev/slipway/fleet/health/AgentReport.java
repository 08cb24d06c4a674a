package dev.slipway.fleet.health;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.kube.object.Condition;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * What an agent says of its cluster. It is stored apart from the Cluster, so that the hub stays the
 * only writer of that, and no member's clock gets into its conditions.
 *
 * @param id the UID of the cluster's {@code kube-system}
 * @param problem null if the cluster is well
 * @param facts null unless it is
 */
record AgentReport(
    int version, String id, @Nullable Condition problem, @Nullable ClusterStatus facts)
    implements Verdict.Source {
  static final int VERSION = 1;

  /** In the agent's ConfigMap. */
  static final String FIELD = "report";

  /** On the agent's Lease: the digest of its report; absent while it has none. */
  static final String DIGEST = "slipway.dev/report";

  /** On the agent's Lease: when its certificate expires. */
  static final String EXPIRES = "slipway.dev/certificate-expires";

  private static final int LONGEST_MESSAGE = 1024;

  /** What the text, which may be anything, means for the Cluster. */
  static Verdict judge(String text, Cluster cluster) {
    try {
      AgentReport report = Json.read(Json.parse(text), AgentReport.class);
      return report.version == VERSION ? report.verdictOn(cluster) : unreadable();
    } catch (JacksonException _) {
      return unreadable();
    }
  }

  @Override
  public Optional<ClusterStatus> statusOf(Cluster cluster) {
    return Optional.ofNullable(facts);
  }

  private Verdict verdictOn(Cluster cluster) {
    if (problem != null) {
      String message =
          problem.message().substring(0, Math.min(problem.message().length(), LONGEST_MESSAGE));
      return new Verdict.Unwell(Condition.of(Readiness.TYPE, false, problem.reason(), message));
    }
    if (!cluster.spec().id().isEmpty() && !cluster.spec().id().equals(id)) {
      return new Verdict.Unwell(
          Readiness.unreadable(
              "Its agent runs in another cluster than the one that registered. Run `slipway fleet unregister --agent-only` there."));
    }
    return facts == null ? unreadable() : new Verdict.Well(id, "", this);
  }

  private static Verdict unreadable() {
    return new Verdict.Unwell(
        Readiness.unreadable(
            "The hub cannot read its agent's report. Run `slipway fleet register` with the image of the hub's version."));
  }
}
