package dev.slipway.fleet.journey;

import static dev.slipway.fleet.journey.Fleet.DEPLOYMENTS;
import static dev.slipway.fleet.journey.Fleet.eventually;
import static dev.slipway.fleet.journey.Samples.deployment;
import static dev.slipway.fleet.journey.Samples.on;
import static dev.slipway.fleet.journey.Samples.policy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.Hub;
import dev.slipway.fleet.telemetry.Telemetry;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.KubeObject;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A leader that stops between deciding on a write and sending it, and wakes with no sense of time.
 */
class FormerLeaderTest {
  @RegisterExtension static final Fleet FLEET = new Fleet();

  private final AtomicBoolean pausing = new AtomicBoolean();
  private final AtomicBoolean paused = new AtomicBoolean();
  private final AtomicBoolean refused = new AtomicBoolean();
  private final CompletableFuture<Void> waking = new CompletableFuture<>();

  @Test
  void itsLateWriteDoesNotUndoItsSuccessors() throws InterruptedException {
    FLEET.stopControllers();
    try (KubeClient client = pausable();
        Hub _ = Hub.start(client, Telemetry.silent(), this::confirmLead)) {
      FLEET.apply(deployment("web", 1) + policy("p", on("member1")));
      FLEET.awaitCondition("web-deployment", "FullyApplied", "FullyAppliedSuccess");
      pausing.set(true);
      FLEET.apply(deployment("web", 2));
      eventually(() -> assertThat(paused).isTrue());

      FLEET.startControllers();
      FLEET.apply(deployment("web", 3));
      FLEET.awaitReplicas("web", "3,-,-");
      long generation = FLEET.get("member1", DEPLOYMENTS, "web").generation();
      waking.complete(null);

      eventually(() -> assertThat(refused).isTrue());
      KubeObject copy = FLEET.get("member1", DEPLOYMENTS, "web");
      assertThat(Json.number(copy.spec().path("replicas"))).isEqualTo(3);
      assertThat(copy.generation()).isEqualTo(generation);
    } finally {
      waking.complete(null);
    }
  }

  @Test
  void itDoesNotBringBackWhatAnotherHasDeleted() throws InterruptedException {
    FLEET.stopControllers();
    try (Hub _ = Hub.start(FLEET.hub(), Telemetry.silent(), this::confirmLead)) {
      FLEET.apply(deployment("web", 1) + policy("p", on("member1")));
      FLEET.awaitCondition("web-deployment", "FullyApplied", "FullyAppliedSuccess");
      pausing.set(true);

      FLEET.member("member1").delete(DEPLOYMENTS, FLEET.key(DEPLOYMENTS, "web"));

      eventually(() -> assertThat(refused).isTrue());
      assertThat(FLEET.holders(DEPLOYMENTS, "web")).isEmpty();
    }
  }

  private void confirmLead() {
    if (pausing.get()) {
      refused.set(true);
      throw new IllegalStateException("another leads");
    }
  }

  /** The hub's credentials are asked for last thing before any call on a member. */
  private KubeClient pausable() {
    Credentials own = FLEET.hub().endpoint().credentials();
    return new KubeClient(
        FLEET
            .hub()
            .endpoint()
            .as(
                () -> {
                  if (pausing.get()
                      && Thread.currentThread().getName().equals("dispatch to member1")) {
                    paused.set(true);
                    waking.join();
                  }
                  return own.current();
                }));
  }
}
