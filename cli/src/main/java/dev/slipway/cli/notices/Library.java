package dev.slipway.cli.notices;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * A jar by others.
 *
 * @param texts the licences and notices in it, and our supplement for its group, by their names
 */
record Library(Pom pom, SortedMap<String, String> texts) {
  private static final String SUPPLEMENT = "supplement";
  private static final String SOURCES = "sources";
  private static final Pattern LEGAL =
      Pattern.compile(
          "(?i)(.*/)?([^/]*[-_.])?(licen[cs]es?|notices?|copying)([-_][^/.]*)?(\\.(txt|md|html))?|META-INF/licen[cs]es?/.+");

  /** A supplement is the file {@code GROUP.txt}, with what the jars of that group leave out. */
  static Library read(Path jar, Path supplements) throws IOException {
    Pom pom = Pom.beside(jar);
    SortedMap<String, String> texts = new TreeMap<>();
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String name = entry.getName();
        if (!entry.isDirectory() && !name.endsWith(".class") && LEGAL.matcher(name).matches()) {
          texts.put(name, new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
        }
      }
    }
    headOfSources(jar).ifPresent(head -> texts.put(SOURCES, head));
    Path supplement = supplements.resolve(pom.group() + ".txt");
    if (Files.exists(supplement)) {
      texts.put(SUPPLEMENT, Files.readString(supplement));
    }
    return new Library(pom, texts);
  }

  /** Some give their licence only atop each source file. The build fetches those beside the jar. */
  private static Optional<String> headOfSources(Path jar) throws IOException {
    Path sources = Path.of(jar.toString().replaceFirst("\\.jar$", "-sources.jar"));
    if (!Files.exists(sources)) {
      return Optional.empty();
    }
    try (ZipFile zip = new ZipFile(sources.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String head =
            new String(zip.getInputStream(entry).readAllBytes(), UTF_8)
                .split("(?m)^package ", 2)[0];
        if (entry.getName().endsWith(".java") && head.contains("Redistribution and use")) {
          return Optional.of(head.replaceAll("(?m)^\\h*(/\\*+|\\*/|\\*|//) ?", "").strip());
        }
      }
    }
    return Optional.empty();
  }

  Optional<Licence> licence() {
    return pom.licences().stream().flatMap(name -> Licence.named(name).stream()).findFirst();
  }

  /** Why it cannot be shipped. */
  Optional<String> obstacle() {
    Optional<Licence> licence = licence();
    if (licence.isEmpty()) {
      return Optional.of(
          pom.licences().isEmpty()
              ? pom.coordinates() + " names no licence. Do without it."
              : "%s is under %s, which is not known to be fit. Do without it, or read the licence and add it to Licence.java."
                  .formatted(pom.coordinates(), String.join(" or ", pom.licences())));
    }
    boolean hasText = texts.keySet().stream().anyMatch(name -> !name.matches("(?i).*notice[^/]*"));
    if (licence.get().duty() == Licence.Duty.TEXT && !hasText) {
      return Optional.of(
          "%s is under %s, but its jar lacks that text. If its sources have it, add %s to the execution \"licences\" in cli/pom.xml."
              .formatted(pom.coordinates(), licence.get().spdx(), pom.group()));
    }
    return Optional.empty();
  }
}
