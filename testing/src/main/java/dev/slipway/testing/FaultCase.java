package dev.slipway.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Severity;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * A row of a {@code cases.tsv} in {@code cases/faults}: a way to break a cluster, and what the
 * doctor must then say.
 *
 * @param settle how long it takes to show
 * @param mustMatch a pattern for the finding's message and fix; "" for a case that is healthy
 */
public record FaultCase(
    String family, String name, String namespace, Duration settle, String mustMatch) {
  /** The folder of all families. */
  public static Path folder() {
    return Path.of(System.getProperty("slipway.root"), "cases", "faults");
  }

  public static List<String> families() {
    try (Stream<Path> folders = Files.list(folder())) {
      return folders
          .filter(family -> Files.exists(family.resolve("cases.tsv")))
          .map(family -> family.getFileName().toString())
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static List<FaultCase> of(String family) {
    try {
      return Files.readAllLines(folder().resolve(family).resolve("cases.tsv")).stream()
          .skip(1)
          .map(line -> line.split("\t", -1))
          .map(
              columns ->
                  new FaultCase(
                      family,
                      columns[0],
                      columns[1],
                      Duration.ofSeconds(Long.parseLong(columns[2])),
                      columns[3]))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One cause must give one error or warning, and a healthy case none. */
  public void assertNamedBy(List<Finding> findings) {
    List<Finding> alarms = findings.stream().filter(it -> it.severity() != Severity.INFO).toList();
    assertThat(alarms).as(toString()).hasSize(mustMatch.isEmpty() ? 0 : 1);
    for (Finding alarm : alarms) {
      assertThat(alarm.message() + " " + alarm.fix()).as(toString()).containsPattern(mustMatch);
    }
  }

  @Override
  public String toString() {
    return family + "/" + name;
  }
}
