package dev.slipway.fleet.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.json.Json;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Lease;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import dev.slipway.testing.TcpRelay;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class LeadershipTest {
  private static final Server SERVER = Servers.bare("bare");
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** No test waits one out. */
  private static final Duration ENDLESS = Duration.ofHours(1);

  private final KubeClient hub = clientAt(SERVER.url());
  private final Map<String, KubeClient> onDuty = new ConcurrentHashMap<>();

  @BeforeEach
  void startWithoutALeader() {
    hub.apply(Resource.NAMESPACES, Resource.NAMESPACES.blank(Key.of(Leadership.LEASE.namespace())));
    hub.delete(Lease.LEASES, Leadership.LEASE);
  }

  @AfterEach
  void close() {
    hub.close();
  }

  @Test
  void aRestartedReplicaLeadsOnAtOnceAndAnotherDoesNot() throws InterruptedException {
    ObjectNode left = Lease.LEASES.blank(Leadership.LEASE);
    left.putObject("spec")
        .put("holderIdentity", "a")
        .put("leaseDurationSeconds", ENDLESS.toSeconds());
    hub.create(Lease.LEASES, left);

    try (Leadership _ = started("b", hub, ENDLESS);
        Leadership _ = started("a", hub, ENDLESS)) {
      assertThat(onDuty).containsOnlyKeys("a");
    }

    assertThat(onDuty).isEmpty();
    assertThat(hub.get(Lease.LEASES, Leadership.LEASE)).isEmpty();
  }

  @Test
  void aLeaderThatIsCutOffStopsWritesNoMoreAndStandsAgain() throws InterruptedException {
    try (TcpRelay relay = new TcpRelay(SERVER);
        KubeClient relayed = clientAt(relay.url());
        Leadership _ = started("a", relayed, Duration.ofSeconds(4))) {
      KubeClient first = await().atMost(PATIENCE).until(() -> onDuty.get("a"), Objects::nonNull);

      relay.cut();
      await().atMost(PATIENCE).until(onDuty::isEmpty);
      assertThatThrownBy(() -> first.get(Lease.LEASES, Leadership.LEASE))
          .hasMessageContaining("lost the lease");

      relay.restore();
      await().atMost(PATIENCE).until(() -> onDuty.containsKey("a"));
    }
  }

  @Test
  void aLeaderWhoseClockStoodStillLearnsOfItsSuccessorByAsking() throws InterruptedException {
    AtomicReference<Runnable> confirm = new AtomicReference<>();
    try (Leadership leadership =
        new Leadership(
            hub,
            "a",
            ENDLESS,
            (fenced, confirmLead) -> {
              confirm.set(confirmLead);
              onDuty.put("a", fenced);
              return () -> onDuty.remove("a");
            })) {
      leadership.start();
      confirm.get().run();

      hub.merge(
          Lease.LEASES, Leadership.LEASE, Json.parse("{\"spec\": {\"holderIdentity\": \"b\"}}"));

      assertThatThrownBy(confirm.get()::run).hasMessageContaining("lost the lease");
      await().atMost(PATIENCE).until(onDuty::isEmpty);
    }
  }

  private Leadership started(String replica, KubeClient client, Duration term)
      throws InterruptedException {
    Leadership leadership =
        new Leadership(
            client,
            replica,
            term,
            fenced -> {
              onDuty.put(replica, fenced);
              return () -> onDuty.remove(replica);
            });
    leadership.start();
    return leadership;
  }

  private static KubeClient clientAt(String url) {
    return new KubeClient(
        Endpoint.of(url, SERVER.authorityPem(), Credentials.certificate(SERVER.admin())));
  }
}
