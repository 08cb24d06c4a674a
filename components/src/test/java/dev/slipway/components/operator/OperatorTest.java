package dev.slipway.components.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.components.catalogue.Builder;
import dev.slipway.components.catalogue.Catalogue;
import dev.slipway.components.engine.Choices;
import dev.slipway.components.engine.Engine;
import dev.slipway.components.engine.Proposal;
import dev.slipway.components.engine.Workshop;
import dev.slipway.components.platform.Platform;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.kube.control.Events;
import dev.slipway.kube.control.Lease;
import dev.slipway.kube.helm.Helm;
import dev.slipway.kube.helm.Revision;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.simulator.Simulator;
import dev.slipway.testing.Servers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The operator in this process, on a real control plane with simulated nodes and real Helm. */
class OperatorTest {
  private static final KubeClient CLIENT =
      new KubeClient(Kubeconfig.read(Servers.member("operator").kubeconfig()).endpoint());
  private static final Key SHOP = new Key("shop", "shop");
  private static final Key KS_INSTALLER = Stored.CONFIGURATION;
  private static final String PASSWORD = "never-to-be-shown";
  private static final String QUIET =
      "monitoring: {enabled: false}, common: {core: {console: {enabled: false}}}";
  private static final Catalogue CATALOGUE =
      Catalogue.builtIn()
          .withTexts(
              Map.of(
                  "shop.yaml",
                  """
                  apiVersion: slipway.dev/v1alpha1
                  kind: CatalogueEntry
                  name: shop
                  when: shop.enabled
                  status: [shop]
                  settings:
                    shop.enabled: {type: boolean, default: false}
                    shop.port: {type: text, default: http}
                    shop.account: {type: text}
                    shop.word: {type: secret}
                  releases:
                    - name: shop
                      namespace: shop
                      objects:
                        - apiVersion: apps/v1
                          kind: Deployment
                          metadata: {name: shop}
                          spec:
                            selector: {matchLabels: {app: shop}}
                            template:
                              metadata: {labels: {app: shop}}
                              spec:
                                serviceAccountName: ${{ shop.account }}
                                containers:
                                  - name: main
                                    image: example/shop:1
                                    ports: [{containerPort: 80, name: "${{ shop.word or shop.port }}"}]
                  """));

  @TempDir static Path folder;
  private static Simulator simulator;
  private static Workshop workshop;
  private Thread operator;

  @BeforeAll
  static void prepare() {
    simulator = Simulator.start(CLIENT, "operator");
    workshop =
        new Workshop(
            new Helm(Servers.helm()),
            new Downloader(
                Map.of("XDG_CACHE_HOME", folder.toString(), "SLIPWAY_MIRROR", "file://" + folder)));
    eventually(
        () ->
            assertThat(CLIENT.list(Resource.NODES, Query.ALL))
                .filteredOn(node -> node.spec().path("taints").isEmpty())
                .hasSize(Simulator.NODES));
  }

  @AfterAll
  static void finish() {
    // Without Helm the start is cut short, and the tests are skipped.
    if (workshop != null) {
      workshop.close();
    }
    if (simulator != null) {
      simulator.close();
    }
  }

  @AfterEach
  void stop() throws InterruptedException {
    if (operator != null) {
      operator.interrupt();
      operator.join();
    }
    CLIENT.delete(Resource.DEPLOYMENTS, KS_INSTALLER);
    CLIENT.delete(Resource.CRDS, Stored.CRD);
    eventually(() -> assertThat(CLIENT.get(Resource.CRDS, Stored.CRD)).isEmpty());
  }

  @Test
  void followsTheSpecHealsAndRemovesNothingThatItCannotReadOf() throws InterruptedException {
    store("shop: {enabled: true}");
    start();
    awaitReady("Healthy");
    JsonNode marker = configuration().status().path("shop");
    assertThat(Json.text(marker.path("status"))).isEqualTo("enabled");

    // The API server refuses this as a port's name, and quotes it.
    patch("{spec: {shop: {word: " + PASSWORD + "}}}");
    eventually(() -> assertThat(conditions()).contains("rolled back"));
    assertThat(configuration().status().toString()).contains("failed").doesNotContain(PASSWORD);
    int revision = revision();
    String lost = shop().uid();
    CLIENT.delete(Resource.DEPLOYMENTS, SHOP);
    eventually(() -> assertThat(shop().uid()).isNotEqualTo(lost));
    eventually(() -> assertThat(conditions()).contains("rolled back"));
    assertThat(revision()).as("healed, but not tried again").isEqualTo(revision);

    // Its pod cannot be made, so only the next change can end this wait well.
    patch("{spec: {shop: {word: null, account: absent}}}");
    eventually(() -> assertThat(shop().spec().toString()).contains("absent"));
    patch("{spec: {shop: {account: default}}}");
    awaitReady("Healthy");
    assertThat(configuration().status().path("shop")).isEqualTo(marker);

    patch("{spec: {shop: {enabled: perhaps}}}");
    eventually(() -> assertThat(conditions()).contains("Nothing is changed", "shop.enabled"));
    CLIENT.delete(Resource.CONFIG_MAPS, Stored.CATALOGUE);
    patch("{spec: {shop: null}}");
    awaitReady("CatalogueMissing");
    assertThat(CLIENT.get(Resource.DEPLOYMENTS, SHOP)).isPresent();

    store("shop: {enabled: false}");
    awaitReady("Healthy");
    assertThat(Revision.latest(CLIENT, SHOP)).isEmpty();
    assertThat(configuration().status().has("shop")).isFalse();
    assertThat(CLIENT.list(Resource.EVENTS, Query.in(KS_INSTALLER.namespace())))
        .anyMatch(event -> Json.text(event.json().path("reason")).equals("RolledBack"))
        .noneMatch(event -> event.json().toString().contains(PASSWORD));

    operator.interrupt();
    operator.join();
    assertThat(CLIENT.get(Lease.LEASES, Operator.LEADER)).isEmpty();
  }

