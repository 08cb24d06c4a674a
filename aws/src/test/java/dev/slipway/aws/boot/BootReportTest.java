package dev.slipway.aws.boot;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BootReportTest {
  private static final String VERSION_1 =
      """
      version 1
      boot 0123abcd
      state failed
      step images
      doing Pull 2 images

      trying again
      could not pull pause:3.10
      """;

  @Test
  void readsVersionOne() {
    BootReport report = BootReport.parse(VERSION_1).orElseThrow();
    assertThat(report)
        .isEqualTo(
            new BootReport(
                "0123abcd",
                BootReport.State.FAILED,
                "images",
                "Pull 2 images",
                List.of("trying again", "could not pull pause:3.10")));
    assertThat(report.summary()).isEqualTo("Pull 2 images: could not pull pause:3.10");
    assertThat(report.failure("i-1").orElseThrow().message())
        .contains("i-1", "Pull 2 images", "could not pull");
  }

  @Test
  void aStepThatIsTriedAgainHasNotFailed() {
    assertThat(
            BootReport.parse(VERSION_1.replace("failed", "retrying")).orElseThrow().failure("i-1"))
        .isEmpty();
  }

  @Test
  void whatIsOfAnotherVersionOrStateIsNoReport() {
    assertThat(BootReport.parse(VERSION_1.replace("version 1", "version 2"))).isEmpty();
    assertThat(BootReport.parse(VERSION_1.replace("failed", "asleep"))).isEmpty();
    assertThat(BootReport.parse("")).isEmpty();
  }

  @Property(tries = 200, seed = "1")
  void nothingThatAWorkerWritesReachesATerminalRaw(@ForAll String more) {
    BootReport report = BootReport.parse(VERSION_1 + "\u001b[2J" + more.repeat(30)).orElseThrow();
    assertThat(report.lines())
        .hasSizeBetween(2, 20)
        .allMatch(line -> line.length() <= 500 && line.chars().noneMatch(Character::isISOControl));
  }
}
