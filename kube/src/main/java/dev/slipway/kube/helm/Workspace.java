package dev.slipway.kube.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.state.AtomicFiles;
import dev.slipway.core.state.Folders;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A private folder for one run of Helm. Helm sees none of the user's kubeconfigs, repositories,
 * plugins and settings, and leaves nothing behind.
 */
final class Workspace implements AutoCloseable {
  /** The last resort, above Helm's own five minutes for a hook: its calls have no time limit. */
  private static final Duration DEADLINE = Duration.ofMinutes(15);

  record Result(int status, String output, String errors) {}

  private final Path folder;

  Workspace() throws IOException {
    // Only its owner can enter a temporary folder.
    folder = Files.createTempDirectory("slipway-helm-");
  }

  Result run(List<String> command, String kubeconfig, String input)
      throws IOException, InterruptedException {
    Path config = folder.resolve("kubeconfig");
    Path output = folder.resolve("output");
    Path errors = folder.resolve("errors");
    AtomicFiles.write(config, out -> out.write(kubeconfig.getBytes(UTF_8)));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile());
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.startsWith("HELM_") || name.startsWith("KUBE"));
    environment.put("KUBECONFIG", config.toString());
    for (String name :
        List.of("HOME", "KUBECACHEDIR", "HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME")) {
      environment.put(name, folder.resolve(name).toString());
    }
    Process process = builder.start();
    try {
      // On a thread of its own, since a write to a full pipe cannot be interrupted.
      Thread.startVirtualThread(() -> feed(process, input));
      if (!process.waitFor(DEADLINE)) {
        return new Result(
            -1, "", "Error: it had not finished after " + DEADLINE.toMinutes() + " minutes");
      }
      return new Result(process.exitValue(), text(output), text(errors));
    } finally {
      process.destroyForcibly().onExit().join();
    }
  }

  private static void feed(Process process, String input) {
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    } catch (IOException _) {
      // Helm has ended without reading, and its own error says why.
    }
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }

  @Override
  public void close() {
    Folders.remove(folder);
  }
}
