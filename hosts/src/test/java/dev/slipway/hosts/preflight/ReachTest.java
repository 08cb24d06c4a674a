package dev.slipway.hosts.preflight;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Secret;
import dev.slipway.hosts.Fixtures;
import dev.slipway.ssh.Shell;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ReachTest {
  private final Fixtures file = new Fixtures();

  private List<String> routes(String... fresh) {
    return Route.of(file.spec(), Set.of(fresh)).stream()
        .map(route -> route.from() + ">" + route.to() + ":" + route.knock().port())
        .toList();
  }

  /** Hosts on which every attempt ends in the same way. They connect to nothing. */
  private List<Finding> check(String answer) throws InterruptedException {
    Bash shell = (_, _) -> new Shell.Result(0, (answer + "\n").repeat(20), "");
    return Reach.check(
        file.blueprint(), Map.of("node1", shell, "node2", shell), Set.of("node1", "node2"));
  }

  @Test
  void onlyRoutesFromAndToFreshHostsAreTried() {
    assertThat(routes()).isEmpty();
    assertThat(routes("node3"))
        .containsExactly(
            "node1>node3:10250",
            "node2>node3:10250",
            "node3>node1:6443",
            "node3>node1:10250",
            "node3>node2:10250");
  }

  @Test
  void etcdIsReachedByItsPeersAndByControlPlanes() {
    file.hosts =
        List.of(
            Fixtures.host(1, Role.CONTROL_PLANE),
            Fixtures.host(2, Role.ETCD),
            Fixtures.host(3, Role.ETCD));

    assertThat(routes("node3"))
        .containsExactly("node1>node3:2379", "node2>node3:2380", "node3>node2:2380");
  }

  @Test
  void routesGrowInStepWithTheWorkers() {
    file.hosts =
        IntStream.rangeClosed(1, 100)
            .mapToObj(n -> Fixtures.host(n, n == 1 ? Role.CONTROL_PLANE : Role.WORKER))
            .toList();

    assertThat(routes(file.hosts.stream().map(Host::name).toArray(String[]::new))).hasSize(4 * 99);
  }

  @Test
  void aRefusalProvesTheWayButAProhibitedRouteDoesNot() throws InterruptedException {
    assertThat(check("Connection refused")).isEmpty();

    List<Finding> findings = check("No route to host");
    assertThat(findings)
        .extracting(Finding::message)
        .containsExactly(
            "node1 cannot reach node2 on 10250/tcp.",
            "node2 cannot reach node1 on 6443/tcp and 10250/tcp.");
    assertThat(findings.getFirst().evidence())
        .containsExactly("node1 to 10.77.0.12:10250: No route to host");
  }

  @Test
  void anExternalEtcdMustListenWhileABalancerNeedNot() throws InterruptedException {
    file.hosts = List.of(Fixtures.host(1, Role.CONTROL_PLANE));
    file.endpoint = Fixtures.endpoint(ApiEndpoint.Balancer.NONE, "10.77.0.5");
    Etcd.External external = new Etcd.External(List.of("https://db:2379"), "", "", Secret.NONE);
    file.etcd =
        new Etcd(Etcd.Type.EXTERNAL, null, 2379, 2380, "/var/lib/etcd", List.of(), external);

    assertThat(check("open")).isEmpty();
    assertThat(check("Connection refused"))
        .extracting(Finding::code)
        .containsExactly("etcd-unreachable");
    assertThat(check("silent"))
        .extracting(Finding::code)
        .containsExactly("balancer-unreachable", "etcd-unreachable");
  }

  @Test
  void aNameThatDoesNotResolveIsReportedOnce() throws InterruptedException {
    file.hosts = List.of(Fixtures.host(1, Role.CONTROL_PLANE));
    file.endpoint = new ApiEndpoint("api.example", "", 6443, true, ApiEndpoint.Balancer.NONE);

    assertThat(check("Name or service not known"))
        .extracting(Finding::code)
        .containsExactly("endpoint-unresolved");
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "the script is for Linux hosts")
  void theScriptTellsOpenFromRefusedFromSilent() throws Exception {
    InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
    List<Socket> queued = new ArrayList<>();
    try (ServerSocket open = new ServerSocket(0, 50, loopback);
        ServerSocket full = new ServerSocket(0, 1, loopback);
        Socket closed = new Socket()) {
      closed.bind(new InetSocketAddress(loopback, 0));
      // Linux drops what comes for a listener whose queue is full, as a firewall would.
      assertThatThrownBy(() -> fill(full, queued)).isInstanceOf(SocketTimeoutException.class);
      List<Knock> knocks =
          IntStream.of(full.getLocalPort(), open.getLocalPort(), closed.getLocalPort(), 0)
              .mapToObj(port -> new Knock("127.0.0.1", port))
              .toList();

      Map<Knock, Knock.Answer> answers = Knock.all(Bash.local(), knocks);

      assertThat(knocks.stream().map(knock -> requireNonNull(answers.get(knock)).text()))
          .containsExactly("silent", "open", "Connection refused", "open");
    } finally {
      for (Socket socket : queued) {
        socket.close();
      }
    }
  }

  private static void fill(ServerSocket listener, List<Socket> queued) throws IOException {
    for (int i = 0; i < 100; i++) {
      queued.add(new Socket());
      queued.getLast().connect(listener.getLocalSocketAddress(), 2000);
    }
  }
}
