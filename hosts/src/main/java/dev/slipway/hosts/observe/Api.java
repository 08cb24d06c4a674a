package dev.slipway.hosts.observe;

import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.plan.Wait;
import dev.slipway.hosts.known.KnownCluster;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.ssh.Shell;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A cluster's API servers, each reached through its own host's SSH connection. */
public final class Api implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Map<String, KubeClient> servers = new LinkedHashMap<>();
  private volatile @Nullable KubeClient chosen;

  Api(KnownCluster cluster, ClusterSpec spec, Map<String, Shell> shells) {
    // A master, since it has to work before the cluster has any role binding.
    Credentials credentials = cluster.credentials("slipway", "system:masters", Duration.ofDays(1));
    for (Host host : spec.hostsIn(Role.CONTROL_PLANE)) {
      if (!shells.containsKey(host.name())) {
        continue;
      }
      InetSocketAddress tunnel =
          requireNonNull(shells.get(host.name())).forward(host.address(), ApiEndpoint.SERVER_PORT);
      KnownCluster.Route route =
          new KnownCluster.Route(
              tunnel.getAddress().getHostAddress(), tunnel.getPort(), KnownCluster.SERVER_NAME);
      servers.put(host.name(), new KubeClient(cluster.endpoint(route, credentials)));
    }
  }

  /** Whether this host's API server is ready. The first that is found so serves {@link #client}. */
  public Wait.Sighting readiness(String host) {
    KubeClient server = requireNonNull(servers.get(host));
    try {
      server.bytes(Call.get("/readyz").within(PATIENCE));
    } catch (ApiException e) {
      if (server.equals(chosen)) {
        chosen = null;
      }
      return Wait.Sighting.notYet(
          e.unreachable() ? "it does not listen yet" : failingChecks(e.getMessage()));
    }
    if (chosen == null) {
      chosen = server;
    }
    return Wait.Sighting.READY;
  }

  /** Whether any API server is ready. */
  public Wait.Sighting readiness() {
    Wait.Sighting last = Wait.Sighting.notYet("there is none");
    for (String host : servers.keySet()) {
      last = readiness(host);
      if (last.ready()) {
        chosen = servers.get(host);
        break;
      }
    }
    return last;
  }

  /** An API server that was last seen ready, or else the first. */
  public KubeClient client() {
    return Objects.requireNonNullElse(chosen, servers.values().iterator().next());
  }

  /** This host's own API server. */
  public KubeClient clientOf(String host) {
    return requireNonNull(servers.get(host));
  }

  /** The host that {@link #client} leads to. */
  public String host() {
    KubeClient client = client();
    return servers.entrySet().stream()
        .filter(server -> server.getValue().equals(client))
        .findFirst()
        .orElseThrow()
        .getKey();
  }

  @Override
  public void close() {
    servers.values().forEach(KubeClient::close);
  }

  private static String failingChecks(String answer) {
    List<String> checks =
        Pattern.compile("\\[-](\\S+) failed")
            .matcher(answer)
            .results()
            .map(check -> check.group(1))
            .toList();
    return checks.contains("etcd") ? "it cannot use etcd yet" : "it is starting";
  }
}
