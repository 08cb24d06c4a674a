package dev.slipway.local;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A folder that holds etcd, the Kubernetes servers and kubectl. */
public record Binaries(Path folder) {
  /** The variable with which a user names such a folder. */
  public static final String VARIABLE = "SLIPWAY_BINARIES";

  public static final List<String> PROGRAMS =
      Stream.concat(Stream.of(Component.values()).map(Component::program), Stream.of("kubectl"))
          .toList();

  public Binaries {
    folder = folder.toAbsolutePath();
  }

  /**
   * The folder that the environment names, if it names one.
   *
   * @throws Failure if that folder lacks a program
   */
  public static Optional<Binaries> named(Map<String, String> env) {
    String folder = env.getOrDefault(VARIABLE, "");
    if (folder.isEmpty()) {
      return Optional.empty();
    }
    Binaries binaries = new Binaries(Path.of(folder));
    if (!binaries.missing().isEmpty()) {
      throw new Failure(
          Finding.error(
              "binaries-missing",
              VARIABLE,
              "The folder %s lacks %s.".formatted(folder, String.join(", ", binaries.missing())),
              "Put them there as executable files, or unset %s to have them downloaded."
                  .formatted(VARIABLE)));
    }
    return Optional.of(binaries);
  }

  public Path program(String name) {
    return folder.resolve(name);
  }

  public Path kubectl() {
    return program("kubectl");
  }

  /** The programs that are absent or not executable. */
  public List<String> missing() {
    return PROGRAMS.stream()
        .filter(name -> !Files.isRegularFile(program(name)) || !Files.isExecutable(program(name)))
        .toList();
  }
}
