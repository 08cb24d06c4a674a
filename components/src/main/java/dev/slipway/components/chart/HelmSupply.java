package dev.slipway.components.chart;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cluster.blueprint.Choices;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.download.SourceUnavailable;
import dev.slipway.kube.helm.Helm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a Helm: in {@code SLIPWAY_BINARIES}, else as a download, else on the {@code PATH}. */
public final class HelmSupply {
  /** The first with {@code --take-ownership} for upgrades. */
  private static final int OLDEST_MINOR = 17;

  private static final Pattern HELM_3 = Pattern.compile("v?3\\.(\\d{1,4})\\b");
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private HelmSupply() {}

  /** Throws a {@link SourceUnavailable} if there is none. */
  public static Helm obtain(
      Map<String, String> environment, Downloader downloader, Consumer<String> status)
      throws InterruptedException {
    Optional<Helm> given = firstIn(environment.getOrDefault("SLIPWAY_BINARIES", ""));
    if (given.isPresent()) {
      return given.get();
    }
    try {
      return new HelmBinary(sources(environment), version(downloader)).obtain(downloader, status);
    } catch (SourceUnavailable e) {
      return firstIn(environment.getOrDefault("PATH", "")).orElseThrow(() -> e);
    }
  }

  /** The released program for Linux, which need not run on this machine. */
  public static Path forLinux(
      String architecture, Map<String, String> environment, Consumer<String> status)
      throws InterruptedException {
    Downloader downloader = new Downloader(environment);
    return new HelmBinary(sources(environment), version(downloader), "linux", architecture)
        .unpack(downloader, status);
  }

  private static Registry sources(Map<String, String> environment) {
    boolean china = environment.getOrDefault("KKZONE", "").strip().equalsIgnoreCase("cn");
    return new Registry("", "", Map.of(), List.of(), Map.of(), "", china, Registry.Proxy.NONE);
  }

  private static Version version(Downloader downloader) throws InterruptedException {
    try {
      return Choices.helm(downloader);
    } catch (SourceUnavailable _) {
      // The cache may have ours, though the mirror does not answer.
      return Choices.HELM;
    }
  }

  private static Optional<Helm> firstIn(String folders) throws InterruptedException {
    for (String folder : folders.split(File.pathSeparator, -1)) {
      Path binary = Path.of(folder, "helm");
      if (!folder.isBlank() && Files.isExecutable(binary) && suits(binary)) {
        return Optional.of(new Helm(binary));
      }
    }
    return Optional.empty();
  }

  private static boolean suits(Path binary) throws InterruptedException {
    try {
      Process helm =
          new ProcessBuilder(binary.toAbsolutePath().toString(), "version", "--short")
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      try {
        if (!helm.waitFor(PATIENCE)) {
          return false;
        }
        Matcher version = HELM_3.matcher(new String(helm.getInputStream().readAllBytes(), UTF_8));
        return version.lookingAt() && Integer.parseInt(version.group(1)) >= OLDEST_MINOR;
      } finally {
        helm.destroyForcibly();
      }
    } catch (IOException _) {
      return false;
    }
  }
}
