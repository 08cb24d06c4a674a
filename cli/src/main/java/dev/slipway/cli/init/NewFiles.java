package dev.slipway.cli.init;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Files for a folder, of which none takes the place of another. */
record NewFiles(Path folder, Map<String, String> texts) {
  /** Those that are there with another text. One that an earlier run wrote is in nobody's way. */
  List<Path> inTheWay() {
    return texts.entrySet().stream()
        .filter(
            file ->
                isTaken(folder.resolve(file.getKey()))
                    && !holds(folder.resolve(file.getKey()), file.getValue()))
        .map(file -> folder.resolve(file.getKey()))
        .toList();
  }

  /** Writes those that are missing, and returns them. */
  List<Path> write() throws IOException {
    List<Path> written = new ArrayList<>();
    for (Map.Entry<String, String> entry : texts.entrySet()) {
      Path file = folder.resolve(entry.getKey());
      if (!isTaken(file)) {
        Path parent = requireNonNull(file.toAbsolutePath().getParent());
        if (!Files.isDirectory(parent)) {
          Files.createDirectories(parent);
        }
        written.add(Files.writeString(file, entry.getValue(), StandardOpenOption.CREATE_NEW));
      }
    }
    return written;
  }

  private static boolean isTaken(Path file) {
    return Files.exists(file, LinkOption.NOFOLLOW_LINKS);
  }

  private static boolean holds(Path file, String text) {
    try {
      return Files.isRegularFile(file) && Files.readString(file).equals(text);
    } catch (IOException _) {
      return false;
    }
  }
}
