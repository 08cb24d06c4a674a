package dev.slipway.hosts.observe;

import static java.util.Objects.requireNonNull;

import dev.slipway.hosts.known.KnownCluster;
import dev.slipway.hosts.kubekey.Inventory;
import dev.slipway.hosts.preflight.HostFacts;
import dev.slipway.hosts.preflight.Survey;
import dev.slipway.ssh.Connector;
import dev.slipway.ssh.Shell;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The open connections to one cluster's hosts. */
public final class Site implements AutoCloseable {
  private final Map<String, Shell> shells = new ConcurrentHashMap<>();
  private final Inventory inventory;
  private final Connector connector;
  private @Nullable Api api;

  public Site(Inventory inventory, Connector connector) {
    this.inventory = inventory;
    this.connector = connector;
  }

  public Inventory inventory() {
    return inventory;
  }

  /** Connects to the host and reads it. */
  public HostFacts survey(String host) throws InterruptedException {
    return Survey.read(connect(host), inventory.spec());
  }

  /** The host's shell, which is opened if it is not yet. One thread at a time for each host. */
  public Shell connect(String host) {
    if (!shells.containsKey(host)) {
      shells.put(host, connector.open(host, requireNonNull(inventory.logins().get(host))));
    }
    return shell(host);
  }

  public Map<String, Shell> shells() {
    return Collections.unmodifiableMap(shells);
  }

  public Shell shell(String host) {
    return requireNonNull(shells.get(host));
  }

  /** Call it once every control plane is surveyed. */
  public synchronized Api api(KnownCluster cluster) {
    if (api == null) {
      api = new Api(cluster, inventory.spec(), shells);
    }
    return api;
  }

  @Override
  public synchronized void close() {
    if (api != null) {
      api.close();
    }
    shells.values().forEach(Shell::close);
  }
}
