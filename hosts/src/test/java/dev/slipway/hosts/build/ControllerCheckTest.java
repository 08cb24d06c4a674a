package dev.slipway.hosts.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Report;
import dev.slipway.core.plan.Step;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real programs against a real API server. The test restarts them, as a kubelet would. */
@Tag("long")
class ControllerCheckTest implements ControllerCheck.Sight {
  private static final Server SERVER = Servers.bare("controllers");
  private static final String MANAGER = "kube-controller-manager";

  /** It is read only when the leader starts its controllers. */
  private static final String FATAL_FLAG = "--pv-recycler-pod-template-filepath-nfs=/absent";

  @TempDir Path folder;
  private final Map<String, Process> running = new ConcurrentHashMap<>();
  private volatile List<String> managerFlags = List.of();

  @AfterEach
  void stop() {
    running.values().forEach(process -> process.destroyForcibly().onExit().join());
  }

  @Test
  void aManagerThatEndsOnceItLeadsIsRefusedAndASoundOnePasses() throws InterruptedException {
    try (KubeClient api =
        new KubeClient(
            Endpoint.of(
                SERVER.url(), SERVER.authorityPem(), Credentials.certificate(SERVER.admin())))) {
      managerFlags = List.of(FATAL_FLAG);
      assertThat(check(api).findings())
          .singleElement()
          .satisfies(
              finding -> {
                assertThat(finding.code()).isEqualTo("controller-crashing");
                assertThat(finding.evidence()).anyMatch(line -> line.contains("/absent"));
              });
      managerFlags = List.of();
      assertThat(check(api).findings()).isEmpty();
      assertThat(SERVER.kubectl("get", "replicasets", "-A", "-o", "name")).isEmpty();
    }
  }

  private Report check(KubeClient api) throws InterruptedException {
    return Plan.of(
            List.of(
                Step.of("check", "node1", "Check", new ControllerCheck("node1", api, this)::await)))
        .run(Progress.SILENT, Diagnoser.NONE);
  }

  @Override
  public List<Listening> listening() {
    List<Listening> found = new ArrayList<>();
    for (String program : List.of(MANAGER, "kube-scheduler")) {
      Process process = running.computeIfAbsent(program, this::start);
      if (process.isAlive()) {
        found.addAll(Listening.parse("%s %d 0".formatted(program, process.pid())));
      } else {
        running.remove(program);
      }
    }
    return found;
  }

  @Override
  public List<String> lastWords(String program) {
    try {
      return Files.readAllLines(folder.resolve(program)).reversed().stream().limit(5).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Process start(String program) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Servers.binaries().resolve(program).toString(),
                "--kubeconfig=" + SERVER.kubeconfig(),
                "--secure-port=0",
                "--leader-elect-lease-duration=11s"));
    if (program.equals(MANAGER)) {
      command.add("--flex-volume-plugin-dir=" + folder.resolve("flex"));
      command.addAll(managerFlags);
    }
    try {
      return new ProcessBuilder(command)
          .redirectErrorStream(true)
          .redirectOutput(folder.resolve(program).toFile())
          .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
