package dev.slipway.testing;

import dev.slipway.local.Role;
import dev.slipway.local.supply.BinarySupply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Real control planes, one for each name in a test JVM. Asking for one returns at once and its
 * methods wait for it, so ask for all that a test needs before using any: they start in parallel.
 */
public final class Servers {
  private static final Logger LOG = LoggerFactory.getLogger(Servers.class);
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

  /**
   * The folder of etcd, the Kubernetes servers and kubectl, found as {@code slipway up} finds it.
   */
  public static Path binaries() {
    try {
      return new BinarySupply(System.getenv(), LOG::info).obtain().folder();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while fetching the binaries", e);
    }
  }

  /**
   * The Helm binary, from that folder or the PATH. Without one, the test is aborted and says so.
   */
  public static Path helm() {
    return Stream.concat(
            Stream.of(binaries()),
            Stream.of(System.getenv().getOrDefault("PATH", "").split(":", -1)).map(Path::of))
        .map(folder -> folder.resolve("helm").toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .orElseGet(() -> Assumptions.abort("there is no helm in SLIPWAY_BINARIES or on the PATH"));
  }

  private static Server server(String name, Role role) {
    Server server = STARTED.computeIfAbsent(name, _ -> new Server(name, role));
    if (server.role() != role) {
      throw new IllegalArgumentException(name + " was started as " + server.role());
    }
    return server;
  }
}
