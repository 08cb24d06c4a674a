package dev.slipway.testing;

import static org.awaitility.Awaitility.await;

import dev.slipway.local.Binaries;
import dev.slipway.local.Component;
import dev.slipway.local.ControlPlane;
import dev.slipway.local.Launch;
import dev.slipway.local.Ports;
import dev.slipway.local.Role;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Starts one control plane for tests, on other ports if a port is lost to another program. */
final class Startup {
  private static final int ATTEMPTS = 5;
  private static final Duration LIMIT = Duration.ofMinutes(4);

  private final String name;
  private final Role role;
  private final Supplier<Ports> ports;
  private final Map<Launch, Process> started = new LinkedHashMap<>();

  Startup(String name, Role role, Supplier<Ports> ports) {
    this.name = name;
    this.role = role;
    this.ports = ports;
  }

  ControlPlane run() {
    try {
      for (int attempt = 1; ; attempt++) {
        ControlPlane plane = new ControlPlane(name, role, Tether.temporaryFolder(), ports.get());
        Optional<Launch> died = start(plane);
        if (died.isEmpty()) {
          return plane;
        }
        started.values().forEach(Process::destroyForcibly);
        started.clear();
        if (attempt == ATTEMPTS || !died.get().lostItsPort()) {
          throw new IllegalStateException(
              died.get().name() + " ended:\n" + String.join("\n", died.get().lastLines()));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns once all is ready, or else with the process that ended. */
  private Optional<Launch> start(ControlPlane plane) throws IOException {
    Binaries binaries = new Binaries(Servers.binaries());
    plane.prepare();
    for (Component component : role.components()) {
      Launch launch = plane.launch(component, binaries);
      started.put(launch, Tether.start(component == Component.ETCD ? unsynced(launch) : launch));
      BooleanSupplier ready = plane.readiness(component);
      await()
          .alias(launch.name() + " is ready")
          .dontCatchUncaughtExceptions()
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(50))
          .atMost(LIMIT)
          .until(() -> ended().isPresent() || ready.getAsBoolean());
      if (ended().isPresent()) {
        break;
      }
    }
    return ended();
  }

  private Optional<Launch> ended() {
    return started.entrySet().stream()
        .filter(entry -> !entry.getValue().isAlive())
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** A test's data need not survive a power cut. */
  private static Launch unsynced(Launch etcd) {
    List<String> command = new ArrayList<>(etcd.command());
    command.add("--unsafe-no-fsync");
    return new Launch(etcd.name(), command, etcd.environment(), etcd.log());
  }
}
