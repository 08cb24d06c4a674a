package dev.slipway.cli.lab;

import static dev.slipway.cli.lab.LabCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A hub on three members of etcd, of which one loses its volume. */
@Tag("long")
class HubEtcdJourneyTest {
  @RegisterExtension static final Lab LAB = new Lab(1);

  private static final String IN_HUB = " -n " + LabHub.NAMESPACE;

  @Test
  @Timeout(value = 40, unit = TimeUnit.MINUTES)
  void aMemberWithoutDataRejoinsAndAllThreeAreRestored() throws IOException, InterruptedException {
    try (LabHub site = new LabHub(LAB, 0)) {
      LabCluster host = site.host();
      LabCluster hub = site.init("--replicas", "1", "--etcd-members", "3");
      hub.kubectl("create configmap kept");
      LabHub.run(site.fleet(host, "backup hub.backup"));

      LAB.on(1, "rm -rf /var/lib/slipway-hub/*/etcd-0");
      host.kubectl("delete pod hub-etcd-0" + IN_HUB);
      eventually(
          () ->
              assertThat(host.kubectl("logs hub-etcd-0 -c rejoin" + IN_HUB))
                  .contains("joins anew"));
      host.kubectl("wait pod hub-etcd-0 --for=condition=Ready --timeout=280s" + IN_HUB);
      // Without the third member, a write needs the one that has rejoined.
      host.kubectl("scale statefulset hub-etcd --replicas=2" + IN_HUB);
      host.kubectl("wait pod hub-etcd-2 --for=delete --timeout=280s" + IN_HUB);
      eventually(() -> hub.kubectl("annotate configmap kept --overwrite later=true"));

      LabHub.run(site.installing("restore hub.backup"));
      assertThat(hub.get("configmap kept").path("metadata").has("annotations")).isFalse();
      assertThat(Json.number(host.get("statefulset hub-etcd" + IN_HUB).at("/status/readyReplicas")))
          .isEqualTo(3);
    }
  }
}
