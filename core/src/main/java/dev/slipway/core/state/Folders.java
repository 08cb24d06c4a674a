package dev.slipway.core.state;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Where Slipway keeps things on this machine. Neither folder need exist yet.
 *
 * @param home state, which cannot be made again
 * @param cache downloads, which can
 */
public record Folders(Path home, Path cache) {
  public static Folders of(Map<String, String> environment) {
    return of(environment, System.getProperty("os.name"));
  }

  /** Deletes a temporary folder with all in it, as far as it can. */
  public static void remove(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(Folders.class).warn("Could not remove {}", folder, e);
    }
  }

  static Folders of(Map<String, String> environment, String system) {
    Path user = path(environment, "HOME").orElse(Path.of(System.getProperty("user.home")));
    Path home =
        path(environment, "SLIPWAY_HOME")
            .map(
                given ->
                    given.startsWith("~") ? Path.of(user + given.toString().substring(1)) : given)
            .orElse(user.resolve(".slipway"));
    // The XDG specification says to ignore a relative path.
    Path caches =
        path(environment, "XDG_CACHE_HOME")
            .filter(Path::isAbsolute)
            .orElse(user.resolve(system.startsWith("Mac") ? "Library/Caches" : ".cache"));
    return new Folders(home.toAbsolutePath(), caches.resolve("slipway").toAbsolutePath());
  }

  private static Optional<Path> path(Map<String, String> environment, String variable) {
    return Optional.ofNullable(environment.get(variable))
        .filter(value -> !value.isEmpty())
        .map(Path::of);
  }
}
