package dev.slipway.fleet.binding;

import dev.slipway.fleet.api.work.Health;
import dev.slipway.fleet.kinds.Interpreter;
import dev.slipway.fleet.kinds.Kinds;
import dev.slipway.fleet.kinds.Undecided;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.object.KubeObject;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What became of a workload on one member.
 *
 * @param message in words, unless it is applied or removed
 * @param copy the member's object, where it has one and the member can be asked
 * @param account from an agent, or by rules other than the built-in ones
 */
public record Delivery(
    State state, String message, @Nullable KubeObject copy, @Nullable Account account) {
  /**
   * What the kind's rules make of a copy.
   *
   * @param trouble why they have failed, or ""
   */
  public record Account(Health health, @Nullable ObjectNode status, String trouble) {
    public Account(Health health, @Nullable ObjectNode status) {
      this(health, status, "");
    }
  }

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

  /** A member that is busy, or does not answer, has said nothing against the workload. */
  public static Delivery after(ApiException failure, @Nullable KubeObject copy) {
    return new Delivery(
        failure.unreachable() || failure.status() == 429 ? State.WAITING : State.FAILED,
        failure.getMessage(),
        copy);
  }

  /** The kind's rules have failed, which says nothing for the copy or against it. */
  public static Delivery undecided(Undecided failure, @Nullable KubeObject copy) {
    return new Delivery(State.WAITING, "", copy, new Account(Health.UNKNOWN, null, failure.why()));
  }

  /**
   * With the copy's health and status as these rules see them.
   *
   * @param onFailure hears of rules that fail, which the result tells too
   * @throws Undecided if they have yet to answer
   */
  public Delivery readBy(Interpreter rules, Consumer<Undecided> onFailure) {
    if (copy == null || account != null || rules.equals(Kinds.of(copy.kind()))) {
      return this;
    }
    try {
      return new Delivery(
          state, message, copy, new Account(rules.health(copy), rules.reflect(copy).orElse(null)));
    } catch (Undecided e) {
      if (e.pending()) {
        throw e;
      }
      onFailure.accept(e);
      return new Delivery(state, message, copy, new Account(Health.UNKNOWN, null, e.why()));
    }
  }

  /** Why the kind's rules have failed on this member, or "". */
  public String trouble() {
    return account == null ? "" : account.trouble();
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
