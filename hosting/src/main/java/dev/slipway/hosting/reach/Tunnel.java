package dev.slipway.hosting.reach;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.state.FolderStore;
import dev.slipway.core.state.StateStore;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.hosting.settings.Part;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.kube.control.Poll;
import dev.slipway.kube.object.Condition;
import dev.slipway.local.Launch;
import dev.slipway.local.Leaf;
import dev.slipway.local.Loopback;
import dev.slipway.local.daemon.Daemons;
import dev.slipway.local.daemon.ProcessId;
import dev.slipway.localfleet.program.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A way to the hub through its host's API server. Its kubeconfig holds no key: it names Slipway as
 * its credential plugin, which makes sure that the forwarder runs before it answers.
 */
public record Tunnel(Seat seat, Host host, int port) {
  static final Duration CREDENTIAL = Duration.ofMinutes(15);

  private static final String API_VERSION = "client.authentication.k8s.io/v1";
  private static final String PROCESS = "tunnel";
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  String kubeconfig(String name, HubKeys keys) {
    List<String> command = new ArrayList<>(seat.program());
    command.addAll(
        List.of(
            "fleet",
            "credential",
            "--context=" + seat.context(),
            "--namespace=" + host.namespace(),
            "--port=" + port));
    Endpoint nobody =
        Endpoint.of(Forwarder.urlOf(port), keys.authorityPem(), Credentials.token(""));
    ObjectNode config = Yaml.parse(Kubeconfig.render(name, nobody)).asObject();
    ObjectNode exec =
        config
            .withObject("/users/0/user")
            .putObject("exec")
            .put("apiVersion", API_VERSION)
            .put("interactiveMode", "Never")
            .put("command", command.getFirst());
    exec.set("args", Json.tree(command.subList(1, command.size())));
    ArrayNode variables = exec.putArray("env");
    variables.addObject().put("name", "KUBECONFIG").put("value", seat.hostFiles());
    variables.addObject().put("name", "SLIPWAY_HOME").put("value", seat.home().toString());
    return Yaml.write(config);
  }

  /** Opens the tunnel unless it is open, and returns the plugin's answer. */
  public String credential() throws IOException, InterruptedException {
    HubKeys keys = host.keys();
    Identity administrator = keys.issue(Leaf.ADMIN, CREDENTIAL.multipliedBy(4));
    if (Forwarder.readyPod(host, Part.APISERVER).isEmpty()) {
      throw new Failure(Access.stopped(host));
    }
    try (var _ = Poll.until(PATIENCE, this::tryLock).orElseGet(this::lock)) {
      open(keys);
    }
    ObjectNode answer = Json.object().put("apiVersion", API_VERSION).put("kind", "ExecCredential");
    answer
        .putObject("status")
        .put("clientCertificateData", administrator.certificatePem())
        .put("clientKeyData", administrator.keyPem())
        .put("expirationTimestamp", Condition.timestamp(Instant.now().plus(CREDENTIAL)));
    return answer.toString();
  }

  /** Whether its port is free, or is its own. */
  boolean isPossible() throws IOException {
    return daemons().running().containsKey(PROCESS) || Loopback.isFree(port);
  }

  void close() throws IOException, InterruptedException {
    daemons().stop(PROCESS, Duration.ZERO);
  }

  Launch launch() throws IOException {
    return new Programs(store().path(folder()), seat.environment())
        .launch(
            PROCESS,
            TunnelProgram.class,
            List.of(String.valueOf(port), host.namespace(), seat.context(), seat.hostFiles()));
  }

  private void open(HubKeys keys) throws IOException, InterruptedException {
    Launch launch = launch();
    // It has the environment of the shell that started it, whose login to the host may have ended.
    if (daemons().current(launch).isPresent() && carries(keys)) {
      return;
    }
    close();
    if (!Loopback.isFree(port)) {
      throw new Failure(
          Finding.error(
              "tunnel-port-taken",
              Forwarder.urlOf(port),
              "Another program holds the port of the tunnel to the hub.",
              "Get a kubeconfig with another port: `slipway fleet kubeconfig --kubeconfig HOST`."));
    }
    ProcessId process = daemons().start(launch);
    if (!Poll.holds(PATIENCE, () -> !process.alive() || listens()) || !process.alive()) {
      throw new Failure(
          Finding.error(
                  "tunnel-failed",
                  Forwarder.urlOf(port),
                  "The tunnel to the hub did not open. Its log is " + launch.log() + ".",
                  "Mend what the log names, then try again.")
              .withEvidence(launch.lastLines()));
    }
  }

  private boolean carries(HubKeys keys) {
    try (KubeClient hub = new KubeClient(keys.administrator(Forwarder.urlOf(port), CREDENTIAL))) {
      hub.call(Call.get("/version").within(PATIENCE.dividedBy(3)));
      return true;
    } catch (ApiException e) {
      return !e.unreachable();
    }
  }

  private boolean listens() {
    try (Socket probe = new Socket(Proxy.NO_PROXY)) {
      probe.connect(new InetSocketAddress(InetAddress.ofLiteral(Loopback.ADDRESS), port));
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private Optional<StateStore.Lock> tryLock() {
    try {
      return Optional.of(lock());
    } catch (Failure _) {
      return Optional.empty();
    }
  }

  private StateStore.Lock lock() {
    return store().lock("tunnel-" + port, "slipway fleet credential");
  }

  private Daemons daemons() {
    return new Daemons(store().path(folder()));
  }

  private FolderStore store() {
    return new FolderStore(seat.home());
  }

  private String folder() {
    return "tunnels/" + port;
  }
}
