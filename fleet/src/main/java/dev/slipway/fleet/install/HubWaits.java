package dev.slipway.fleet.install;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Poll;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** Waits for what the hub's API server does in memory, which no watch reports. */
public final class HubWaits {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private HubWaits() {}

  /**
   * Asks until nothing is in the way.
   *
   * @param goal completes "waiting for"
   * @throws Failure naming the last obstacle, if it stays or the thread is interrupted
   */
  public static void until(String goal, Supplier<Optional<String>> obstacle) {
    if (Poll.holds(PATIENCE, () -> ask(obstacle).isEmpty())) {
      return;
    }
    Optional<String> cause = ask(obstacle);
    if (cause.isPresent()) {
      throw new Failure(
          Finding.error(
              "hub-not-ready",
              "hub",
              "Gave up waiting for " + goal + ": " + cause.get() + ".",
              "Look at the log of the hub's API server, and run the command again."));
    }
  }

  /** Repeats a call until the hub has something to answer it with. */
  public static JsonNode fetch(String what, KubeClient hub, Call call) {
    List<JsonNode> answers = new ArrayList<>();
    until(
        what,
        () -> {
          answers.add(hub.call(call));
          return Optional.empty();
        });
    return answers.getFirst();
  }

  private static Optional<String> ask(Supplier<Optional<String>> obstacle) {
    try {
      return obstacle.get();
    } catch (ApiException e) {
      return Optional.of(e.getMessage());
    }
  }
}
