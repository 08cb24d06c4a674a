package dev.slipway.aws.kops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.text.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
  @Test
  void theManualNamesEveryField() throws IOException {
    String manual = Files.readString(Path.of(System.getProperty("slipway.root"), Unbuilt.PAGE));

    assertThat(List.of(manual.split("\\W+", -1)))
        .containsAll(
            Resources.text(Table.class, "fields.txt")
                .lines()
                .filter(line -> line.matches("\\w+ .*"))
                .map(line -> line.substring(0, line.indexOf(' ')))
                .toList());
  }
}
