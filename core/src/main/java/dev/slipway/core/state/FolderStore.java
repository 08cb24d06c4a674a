package dev.slipway.core.state;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Reasons;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** State as files below one folder, with mode 0600 in folders with mode 0700. */
public final class FolderStore implements StateStore {
  /** No name starts with a dot, so no key leaves the folder or meets a lock or a draft. */
  private static final Pattern NAME = Pattern.compile("\\w[\\w.@+-]*");

  private static final String LOCKS = ".locks";

  private final Path root;

  /** Touches nothing until the first write. */
  public FolderStore(Path root) {
    this.root = root.toAbsolutePath();
  }

  /** The file of a key, for programs that must be given a path. */
  public Path path(String key) {
    Path path = root;
    for (String name : key.split("/", -1)) {
      path = path.resolve(checked(name));
    }
    return path;
  }

  @Override
  public String locate(String key) {
    return path(key).toString();
  }

  @Override
  public Optional<byte[]> read(String key) {
    try {
      return Optional.of(Files.readAllBytes(path(key)));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure("read", path(key), e);
    }
  }

  @Override
  public void write(String key, byte[] value) {
    try {
      AtomicFiles.write(path(key), out -> out.write(value));
    } catch (IOException e) {
      throw failure("write", path(key), e);
    }
  }

  @Override
  public void delete(String key) {
    Path top = path(key);
    try {
      List<Path> doomed = below(top);
      for (Path path : doomed.reversed()) {
        Files.deleteIfExists(path);
      }
      if (!doomed.isEmpty()) {
        AtomicFiles.sync(requireNonNull(top.getParent()));
      }
    } catch (IOException e) {
      throw failure("delete", top, e);
    }
  }

  @Override
  public List<String> list(String prefix) {
    // The dot steps into the root even if that is a symbolic link.
    Path top = prefix.isEmpty() ? root.resolve(".") : path(prefix);
    try {
      return below(top).stream()
          .filter(path -> !path.equals(top) && Files.isRegularFile(path))
          .map(path -> root.relativize(path).toString())
          .filter(key -> Stream.of(key.split("/")).allMatch(NAME.asMatchPredicate()))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw failure("list", top, e);
    }
  }

  @Override
  public Lock lock(String name, String purpose) {
    Path folder = root.resolve(LOCKS);
    try {
      AtomicFiles.createFolders(folder);
      return ProcessLock.take(folder.toRealPath().resolve(checked(name)), purpose, root.toString());
    } catch (IOException e) {
      throw failure("lock", root, e);
    }
  }

  /** The path and all below it, parents first. Links are not followed. */
  private static List<Path> below(Path top) throws IOException {
    if (Files.notExists(top, LinkOption.NOFOLLOW_LINKS)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(top)) {
      return paths.toList();
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private static String checked(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException("\"" + name + "\" cannot be part of a state key");
    }
    return name;
  }

  private static Failure failure(String verb, Path path, IOException e) {
    return new Failure(
        Finding.error(
            "state-unavailable",
            path.toString(),
            "Cannot %s %s: %s.".formatted(verb, path, Reasons.of(e)),
            "Check the folder's owner and free space, or point SLIPWAY_HOME at another."),
        e);
  }
}