  @Test
  void servesKubeSpheresCrdOnceKubeSphereIsGone() throws InterruptedException {
    ObjectNode theirs = Manifests.crd();
    theirs.withObjectProperty("metadata").remove("labels");
    theirs
        .at("/spec/versions/0")
        .asObject()
        .remove(List.of("subresources", "additionalPrinterColumns"));
    CLIENT.create(Resource.CRDS, theirs);
    eventually(() -> CLIENT.list(Stored.CONFIGURATIONS, Query.ALL));
    store("");
    patch("{status: {auditing: {status: enabled}}}");
    CLIENT.apply(
        Yaml.parse(
                """
                {apiVersion: apps/v1, kind: Deployment, metadata: {name: ks-installer, namespace: kubesphere-system},
                 spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}},
                   spec: {containers: [{name: main, image: example/installer}]}}}}
                """)
            .asObject());
    KubeObject before = configuration();
    try (Events events = new Events(CLIENT)) {
      Runs runs = new Runs(CLIENT, workshop, events, "test");
      runs.run();
      assertThat(configuration()).isEqualTo(before);
      Installation refused = Installation.plan(CLIENT, workshop, order("shop: {}", "image"));
      assertThat(refused.findings())
          .extracting(Finding::code)
          .containsExactly("configuration-is-kubespheres");
      assertThat(refused.changes()).isEmpty();

      CLIENT.delete(Resource.DEPLOYMENTS, KS_INSTALLER);
      runs.run();
      awaitReady("Healthy");
      KubeObject well = configuration();
      assertThat(well.status().has("auditing")).isFalse();
      runs.run();
      assertThat(configuration()).as("nothing is written while all is well").isEqualTo(well);

      CLIENT.delete(Stored.CONFIGURATIONS, KS_INSTALLER);
      assertThat(runs.run()).isTrue();
    }
  }

  @Test
  void aLaterApplyShowsWhatItOverwritesButNoValues() throws InterruptedException {
    store("shop: {word: first}");
    assertThat(Installation.plan(CLIENT, workshop, order("shop: {word: first}", "")).changes())
        .isEmpty();
    patch("{metadata: {annotations: {slipway.dev/delete-volumes: 'true', mine: kept}}}");

    Installation later = Installation.plan(CLIENT, workshop, order("shop: {word: second}", ""));
    assertThat(later.changes())
        .flatMap(Proposal.Change::objects)
        .containsExactly(
            "~ ClusterConfiguration kubesphere-system/ks-installer: metadata.annotations.slipway.dev/delete-volumes",
            "~ ClusterConfiguration kubesphere-system/ks-installer: spec.shop.word");
    later.apply(() -> Progress.SILENT);
    assertThat(Json.text(configuration().spec().at("/shop/word"))).isEqualTo("second");
    assertThat(configuration().annotation("mine")).isEqualTo("kept");
  }

  private static Installation.Order order(String spec, String image) {
    JsonNode document = Yaml.parse("{spec: {" + QUIET + ", " + spec + "}}");
    return new Installation.Order(
        Platform.read(CATALOGUE, document), Choices.NONE, image, Map.of());
  }

  /** As an apply does, but with no operator of the cluster's own. */
  private static void store(String spec) throws InterruptedException {
    Map<String, String> annotations = Annotations.lasting(Choices.NONE, Builder.OTHER);
    try (var _ = Engine.lock(CLIENT, "test", _ -> {})) {
      for (Storing.Write write :
          new Storing(CLIENT)
              .store(order(spec, "").platform().document(), annotations, CATALOGUE.texts())) {
        Plan.of(List.of(write.step())).run(Progress.SILENT, _ -> List.of()).throwIfFailed();
      }
    }
  }

  private void start() {
    operator =
        Thread.startVirtualThread(
            () -> {
              try {
                new Operator(CLIENT, workshop, "operator").run();
              } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
              }
            });
  }

  private static void patch(String yaml) {
    CLIENT.merge(Stored.CONFIGURATIONS, Stored.CONFIGURATION, Yaml.parse(yaml));
  }

  private static KubeObject configuration() {
    return CLIENT.get(Stored.CONFIGURATIONS, Stored.CONFIGURATION).orElseThrow();
  }

  private static KubeObject shop() {
    return CLIENT.get(Resource.DEPLOYMENTS, SHOP).orElseThrow();
  }

  private static int revision() {
    return Revision.latest(CLIENT, SHOP).orElseThrow().number();
  }

  private static String conditions() {
    return configuration().status().path("conditions").toString();
  }

  private static void awaitReady(String reason) {
    eventually(
        () -> {
          KubeObject object = configuration();
          JsonNode ready = object.status().at("/conditions/0");
          assertThat(Json.text(ready.path("reason"))).as(ready.toString()).isEqualTo(reason);
          assertThat(Json.number(ready.path("observedGeneration"))).isEqualTo(object.generation());
        });
  }

  private static void eventually(ThrowingRunnable assertion) {
    await()
        .pollInSameThread()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .untilAsserted(assertion);
  }
}
