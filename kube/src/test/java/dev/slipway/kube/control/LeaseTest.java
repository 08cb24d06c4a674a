package dev.slipway.kube.control;

import static dev.slipway.kube.Fixtures.CLIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.slipway.core.json.Json;
import dev.slipway.kube.Fixtures;
import dev.slipway.kube.object.Key;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class LeaseTest {
  private static final Duration SHORT = Duration.ofSeconds(1);

  /** Outlasts any test, so that only a handing back can explain a change of holder. */
  private static final Duration LONG = Duration.ofHours(1);

  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static Key key(String name) {
    return new Key(Fixtures.namespace("lease-" + name), "lock");
  }

  private static String holderOf(Key key) {
    return CLIENT
        .get(Lease.LEASES, key)
        .map(it -> Json.text(it.spec().path("holderIdentity")))
        .orElse("");
  }

  private static Lease held(Key key, String holder, Duration term) throws InterruptedException {
    Lease lease = new Lease(CLIENT, key, holder, term);
    lease.acquire(_ -> {}, () -> {});
    return lease;
  }

  private static void leaveBehind(Key key, String holder, Duration term) {
    ObjectNode lease = Lease.LEASES.blank(key);
    lease
        .putObject("spec")
        .put("holderIdentity", holder)
        .put("leaseDurationSeconds", term.toSeconds());
    CLIENT.apply(Lease.LEASES, lease);
  }

  @Test
  void theNextWaitsUntilItIsHandedBack() throws Exception {
    Key key = key("next");
    CompletableFuture<String> waitsFor = new CompletableFuture<>();
    try (Lease second = new Lease(CLIENT, key, "second", SHORT);
        ExecutorService thread = Executors.newVirtualThreadPerTaskExecutor()) {
      Future<String> taken;
      try (var _ = held(key, "first", LONG)) {
        taken =
            thread.submit(
                () -> {
                  second.acquire(waitsFor::complete, () -> {});
                  return holderOf(key);
                });
        assertThat(waitsFor).succeedsWithin(PATIENCE).isEqualTo("first");
        assertThat(taken).isNotDone();
      }
      assertThat(taken).succeedsWithin(PATIENCE).isEqualTo("second");
    }
    assertThat(holderOf(key)).isEmpty();
  }

  @Test
  void thatOfADeadHolderRunsOut() throws InterruptedException {
    Key key = key("dead");
    leaveBehind(key, "dead", SHORT);
    try (var _ = held(key, "alive", SHORT)) {
      assertThat(holderOf(key)).isEqualTo("alive");
    }
  }

  @Test
  void aHolderThatRestartsNeedNotWait() throws InterruptedException {
    Key key = key("again");
    leaveBehind(key, "same", LONG);
    try (Lease lease = new Lease(CLIENT, key, "same", LONG)) {
      lease.acquire(other -> fail("waits for " + other), () -> {});
      assertThat(CLIENT.get(Lease.LEASES, key).orElseThrow().spec().has("renewTime")).isTrue();
    }
  }

  @Test
  void aHolderHearsOfItsLossAndLeavesTheNewOneAlone() throws InterruptedException {
    Key key = key("lost");
    CompletableFuture<Boolean> lost = new CompletableFuture<>();
    try (Lease lease = new Lease(CLIENT, key, "old", SHORT)) {
      lease.acquire(_ -> {}, () -> lost.complete(true));
      leaveBehind(key, "new", LONG);
      assertThat(lost).succeedsWithin(PATIENCE);
    }
    assertThat(holderOf(key)).isEqualTo("new");
  }
}
