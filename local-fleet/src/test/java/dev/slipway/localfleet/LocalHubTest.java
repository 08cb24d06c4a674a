package dev.slipway.localfleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalHubTest {
  @TempDir Path home;

  @Test
  void onlyADraftThatWasWholeTakesThePlaceOfAMissingHub() throws IOException {
    FleetFolder folder = new FleetFolder(home);
    LocalHub hub = new LocalHub(folder, Map.of());
    Path place = folder.path().resolve("hub");
    Files.createDirectories(folder.path().resolve("hub.draft/pki"));

    hub.finishReplacing();
    assertThat(place).doesNotExist();

    Files.createDirectory(LocalHub.asideOf(place));
    hub.finishReplacing();
    assertThat(place.resolve("pki")).exists();
  }
}
