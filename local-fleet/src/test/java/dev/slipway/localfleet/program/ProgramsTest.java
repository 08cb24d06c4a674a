package dev.slipway.localfleet.program;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramsTest {
  @Test
  void aRebuildChangesTheStamp(@TempDir Path classes) throws IOException {
    Files.writeString(classes.resolve("A.class"), "old");
    String before = Programs.stampOf(List.of(classes));
    assertThat(Programs.stampOf(List.of(classes))).isEqualTo(before);

    Files.writeString(classes.resolve("A.class"), "newer");

    assertThat(Programs.stampOf(List.of(classes))).isNotEqualTo(before);
  }
}
