package dev.slipway.fleet.binding;

import dev.slipway.fleet.api.work.Health;
import dev.slipway.fleet.kinds.Kinds;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.object.KubeObject;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What became of a workload on one member.
 *
 * @param message in words, unless it is applied or removed
 * @param copy the member's object, where it has one and the member can be asked
 * @param account what an agent says of the object, where the hub cannot see it
 */
public record Delivery(
    State state, String message, @Nullable KubeObject copy, @Nullable Account account) {
  /** A copy at second hand. */
  public record Account(Health health, @Nullable ObjectNode status) {}

  public Delivery(State state, String message, @Nullable KubeObject copy) {
    this(state, message, copy, null);
  }

  /** What a member answers once it has looked at a copy that waits to go. */
  public static final String KEPT = "This copy goes once its replacements run.";

  public static final Delivery REMOVED = new Delivery(State.REMOVED, "", null);

  public enum State {
    /** The member has the current manifest. */
    APPLIED,
    /** The member has no copy of ours any more. */
    REMOVED,
    /** It has not happened, for a reason that is no fault of the workload's. */
    WAITING,
    FAILED
  }

  public static Delivery applied(KubeObject copy) {
    return new Delivery(State.APPLIED, "", copy);
  }

  public static Delivery waiting(String why, @Nullable KubeObject copy) {
    return new Delivery(State.WAITING, why, copy);
  }

  public static Delivery failed(String why, @Nullable KubeObject copy) {
    return new Delivery(State.FAILED, why, copy);
  }

  /** A member that does not answer has said nothing against the workload. */
  public static Delivery after(ApiException failure, @Nullable KubeObject copy) {
    return new Delivery(
        failure.unreachable() ? State.WAITING : State.FAILED, failure.getMessage(), copy);
  }

  public boolean isApplied() {
    return state == State.APPLIED;
  }

  public Health health() {
    if (account != null) {
      return account.health();
    }
    return copy == null ? Health.UNKNOWN : Kinds.of(copy.kind()).health(copy);
  }

  /** The copy's status, as far as it is passed on to the hub. */
  public @Nullable ObjectNode status() {
    if (account != null) {
      return account.status();
    }
    return copy == null ? null : Kinds.of(copy.kind()).reflect(copy).orElse(null);
  }
}
