package dev.slipway.fleetfile.folder;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Position;
import dev.slipway.kube.object.KubeObject;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The folders that a command has read whole. An object has left the files only if its own folder is
 * among them: of any other, nothing is known.
 *
 * @param home the folder of the Fleet's own file
 */
public record Coverage(Path home, Set<Path> named) {
  /** On an object from another folder than the Fleet's: the path from that one to it. */
  static final String ANNOTATION = "slipway.dev/from-folder";

  static Coverage of(Position fleet, List<Path> named) {
    return new Coverage(
        folderOf(fleet), named.stream().map(Places::of).collect(Collectors.toSet()));
  }

  /** Whether the files would have had this object of the hub, if it were still wanted. */
  public boolean includes(KubeObject stored) {
    try {
      Path origin = home.resolve(stored.annotation(ANNOTATION)).normalize();
      return named.contains(origin)
          || (includesHome() && origin.startsWith(home) && Files.notExists(origin));
    } catch (InvalidPathException _) {
      return false;
    }
  }

  boolean includesHome() {
    return named.contains(home);
  }

  /** The value of the annotation; "" in the Fleet's own folder. */
  String originOf(Position object) {
    return home.relativize(folderOf(object)).toString();
  }

  private static Path folderOf(Position position) {
    return requireNonNull(Places.of(position).getParent());
  }
}
