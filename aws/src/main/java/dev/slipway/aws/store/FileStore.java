package dev.slipway.aws.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.core.text.Reasons;
import dev.slipway.core.text.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A store in a folder. Versions are digests, and writers take turns by a lock on one file. */
record FileStore(StoreUrl.Folder url) implements Store {
  private static final String TURN = ".slipway-turn";

  @FunctionalInterface
  private interface Change<T> {
    T make() throws IOException;
  }

  @Override
  public Optional<Stored> get(String key) {
    try {
      String text = new String(Files.readAllBytes(file(key)), UTF_8);
      return Optional.of(new Stored(text, Sha256.of(text)));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure("read", key, e);
    }
  }

  @Override
  public List<String> list(String prefix) {
    Path folder = file(prefix.substring(0, prefix.lastIndexOf('/') + 1));
    if (Files.notExists(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> Files.isRegularFile(file) && !AtomicFiles.isDraft(file))
          .map(file -> url.path().relativize(file).toString())
          .filter(key -> key.startsWith(prefix) && !key.equals(TURN))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw failure("list", prefix, e);
    } catch (UncheckedIOException e) {
      throw failure("list", prefix, requireNonNull(e.getCause()));
    }
  }

  @Override
  public void put(String key, String text) {
    var _ = inTurn(key, () -> write(key, text));
  }

  @Override
  public Optional<String> create(String key, String text) {
    return inTurn(key, () -> get(key).isEmpty() ? write(key, text) : Optional.empty());
  }

  @Override
  public Optional<String> replace(String key, String version, String text) {
    return inTurn(key, () -> has(key, version) ? write(key, text) : Optional.empty());
  }

  @Override
  public void delete(String key) {
    var _ = inTurn(key, () -> Files.deleteIfExists(file(key)));
  }

  @Override
  public void delete(String key, String version) {
    var _ = inTurn(key, () -> has(key, version) && Files.deleteIfExists(file(key)));
  }

  private boolean has(String key, String version) {
    return get(key).filter(found -> found.version().equals(version)).isPresent();
  }

  private Optional<String> write(String key, String text) throws IOException {
    AtomicFiles.writeText(file(key), text);
    return Optional.of(Sha256.of(text));
  }

  private <T> T inTurn(String key, Change<T> change) {
    // The kernel's lock parts processes, but not the threads of one.
    synchronized (FileStore.class) {
      try {
        AtomicFiles.createFolders(url.path());
        try (FileChannel turn =
                FileChannel.open(file(TURN), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            var _ = turn.lock()) {
          return change.make();
        }
      } catch (IOException e) {
        throw failure("write", key, e);
      }
    }
  }

  private Path file(String key) {
    Path file = url.path().resolve(key).normalize();
    if (!file.startsWith(url.path())) {
      throw new IllegalArgumentException("the key leaves the store: " + key);
    }
    return file;
  }

  private Failure failure(String verb, String key, IOException e) {
    return new Failure(
        Finding.error(
            "store-failed",
            url.toString(),
            "Could not %s %s: %s.".formatted(verb, url.locate(key), Reasons.of(e)),
            "Check the folder and its permissions, then run the same command again."),
        e);
  }
}
