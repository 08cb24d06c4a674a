package dev.slipway.console.rows;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.fleet.api.work.BindingStatus;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.Resource;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A workload on one cluster. There may be half a million, so it travels as an array.
 *
 * @param ready how many pods are; null if its kind or its member does not say
 * @param wanted null for a kind without replicas
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record Cell(State state, @Nullable Integer ready, @Nullable Integer wanted) {
  /** How a copy fares. */
  public enum State {
    HEALTHY,
    /** The member has it, and nothing tells of its health. */
    APPLIED,
    /** The member has not been heard on it. */
    PENDING,
    SUSPENDED,
    LEAVING,
    /** Its cluster is away, which a user who may not list the clusters learns only so. */
    UNKNOWN,
    /** Not healthy, with some pods ready. */
    DEGRADED,
    FAILING,
    UNAPPLIED;

    boolean isTrouble() {
      return this == DEGRADED || this == FAILING || this == UNAPPLIED;
    }

    @JsonValue
    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final String AWAY = "The cluster is not Ready.";

  static final Cell LEAVING = new Cell(State.LEAVING, null, null);

  /** On a cluster that should have it, with its share of the replicas. */
  static Cell of(
      Binding binding, String cluster, int share, BindingStatus.@Nullable MemberStatus report) {
    JsonNode status = report == null ? null : report.status();
    Cell counts = counts(binding.templateKind(), share, status);
    BindingSpec.Suspension suspension = binding.spec().suspension();
    State state =
        suspension != null && suspension.holds(cluster) && (report == null || !report.applied())
            ? State.SUSPENDED
            : stateOf(report, counts.ready());
    return new Cell(state, counts.ready(), counts.wanted());
  }

  private static State stateOf(
      BindingStatus.@Nullable MemberStatus report, @Nullable Integer ready) {
    if (report == null) {
      return State.PENDING;
    }
    if (report.appliedMessage().startsWith(AWAY)) {
      return State.UNKNOWN;
    }
    if (!report.applied()) {
      return report.appliedMessage().isEmpty() ? State.PENDING : State.UNAPPLIED;
    }
    return switch (Objects.requireNonNullElse(report.health(), Health.UNKNOWN)) {
      case HEALTHY -> State.HEALTHY;
      case UNKNOWN -> State.APPLIED;
      case UNHEALTHY -> ready != null && ready > 0 ? State.DEGRADED : State.FAILING;
    };
  }

  private static Cell counts(Kind kind, int share, @Nullable JsonNode status) {
    if (status == null) {
      return new Cell(State.PENDING, null, share > 0 ? share : null);
    }
    if (kind.equals(Resource.DAEMON_SETS.kind())) {
      return new Cell(
          State.PENDING, count(status, "numberReady"), count(status, "desiredNumberScheduled"));
    }
    // Kubernetes leaves a count of zero out; of a custom kind, its absence says nothing.
    boolean counted = kind.group().equals("apps") || status.has("readyReplicas");
    return counted
        ? new Cell(State.PENDING, count(status, "readyReplicas"), share)
        : new Cell(State.PENDING, null, share > 0 ? share : null);
  }

  private static int count(JsonNode status, String field) {
    return Math.clamp(Json.number(status.path(field)), 0, Integer.MAX_VALUE);
  }
}
