package dev.slipway.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.json.Json;
import dev.slipway.local.Component;
import dev.slipway.local.ControlPlane;
import dev.slipway.local.Launch;
import dev.slipway.local.Loopback;
import dev.slipway.local.Ports;
import dev.slipway.local.Role;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ServersTest {
  private static final Server HUB = Servers.hub("hub");

  @Test
  void hubLeavesTemplatesAsTheyWereWritten() {
    HUB.kubectl("create", "namespace", "plain");
    HUB.kubectl(
        "run",
        "p",
        "-n",
        "plain",
        "--image=nginx",
        "--privileged",
        "--overrides={\"spec\":{\"priorityClassName\":\"only-on-members\"}}");

    JsonNode spec =
        Json.parse(HUB.kubectl("get", "pod", "p", "-n", "plain", "-o=json")).path("spec");
    assertThat(spec.propertyNames()).doesNotContain("volumes", "tolerations", "serviceAccountName");

    // That a later namespace is gone shows that the controller manager has seen this one.
    HUB.kubectl("create", "namespace", "marker");
    HUB.kubectl("delete", "namespace", "marker");
    assertThat(HUB.kubectl("get", "serviceaccounts,configmaps", "-n", "plain", "-o=name"))
        .isEmpty();
  }

  @Test
  void usersGetOnlyWhatRolesGrant() {
    assertThatThrownBy(() -> HUB.kubectl("get", "secrets", "--as=nobody"))
        .hasMessageContaining("Forbidden");
  }

  @Test
  void oneNameIsOneServer() {
    assertThat(Servers.hub("hub")).isSameAs(HUB);
    assertThatThrownBy(() -> Servers.bare("hub")).hasMessageContaining("HUB");
  }

  @Test
  void startsOnOtherPortsWhenOneIsTaken() throws IOException {
    try (ServerSocket squatter = new ServerSocket(0, 1, InetAddress.ofLiteral(Loopback.ADDRESS))) {
      Iterator<Ports> first =
          List.of(new Ports(squatter.getLocalPort(), Loopback.freePort())).iterator();

      ControlPlane plane =
          new Startup("raced", Role.MEMBER, () -> first.hasNext() ? first.next() : Ports.free())
              .run();

      assertThat(plane.ports().etcd()).isNotEqualTo(squatter.getLocalPort());
      assertThat(plane.readiness(Component.CONTROLLER_MANAGER).getAsBoolean()).isTrue();
    }
  }

  @Test
  void aTetheredProcessEndsWhenItsPipeCloses(@TempDir Path folder) throws Exception {
    Process process =
        Tether.start(
            new Launch("sleeper", List.of("/bin/sleep", "600"), Map.of(), folder.resolve("log")));

    process.getOutputStream().close();

    assertThat(process.waitFor(Duration.ofMinutes(1))).isTrue();
  }
}
