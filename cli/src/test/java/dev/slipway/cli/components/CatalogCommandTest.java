package dev.slipway.cli.components;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Run;
import dev.slipway.core.json.Json;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class CatalogCommandTest {
  private static final String CRD =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.shop.test}
      spec:
        group: shop.test
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}}
      """;

  private Shop shop;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    shop = new Shop(folder);
    shop.write("chart/crds/widgets.yaml", CRD);
    shop.entry(
        "good",
        onlyInProofs(
            "good", Shop.release("app", "good", "{replicas: 2}"), "{app: [{/spec/replicas: 2}]}"));
    shop.entry(
        "misplaced",
        onlyInProofs(
            "misplaced",
            Shop.release("app", "misplaced", "{replicaCount: 2}"),
            "{app: [{/spec/replicas: 2}]}"));
    shop.entry("widget", onlyInProofs("widget", widget("widget", "3"), "{}"));
    shop.entry("refused", onlyInProofs("refused", widget("refused", "large"), "{}"));
  }

  private static String onlyInProofs(String name, String releases, String expected) {
    return "when: %1$s.enabled\nsettings: {%1$s.enabled: {type: boolean}}\n%2$sproofs: [{settings: {%1$s: {enabled: true}}, expect: %3$s}]\n"
        .formatted(name, releases, expected);
  }

  private static String widget(String name, String size) {
    return "needs: [good]\nreleases: [{name: %s, namespace: widgets, objects: [{apiVersion: shop.test/v1, kind: Widget, metadata: {name: one}, size: %s}]}]\n"
        .formatted(name, size);
  }

  private static Map<String, String> results(Run run) {
    return Json.items(run.json().path("pins"))
        .collect(
            Collectors.toMap(
                pin -> Json.text(pin.path("entry")), pin -> Json.text(pin.path("result"))));
  }

  @Test
  void listsBuiltInEntriesAndTheUsers() {
    Run run = shop.run("catalog", "list");
    assertThat(Shop.each(run, "entries", "name")).contains("console", "good");
    assertThat(run.out()).containsPattern("metrics-server [\\d.]+ for 1.24-");
  }

  @Test
  void aMisspeltNameIsWrongUsage() {
    Run run = shop.run("catalog", "verify", "consol");
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.out()).contains("'console'");
  }

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void tellsEachWayOfFailingApart() {
    Run run = shop.run("catalog", "verify", "good", "misplaced", "widget", "refused", "gatekeeper");
    assertThat(results(run))
        .as(run.out())
        .isEqualTo(
            Map.of(
                "good",
                "passed",
                "misplaced",
                "failed",
                "widget",
                "passed",
                "refused",
                "failed",
                "gatekeeper",
                "unavailable"));
    assertThat(run.codes()).containsOnly("proof-failed", "objects-refused", "chart-unavailable");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void leavesAUsersClusterAsItIs() {
    Server server = Servers.bare("catalog");
    Run run = shop.run("catalog", "verify", "good", "widget", "--kubeconfig", server.kubeconfig());
    assertThat(results(run))
        .as(run.out())
        .isEqualTo(Map.of("good", "passed", "widget", "partly tried"));
    assertThat(server.kubectl("get", "crds,namespaces,deployments", "--all-namespaces"))
        .doesNotContain("widgets", "good", "deployment");
  }
}
