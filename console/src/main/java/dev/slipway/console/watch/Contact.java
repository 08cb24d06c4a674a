package dev.slipway.console.watch;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Whether what the page shows is current.
 *
 * @param why for one that is stale, the cause
 * @param asOf for one that is stale, when it was last known to be current; null if never
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record Contact(State state, String why, String fix, @Nullable Instant asOf) {
  /** How far the tables can be trusted. */
  public enum State {
    /** The lists have yet to arrive. */
    LOADING,
    LIVE,
    STALE;

    @JsonValue
    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static final Contact LOADING = new Contact(State.LOADING, "", "", null);
  public static final Contact LIVE = new Contact(State.LIVE, "", "", null);

  private static final Duration PATIENCE = Duration.ofSeconds(8);

  static Contact stale(String why, String fix) {
    return new Contact(State.STALE, why, fix, null);
  }

  static Contact after(ApiException failure) {
    return switch (failure.status()) {
      case 0 ->
          stale(
              "The hub does not answer: " + failure.getMessage(),
              "The page catches up once it does. `slipway doctor` tells what is in the way.");
      case 401 ->
          stale(
              "The hub no longer accepts your credentials.",
              "Renew them, and start `slipway console` again.");
      default ->
          stale(
              "The hub answers with an error: " + Prose.quote(failure.getMessage()),
              "`slipway doctor` names the cause.");
    };
  }

  /**
   * A quiet watch proves nothing, so the server is asked. Stale if it answers but the controllers
   * do not, since they write every status.
   *
   * @throws ApiException if the server itself fails
   */
  static Contact probe(KubeClient hub) {
    try {
      hub.bytes(Call.get("/readyz").within(PATIENCE));
    } catch (ApiException e) {
      if (e.status() != 403) {
        throw e;
      }
    }
    try {
      hub.bytes(Call.get(Paths.groupVersion(FleetResources.CLUSTERS.kind())).within(PATIENCE));
      return LIVE;
    } catch (ApiException e) {
      return e.status() == 403
          ? LIVE
          : stale(
              "The hub's controllers do not answer, so no status is being updated.",
              "Start them with `slipway up`, or see with `slipway doctor` what ails them.");
    }
  }

  Contact lastCurrentAt(@Nullable Instant time) {
    return state == State.STALE ? new Contact(state, why, fix, time) : this;
  }
}
