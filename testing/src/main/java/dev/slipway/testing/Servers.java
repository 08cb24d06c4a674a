package dev.slipway.testing;

import dev.slipway.local.Binaries;
import dev.slipway.local.Role;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Real control planes, one for each name in a test JVM. Asking for one returns at once and its
 * methods wait for it, so ask for all that a test needs before using any: they start in parallel.
 */
public final class Servers {
  private static final Map<String, Server> STARTED = new ConcurrentHashMap<>();

  private Servers() {}

  /** etcd and an API server. */
  public static Server bare(String name) {
    return server(name, Role.BARE);
  }

  /** With the hub's settings and its few controllers. */
  public static Server hub(String name) {
    return server(name, Role.HUB);
  }

  /** With a controller manager and a scheduler, but no nodes. */
  public static Server member(String name) {
    return server(name, Role.MEMBER);
  }

  /** The folder of etcd, the Kubernetes servers and kubectl. */
  public static Path binaries() {
    return Binaries.named(System.getenv())
        .orElseThrow(() -> new IllegalStateException("set " + Binaries.VARIABLE))
        .folder();
  }

  private static Server server(String name, Role role) {
    Server server = STARTED.computeIfAbsent(name, _ -> new Server(name, role));
    if (server.role() != role) {
      throw new IllegalArgumentException(name + " was started as " + server.role());
    }
    return server;
  }
}
