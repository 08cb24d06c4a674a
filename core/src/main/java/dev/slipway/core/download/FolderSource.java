package dev.slipway.core.download;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A mirror on this machine. */
record FolderSource(Path root) implements Source {
  @Override
  public String locate(String path) {
    return root.resolve(path).toString();
  }

  @Override
  public Body open(String path) throws IOException {
    // A disk that is not mounted says nothing about what is on it.
    if (!Files.isDirectory(root)) {
      throw SourceUnavailable.unreachable(locate(path), "the mirror's folder is not there", false);
    }
    try {
      long length = Files.size(root.resolve(path));
      return new Body(Files.newInputStream(root.resolve(path)), length);
    } catch (NoSuchFileException _) {
      throw SourceUnavailable.absent(locate(path));
    }
  }
}
