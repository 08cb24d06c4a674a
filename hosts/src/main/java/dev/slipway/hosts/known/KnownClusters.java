package dev.slipway.hosts.known;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.json.Json;
import dev.slipway.core.state.Format;
import dev.slipway.core.state.StateStore;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.config.Kubeconfig;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The clusters in a state store. */
public record KnownClusters(StateStore store) {
  /** Version 2 has the history. */
  public static final Format<KnownCluster> FORMAT =
      new Format<>(
          "ssh-cluster",
          KnownCluster.class,
          List.of(first -> first.deepCopy().asObject().set("history", Json.object())));

  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");
  private static final Duration ADMIN_LIFETIME = Duration.ofDays(365);
  private static final int KNOCK_MILLIS = 1000;

  public Optional<KnownCluster> find(String name) {
    return NAME.matcher(name).matches() ? store.load(key(name), FORMAT) : Optional.empty();
  }

  /** Those that can be read. */
  public List<KnownCluster> all() {
    List<KnownCluster> all = new ArrayList<>();
    for (String key : store.list("clusters")) {
      try {
        if (key.endsWith("/cluster.json")) {
          store.load(key, FORMAT).ifPresent(all::add);
        }
      } catch (Failure _) {
        // One cluster's broken record is no reason to refuse work on another.
      }
    }
    return all;
  }

  public void save(KnownCluster cluster) {
    store.save(key(cluster.name()), FORMAT, cluster);
  }

  public void forget(String name) {
    store.delete("clusters/" + name);
  }

  public StateStore.Lock lock(String name, String purpose) {
    return store.lock("cluster-" + name, purpose);
  }

  /** An administrator's kubeconfig, good for a year, by the first route that answers right now. */
  public static String kubeconfig(KnownCluster cluster) {
    return Kubeconfig.render(cluster.name(), endpoint(cluster));
  }

  /** What {@link #kubeconfig} holds. */
  public static Endpoint endpoint(KnownCluster cluster) {
    List<KnownCluster.Route> routes = cluster.routes();
    KnownCluster.Route route =
        routes.size() == 1
            ? routes.getFirst()
            : routes.stream().filter(KnownClusters::answers).findFirst().orElse(routes.getFirst());
    return cluster.endpoint(
        route, cluster.credentials("kubernetes-admin", KnownCluster.ADMINS, ADMIN_LIFETIME));
  }

  private static boolean answers(KnownCluster.Route route) {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(route.host(), route.port()), KNOCK_MILLIS);
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private static String key(String name) {
    return "clusters/" + name + "/cluster.json";
  }
}
