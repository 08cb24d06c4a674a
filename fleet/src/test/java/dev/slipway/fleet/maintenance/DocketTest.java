package dev.slipway.fleet.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class DocketTest {
  private static Optional<Docket> read(String text) {
    ObjectNode cluster = Json.object();
    cluster.withObject("/metadata/annotations").put(Docket.ANNOTATION, text);
    return Docket.on(Cluster.of(new KubeObject(cluster)));
  }

  @Test
  void theStoredFormStillReads() {
    assertThat(
            read(
                """
            {"version":1,"since":"2026-01-01T00:00:00Z","ownsTaint":true,"handedOver":true,"ailing":["Deployment shop/web"]}"""))
        .contains(
            new Docket(1, "2026-01-01T00:00:00Z", true, true, List.of("Deployment shop/web")));
  }

  @Test
  void aDamagedOneBeginsAnewAndALaterOneIsRefused() {
    assertThat(read("")).isEmpty();
    assertThat(read("{\"version\":")).contains(Docket.opened(List.of()).tainting());
    assertThatThrownBy(() -> read("{\"version\":2}")).hasMessageContaining("later Slipway");
  }
}
