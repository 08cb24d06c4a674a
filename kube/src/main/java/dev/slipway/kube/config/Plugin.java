package dev.slipway.kube.config;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.json.Json;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Pem;
import dev.slipway.kube.client.Credentials;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An exec credential plugin, such as {@code aws eks get-token}. It gets no standard input. Its
 * standard error is ours, since that is where it asks the user to log in.
 */
final class Plugin {
  private static final String GROUP = "client.authentication.k8s.io";
  private static final List<String> VERSIONS = List.of(GROUP + "/v1", GROUP + "/v1beta1");

  /** Long enough for a login in a browser. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private static final int LARGEST_OUTPUT = 1 << 20;

  private final Section exec;
  private final Map<String, String> environment;

  Plugin(Section exec, Section cluster, Map<String, String> inherited) {
    if (!exec.has("command")) {
      throw exec.invalid("command", "The credential plugin has no `command`.", "Add one.");
    }
    if (!VERSIONS.contains(exec.text("apiVersion"))) {
      throw exec.failure(
          "kubeconfig-unsupported-auth",
          "apiVersion",
          "The credential plugin's `apiVersion` is not " + String.join(" or ", VERSIONS) + ".",
          "Update the tool that wrote this kubeconfig, and have it write the file again.");
    }
    if (exec.text("interactiveMode").equals("Always")) {
      throw exec.failure(
          "kubeconfig-unsupported-auth",
          "interactiveMode",
          "The credential plugin needs standard input, which it does not get here.",
          "Log in with kubectl first, and set `interactiveMode` to IfAvailable.");
    }
    this.exec = exec;
    environment = new HashMap<>(inherited);
    exec.items("env").forEach(entry -> environment.put(entry.text("name"), entry.text("value")));
    environment.put("KUBERNETES_EXEC_INFO", request(exec, cluster).toString());
  }

  PluginCredentials.Grant run() {
    Process process = start();
    try {
      FutureTask<byte[]> output = new FutureTask<>(() -> outputOf(process));
      Thread.startVirtualThread(output);
      byte[] printed = output.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      if (process.exitValue() != 0) {
        throw failed("ended with status " + process.exitValue());
      }
      return grantIn(printed);
    } catch (ExecutionException _) {
      throw failed("gave output that cannot be read");
    } catch (TimeoutException _) {
      throw failed("did not finish in " + PATIENCE.toMinutes() + " minutes");
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw failed("was interrupted");
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  private static byte[] outputOf(Process process) throws IOException, InterruptedException {
    process.getOutputStream().close();
    try (InputStream in = process.getInputStream()) {
      return in.readNBytes(LARGEST_OUTPUT);
    } finally {
      process.waitFor();
    }
  }

  private Process start() {
    List<String> command = new ArrayList<>(List.of(program().toString()));
    for (int i = 0; i < exec.items("args").size(); i++) {
      command.add(exec.text("args/" + i));
    }
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    try {
      builder.environment().clear();
      builder.environment().putAll(environment);
      return builder.start();
    } catch (IOException | IllegalArgumentException _) {
      throw failed("cannot be started");
    }
  }

  /** A command with a slash is relative to the kubeconfig; any other is looked up on the PATH. */
  private Path program() {
    String name = exec.text("command");
    Stream<File> candidates =
        name.contains("/")
            ? Stream.of(exec.path("command").toFile())
            : Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> new File(folder, name))
                .filter(File::isAbsolute);
    String hint = exec.text("installHint").strip();
    return candidates
        .filter(file -> file.isFile() && file.canExecute())
        .findFirst()
        .orElseThrow(
            () ->
                exec.failure(
                    "credential-plugin-missing",
                    "command",
                    "The credential plugin `" + name + "` is not installed, or is not executable.",
                    hint.isEmpty() ? "Install it, and put it on the PATH." : hint))
        .toPath();
  }

  private PluginCredentials.Grant grantIn(byte[] printed) {
    try {
      JsonNode answer = Json.parse(printed);
      if (!Json.text(answer.path("apiVersion")).equals(exec.text("apiVersion"))) {
        throw failed("printed no ExecCredential of version " + exec.text("apiVersion"));
      }
      JsonNode status = answer.path("status");
      String token = Json.text(status.path("token"));
      Identity certificate = certificateIn(status);
      if (token.isEmpty() && certificate == null) {
        throw failed("gave neither a token nor a certificate");
      }
      String expiry = Json.text(status.path("expirationTimestamp"));
      return new PluginCredentials.Grant(
          new Credentials.Proof(token, certificate),
          expiry.isEmpty() ? Instant.MAX : OffsetDateTime.parse(expiry).toInstant());
    } catch (JacksonException | DateTimeParseException | IllegalArgumentException _) {
      // These quote the output, which is a secret.
      throw failed("printed no valid ExecCredential");
    }
  }

  private static @Nullable Identity certificateIn(JsonNode status) {
    String certificate = Json.text(status.path("clientCertificateData"));
    String key = Json.text(status.path("clientKeyData"));
    if (certificate.isEmpty() && key.isEmpty()) {
      return null;
    }
    Pem.certificates(certificate);
    Pem.privateKey(key);
    return new Identity(certificate, key);
  }

  private static ObjectNode request(Section exec, Section cluster) {
    ObjectNode request =
        Json.object().put("apiVersion", exec.text("apiVersion")).put("kind", "ExecCredential");
    ObjectNode spec = request.putObject("spec").put("interactive", false);
    if (Json.isTrue(exec.get("provideClusterInfo"))) {
      ObjectNode described = Rendering.cluster(Clusters.anonymous(cluster));
      for (Section extension : cluster.items("extensions")) {
        if (extension.text("name").equals(GROUP + "/exec") && extension.has("extension")) {
          described.set("config", extension.get("extension"));
        }
      }
      spec.set("cluster", described);
    }
    return request;
  }

  private Failure failed(String how) {
    return exec.failure(
        "credential-plugin-failed",
        "command",
        "The credential plugin `%s` %s.".formatted(exec.text("command"), how),
        "Run it by hand to see why; you may need to log in again.");
  }
}
