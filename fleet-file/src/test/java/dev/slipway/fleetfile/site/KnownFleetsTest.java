package dev.slipway.fleetfile.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.state.FolderStore;
import dev.slipway.fleetfile.spec.Source;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.config.Kubeconfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KnownFleetsTest {
  @Test
  void aBookmarkOfVersion1TellsThatTheHubHasMovedWhileThatHubLasts(@TempDir Path home)
      throws IOException {
    Path kubeconfig = Files.createFile(home.resolve("hub.kubeconfig"));
    Files.writeString(
        Files.createDirectories(home.resolve("fleets/shop")).resolve("hub.json"),
        """
        {"format": "fleet-bookmark", "version": 1, "data": {"place": "this machine", "kubeconfig": "%s"}}
        """
            .formatted(kubeconfig));
    KnownFleets known = new KnownFleets(new FolderStore(home));

    try (HubSite elsewhere =
        new ExistingSite(
            new Source.Existing(
                Optional.of(
                    Files.writeString(
                        home.resolve("other.conf"),
                        Kubeconfig.render(
                            "hub",
                            Endpoint.of("https://127.0.0.1:1", "", Credentials.token("t"))))),
                "hub",
                new Position("fleet.yaml", 1)),
            new Ways(Map.of(), _ -> Optional.empty()))) {
      assertThat(known.kubeconfig("shop")).contains(kubeconfig);
      assertThat(known.moved("shop", elsewhere)).map(Finding::code).contains("hub-moved");
      Files.delete(kubeconfig);
      assertThat(known.moved("shop", elsewhere)).isEmpty();
    }
  }
}
