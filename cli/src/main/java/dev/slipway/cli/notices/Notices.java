package dev.slipway.cli.notices;

import dev.slipway.core.text.Resources;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Writes the package's THIRD-PARTY-NOTICES, unless a library may not be shipped. */
public final class Notices {
  private static final String RULE = "=".repeat(100);

  private Notices() {}

  /**
   * Takes the file that lists the jars as a class path, the folder of supplements, and the file to
   * write.
   */
  public static void main(String[] arguments) throws IOException {
    List<Library> libraries = read(Path.of(arguments[0]), Path.of(arguments[1]));
    List<String> obstacles = obstacles(libraries);
    if (!obstacles.isEmpty()) {
      obstacles.forEach(System.err::println);
      System.exit(1);
    }
    Files.writeString(Path.of(arguments[2]), text(libraries));
  }

  static List<Library> read(Path origins, Path supplements) throws IOException {
    List<Library> libraries = new ArrayList<>();
    for (String jar : Files.readString(origins).strip().split(File.pathSeparator)) {
      libraries.add(Library.read(Path.of(jar), supplements));
    }
    libraries.sort(Comparator.comparing(library -> library.pom().coordinates()));
    return libraries;
  }

  static List<String> obstacles(List<Library> libraries) {
    return libraries.stream().flatMap(library -> library.obstacle().stream()).toList();
  }

  static String text(List<Library> libraries) {
    StringBuilder text = new StringBuilder(Resources.text(Notices.class, "preamble.txt"));
    // Many jars hold the same text, which is then given once.
    Map<String, Set<String>> holders = new LinkedHashMap<>();
    for (Library library : libraries) {
      text.append(row(library.pom(), library.licence().orElseThrow()));
      for (String legal : library.texts().values()) {
        holders
            .computeIfAbsent(
                legal.replace("\r\n", "\n").replaceFirst("^\n+", "").stripTrailing(),
                _ -> new TreeSet<>())
            .add(library.pom().coordinates());
      }
    }
    holders.forEach(
        (legal, names) ->
            text.append(
                String.join("\n", "", RULE, String.join("\n", names), RULE, "", legal, "")));
    return text.toString();
  }

  private static String row(Pom pom, Licence licence) {
    String row = "  %-13s %s\n".formatted(licence.spdx(), pom.coordinates());
    return licence.duty() != Licence.Duty.SOURCE
        ? row
        : row
            + " ".repeat(16)
            + "Its source is available under that licence, as the artifact %s:sources.\n"
                .formatted(pom.coordinates());
  }
}
