package dev.slipway.hosting.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.state.AtomicFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
  @TempDir Path volume;

  @Test
  void noRerunOfARestoreDeletesWhatTheHubHeld() throws IOException {
    Path data = volume.resolve("data");
    AtomicFiles.writeText(data.resolve("member/wal/0.wal"), "the only copy");
    assertThat(DataFolder.hasLog(data)).isTrue();

    DataFolder.startAt(data, 7);
    DataFolder.startAt(data, 7);
    assertThat(files("db")).hasSize(1);
    assertThat(DataFolder.hasLog(data)).isFalse();
    DataFolder.startAt(data, 8);

    assertThat(files("0.wal"))
        .singleElement()
        .satisfies(log -> assertThat(log).hasContent("the only copy"));
  }

  @Test
  void erasingTakesEveryCopyAndNothingElse() throws IOException {
    Path data = volume.resolve("data");
    AtomicFiles.writeText(volume.resolve("database/member/db"), "another's");
    DataFolder.startAt(data, 7);
    DataFolder.startAt(data, 8);

    assertThat(DataFolder.erase(data)).isTrue();
    assertThat(files("db")).containsExactly(volume.resolve("database/member/db"));
  }

  private List<Path> files(String name) throws IOException {
    try (Stream<Path> all = Files.walk(volume)) {
      return all.filter(file -> file.endsWith(name)).toList();
    }
  }
}
