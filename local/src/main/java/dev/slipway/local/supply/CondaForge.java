package dev.slipway.local.supply;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.local.Binaries;
import dev.slipway.local.Launch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Installs the binaries with micromamba or conda. */
final class CondaForge {
  private static final Duration LIMIT = Duration.ofMinutes(30);

  private final Path installer;
  private final Map<String, String> environment;

  private CondaForge(Path installer, Map<String, String> environment) {
    this.installer = installer;
    this.environment = environment;
  }

  /** By the PATH, or by the variables of a shell in which the installer is only a function. */
  static Optional<CondaForge> find(Map<String, String> environment) {
    List<String> folders = List.of(environment.getOrDefault("PATH", "").split(File.pathSeparator));
    Stream<Path> onPath =
        Stream.of("micromamba", "mamba", "conda")
            .flatMap(name -> folders.stream().map(folder -> Path.of(folder, name)));
    Stream<Path> named =
        Stream.of("MAMBA_EXE", "CONDA_EXE")
            .map(name -> Path.of(environment.getOrDefault(name, "")));
    return Stream.concat(onPath, named)
        .filter(path -> path.isAbsolute() && Files.isRegularFile(path) && Files.isExecutable(path))
        .findFirst()
        .map(installer -> new CondaForge(installer, environment));
  }

  String installer() {
    return String.valueOf(installer.getFileName());
  }

  /** Makes the prefix, with the programs in its {@code bin}. */
  void install(String kubernetes, Path prefix, Path log) throws IOException, InterruptedException {
    List<String> command =
        List.of(
            installer.toString(),
            "create",
            "--yes",
            "--quiet",
            "--prefix=" + prefix,
            "--override-channels",
            "--channel=conda-forge",
            "etcd",
            "kubernetes-server=" + kubernetes,
            "kubernetes-client=" + kubernetes);
    Launch launch = new Launch(installer(), command, environment, log);
    Files.deleteIfExists(log);
    Process process = launch.through(List.of()).start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(LIMIT)
          || process.exitValue() != 0
          || !new Binaries(prefix.resolve("bin")).missing().isEmpty()) {
        throw new Failure(
            Finding.error(
                    "conda-failed",
                    installer(),
                    "etcd and Kubernetes %s could not be installed from conda-forge."
                        .formatted(kubernetes),
                    "Mend what %s names, or set %s to a folder with the programs."
                        .formatted(log, Binaries.VARIABLE))
                .withEvidence(launch.lastLines()));
      }
    } finally {
      process.destroyForcibly();
    }
  }
}
