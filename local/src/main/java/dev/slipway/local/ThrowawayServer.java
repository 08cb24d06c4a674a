package dev.slipway.local;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.core.state.Folders;
import dev.slipway.core.text.Reasons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** An API server in a temporary folder. It ends when it is closed, or when this program does. */
public final class ThrowawayServer implements AutoCloseable {
  private static final int ATTEMPTS = 5;
  private static final Duration PATIENCE = Duration.ofMinutes(4);

  private final Path folder = Files.createTempDirectory("slipway-server-");
  private final List<Process> processes = new CopyOnWriteArrayList<>();
  private final Thread atExit = new Thread(this::stop);

  public ThrowawayServer() throws IOException {
    Runtime.getRuntime().addShutdownHook(atExit);
  }

  /** Returns the administrator's kubeconfig once the server is ready. */
  public Path start(Binaries binaries, Progress progress) throws InterruptedException {
    Step start =
        new Step(
            "server",
            "server",
            "Start a throw-away API server",
            List.of(),
            step -> start(binaries, step));
    Plan.of(List.of(start)).run(progress, Diagnoser.NONE).throwIfFailed();
    return ControlPlane.kubeconfigIn(folder.resolve("plane"));
  }

  private void start(Binaries binaries, StepContext step) throws InterruptedException {
    for (int attempt = 1; ; attempt++) {
      ControlPlane plane =
          new ControlPlane("throwaway", Role.BARE, folder.resolve("plane"), Ports.free());
      Launch ended = firstToEnd(plane, binaries, step).orElse(null);
      if (ended == null) {
        return;
      }
      if (attempt == ATTEMPTS || !ended.lostItsPort()) {
        throw new Failure(
            Finding.error(
                    "process-ended",
                    ended.name(),
                    "It ended as it started.",
                    "Mend what its log names, and run this again.")
                .withEvidence(ended.lastLines()));
      }
      stop();
    }
  }

  private Optional<Launch> firstToEnd(ControlPlane plane, Binaries binaries, StepContext step)
      throws InterruptedException {
    try {
      plane.prepare();
      for (Component component : plane.role().components()) {
        Launch launch = plane.launch(component, binaries);
        Process process = launch.through(List.of()).start();
        processes.add(process);
        BooleanSupplier ready = plane.readiness(component);
        step.await(
            new Wait(
                launch.name(),
                PATIENCE,
                () -> new Wait.Sighting(!process.isAlive() || ready.getAsBoolean(), "")));
        if (!process.isAlive()) {
          return Optional.of(launch);
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      throw new Failure(
          Finding.error(
              "process-not-started",
              plane.name(),
              "Cannot start an API server: " + Reasons.of(e) + ".",
              "Check the binaries, and the room in the temporary folder."),
          e);
    }
  }

  private void stop() {
    processes.reversed().forEach(process -> process.destroyForcibly().onExit().join());
    processes.clear();
    Folders.remove(folder);
  }

  @Override
  public void close() {
    stop();
    Runtime.getRuntime().removeShutdownHook(atExit);
  }
}
