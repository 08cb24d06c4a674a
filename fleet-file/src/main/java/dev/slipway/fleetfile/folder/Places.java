package dev.slipway.fleetfile.folder;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.yaml.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Tells whether two spellings mean one file. */
final class Places {
  private Places() {}

  static Path of(Path path) {
    return path.toAbsolutePath().normalize();
  }

  static Path of(Position position) {
    return of(Path.of(position.file()));
  }

  static Finding missing(Path file, Position named) {
    List<String> beside =
        List.of(
            Objects.requireNonNullElse(of(file).resolveSibling("").toFile().list(), new String[0]));
    return Finding.error(
            "file-missing",
            file.toString(),
            "There is no such file.",
            Words.didYouMean(String.valueOf(file.getFileName()), beside.stream().sorted().toList())
                + "A path counts from the folder of the Fleet's own file.")
        .at(named);
  }
}
