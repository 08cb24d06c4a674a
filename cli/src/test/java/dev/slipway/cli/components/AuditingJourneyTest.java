package dev.slipway.cli.components;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.cli.Run;
import dev.slipway.core.json.Json;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.kube.helm.Helm;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.simulator.Simulator;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The file whose auditing ks-installer could never install twice, with a small chart for Fluent
 * Bit's.
 */
class AuditingJourneyTest {
  private static final Server SERVER = Servers.member("components");
  private static final Key AUDITING = new Key("kubesphere-logging-system", "auditing");

  private final KubeClient client = new KubeClient(Kubeconfig.read(SERVER.kubeconfig()).endpoint());
  private Shop shop;

  private Run run(String command, Path file, String... more) {
    Run run =
        shop.run(
            Stream.concat(
                    Stream.of(command, "-f", file, "--kubeconfig", SERVER.kubeconfig()),
                    Stream.of(more))
                .toArray());
    assertThat(run.exitCode()).as(run.out()).isZero();
    return run;
  }

  private List<String> apply(Path file) {
    return Shop.each(run("apply", file, "--yes"), "changes", "subject");
  }

  private Optional<KubeObject> auditing() {
    return client.get(Resource.DEPLOYMENTS, AUDITING);
  }

  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void auditingComesBackHoweverItWent(@TempDir Path folder) throws Exception {
    shop = new Shop(folder);
    shop.without("monitoring", "alerting", "metrics-server", "service-mesh", "logging");
    shop.entry(
        "console",
        Shop.release("console", "kubesphere-system", "{port: '${{ common.core.console.port }}'}"));
    shop.entry(
        "auditing",
        "when: auditing.enabled\nneeds: [log-output]\n"
            + Shop.release(
                "auditing",
                AUDITING.namespace(),
                "{store: '${{ output.host }}:${{ output.port }}'}"));
    Path on = Shop.CASES.resolve("auditing-reinstall.yaml");
    Path off =
        shop.write(
            "off.yaml",
            Files.readString(on)
                .replace("auditing:\n    enabled: true", "auditing:\n    enabled: false"));
    try (client;
        var _ = Simulator.start(client, "components")) {
      await()
          .pollInSameThread()
          .atMost(Duration.ofMinutes(3))
          .until(
              () ->
                  client.list(Resource.NODES, Query.ALL).stream()
                      .anyMatch(node -> node.spec().path("taints").isEmpty()));

      Run refused = shop.run("apply", "-f", on, "--kubeconfig", SERVER.kubeconfig());
      assertThat(refused.codes()).contains("not-confirmed");
      assertThat(refused.json().path("changes").toString()).contains("Deployment");
      assertThat(auditing()).isEmpty();

      assertThat(Json.text(run("apply", on, "--yes").json().path("console")))
          .contains("service/console");
      assertThat(auditing().orElseThrow().spec().toString()).contains("search.elastic-system:9200");
      assertThat(run("plan", on).json().path("changes")).isEmpty();

      assertThat(apply(off)).containsOnly("auditing", "log-output");
      assertThat(auditing()).isEmpty();
      assertThat(apply(on)).containsOnly("auditing", "log-output");

      new Helm(Servers.helm()).uninstall(client, AUDITING);
      assertThat(apply(on)).containsOnly("auditing");
      assertThat(auditing()).isPresent();

      assertThat(Shop.each(run("delete", on, "--yes"), "changes", "subject"))
          .containsOnly("auditing", "log-output", "console");
      assertThat(auditing()).isEmpty();
    }
  }
}
