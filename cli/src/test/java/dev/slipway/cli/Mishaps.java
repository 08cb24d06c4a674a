package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.Hub;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.process.Leadership;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import dev.slipway.local.daemon.Daemons;
import dev.slipway.localfleet.program.Programs;
import dev.slipway.testing.Exited;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** Breaks parts of a local fleet, whose hub gets two more replicas that stand for the lead. */
final class Mishaps {
  /** In the order in which they strike: nothing can be seen once etcd is gone. */
  enum Mishap {
    HUB_DISCOVERY_BREAKS,
    MEMBER_DISCOVERY_BREAKS,
    MEMBER_FREEZES,
    AGENT_FREEZES,
    AGENT_DIES,
    LEADER_FREEZES,
    LEADER_DIES,
    ETCD_DIES
  }

  /** A replica without a gateway, since the local hub has no Service to put several behind. */
  static final class Standby {
    private Standby() {}

    public static void main(String[] arguments) throws InterruptedException {
      KubeClient hub = new KubeClient(Kubeconfig.read(Path.of(arguments[0])).endpoint());
      new Leadership(hub, arguments[1], Leadership.TERM, client -> Hub.start(client)::close)
          .start();
      new CountDownLatch(1).await();
    }
  }

  private static final Resource LEASES =
      Resource.namespaced("coordination.k8s.io/v1", "Lease", "leases");
  private static final Resource API_SERVICES =
      Resource.clusterScoped("apiregistration.k8s.io/v1", "APIService", "apiservices");
  private static final Key WIDGET_API = Key.of("v1.example.com");
  private static final String AGENT = Programs.agentOf("pull1");

  private final Slipway slipway;
  private final KubeClient hub;
  private final Map<String, KubeClient> members;
  private final Set<String> frozen = new HashSet<>();
  private final Set<String> away = new HashSet<>();
  private final List<KubeClient> blinded = new ArrayList<>();

  Mishaps(Slipway slipway, KubeClient hub, Map<String, KubeClient> members) {
    this.slipway = slipway;
    this.hub = hub;
    this.members = members;
  }

  /** Returns once the fleet has felt it. */
  void strike(Mishap mishap, Random random) throws IOException {
    String member = "member" + random.nextInt(1, 3);
    switch (mishap) {
      case HUB_DISCOVERY_BREAKS -> blind(hub);
      case MEMBER_DISCOVERY_BREAKS -> blind(members.get(Wish.MEMBERS.get(random.nextInt(3))));
      case MEMBER_FREEZES -> {
        freeze(member + "-apiserver");
        awaitAbsence(member);
      }
      case AGENT_FREEZES -> {
        freeze(AGENT);
        awaitAbsence("pull1");
      }
      case AGENT_DIES -> {
        slipway.kill(AGENT);
        frozen.remove(AGENT);
      }
      case LEADER_FREEZES, LEADER_DIES -> depose(mishap == Mishap.LEADER_DIES);
      case ETCD_DIES -> slipway.kill("hub-etcd");
    }
  }

  /** Thaws and starts all that should run. */
  void mend() throws IOException {
    for (String process : frozen) {
      signal("-CONT", process);
    }
    slipway.run("up");
    Path folder = slipway.home().resolve("local-fleet");
    Daemons daemons = new Daemons(folder.resolve("processes"));
    Programs programs = new Programs(folder.resolve("hub"), Map.of());
    for (String name : List.of("standby1", "standby2")) {
      if (!daemons.running().containsKey(name)) {
        daemons.start(
            programs.launch(
                name, Standby.class, List.of(slipway.kubeconfig("hub").toString(), name)));
      }
    }
    // The API server registers the CRD's group anew.
    blinded.forEach(server -> eventually(() -> server.delete(API_SERVICES, WIDGET_API)));
    Stream.of(frozen, away, blinded).forEach(Collection::clear);
  }

  private void depose(boolean kill) throws IOException {
    String leader = leader();
    String process = leader.equals("local") ? Programs.HUB_CONTROLLERS : leader;
    if (kill) {
      slipway.kill(process);
    } else {
      freeze(process);
    }
    eventually(() -> assertThat(leader()).isNotEmpty().isNotEqualTo(leader));
  }

  private String leader() {
    return Json.text(hub.get(LEASES, Leadership.LEASE).orElseThrow().spec().path("holderIdentity"));
  }

  /** Hands the Widgets' group to a server that does not exist, as a broken add-on does. */
  private void blind(KubeClient server) {
    blinded.add(server);
    server.merge(
        API_SERVICES,
        WIDGET_API,
        Yaml.parse(
            """
        metadata: {labels: {kube-aggregator.kubernetes.io/automanaged: null}}
        spec: {service: {namespace: default, name: absent}, insecureSkipTLSVerify: true}
        """));
    eventually(
        () ->
            assertThatThrownBy(() -> server.list(Wish.WIDGETS, Query.ALL))
                .isInstanceOf(ApiException.class));
  }

  private void awaitAbsence(String member) {
    away.add(member);
    eventually(
        () ->
            assertThat(
                    Cluster.of(hub.get(FleetResources.MEMBERS, Key.of(member)).orElseThrow())
                        .ready())
                .isFalse());
    // With two of three away, the hub may rightly doubt itself.
    if (away.size() == 1) {
      eventually(
          () ->
              assertThat(
                      hub.list(FleetResources.BINDINGS, Query.in(Wish.NAMESPACE)).stream()
                          .map(Binding::of))
                  .filteredOn(
                      binding ->
                          binding.spec().failover() != null && !binding.object().terminating())
                  .flatExtracting(binding -> binding.spec().clusters())
                  .noneMatch(target -> target.name().equals(member)));
    }
  }

  private void freeze(String process) throws IOException {
    frozen.add(process);
    signal("-STOP", process);
  }

  private void signal(String signal, String process) throws IOException {
    Exited.run(new ProcessBuilder("kill", signal, slipway.processes().get(process).toString()), "")
        .successfully();
  }

  static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofMillis(500))
        .pollInSameThread()
        .ignoreException(ApiException.class)
        .untilAsserted(assertion);
  }
}
