package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.local.Loopback;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** A folder with a Fleet, on the local hub with real API servers as members. */
class FleetFolderJourneyTest {
  private static final Path EXAMPLE =
      Path.of(System.getProperty("slipway.root"), "examples", "fleet-local");
  private static final String WEST =
      "{name: west, simulated: true, labels: {tier: web}, mode: Pull}";
  private static final Key SETTINGS = new Key("default", "settings");
  private static final Key WEB = new Key("default", "web");
  private static final String SHARED =
      """
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {colour: blue}
      ---
      apiVersion: v1
      kind: Secret
      metadata: {name: login}
      stringData: {password: hunter2}
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: PropagationPolicy
      metadata: {name: settings}
      spec:
        resourceSelectors: [{apiVersion: v1, kind: ConfigMap, name: settings}]
      """;
  private static final String CUSTOM =
      """
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: one, namespace: tools}
      ---
      apiVersion: v1
      kind: Namespace
      metadata: {name: tools}
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: ClusterPropagationPolicy
      metadata: {name: widgets}
      spec:
        resourceSelectors:
          - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, name: widgets.example.com}
          - {apiVersion: example.com/v1, kind: Widget}
      """;
  private static final String OVERRIDE =
      """
      apiVersion: policy.karmada.io/v1alpha1
      kind: OverridePolicy
      metadata: {name: web}
      spec:
        resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
        overrideRules:
          - targetCluster: {clusterNames: [east]}
            overriders: {imageOverrider: [{component: Registry, operator: replace, value: registry.invalid}]}
      """;

  @TempDir Path folder;
  private Slipway slipway;

  @BeforeEach
  void copyTheExample() throws IOException {
    slipway = new Slipway();
    for (String file : List.of("fleet.yaml", "web.yaml")) {
      Files.copy(EXAMPLE.resolve(file), folder.resolve(file));
    }
  }

  @AfterEach
  void close() throws IOException {
    slipway.close();
  }

  @Test
  void aFolderIsAppliedKeptPrunedAndDeleted() throws IOException {
    Server old = Servers.bare("folder-member");
    Files.copy(old.kubeconfig(), folder.resolve("old.yaml"));
    edit(
        "fleet.yaml",
        WEST,
        "{name: old, kubeconfig: old.yaml, labels: {tier: db, age: old}, region: eu}");
    Files.writeString(folder.resolve("shared.yaml"), SHARED);

    List<String> planned = changes("plan");
    assertThat(run("apply").codes()).containsExactly("not-confirmed");
    assertThat(slipway.processes()).isEmpty();
    Run applied = succeed("apply", "--yes");
    assertThat(idsIn(applied))
        .isEqualTo(planned)
        .containsSubsequence(
            "hub/start",
            "member/east/join",
            "member/old/join",
            "object/PropagationPolicy.policy.karmada.io/default/web/create",
            "object/Deployment.apps/default/web/create");
    assertThat(applied.out() + applied.err()).doesNotContain("hunter2");

    try (KubeClient hub = slipway.client("hub");
        KubeClient east = slipway.client("east");
        KubeClient member = new KubeClient(Kubeconfig.read(old.kubeconfig()).endpoint())) {
      assertThat(
              Json.number(
                  east.get(Resource.DEPLOYMENTS, WEB).orElseThrow().status().path("readyReplicas")))
          .isEqualTo(4);
      assertThat(member.get(Resource.CONFIG_MAPS, SETTINGS)).isPresent();
      Run again = Run.of(slipway.environment(), "apply", "-f", folder.toString());
      assertThat(again.out())
          .as(again.err())
          .contains("Fleet trial: nothing to change.", "Nothing was changed.");

      onlyTheFleetsOwnIsTakenAway(hub, member);

      assertThat(changes("delete", "--yes"))
          .containsSubsequence(
              "object/Deployment.apps/default/web/delete", "member/old/leave", "hub/purge");
      assertThat(member.list(Resource.SERVICE_ACCOUNTS, Query.in(Marks.CLUSTER_NAMESPACE)))
          .isEmpty();
    }
    assertThat(slipway.processes()).isEmpty();
    assertThat(changes("delete")).isEmpty();
  }

  private void onlyTheFleetsOwnIsTakenAway(KubeClient hub, KubeClient member) throws IOException {
    hub.merge(FleetResources.MEMBERS, Key.of("old"), Yaml.parse("metadata: {labels: {mine: own}}"));
    hub.create(
        Resource.CONFIG_MAPS,
        (ObjectNode)
            Yaml.parse(
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: copied, namespace: default, labels: {slipway.dev/fleet: trial}}}"));
    edit("fleet.yaml", ", age: old}, region: eu", "}");
    Files.writeString(
        folder.resolve("shared.yaml"),
        SHARED.substring(SHARED.indexOf("---")).replace("name: settings}]", "name: later}]"));
    assertThat(changes("apply", "--yes"))
        .containsExactly(
            "member/old/describe",
            "object/PropagationPolicy.policy.karmada.io/default/settings/update",
            "object/ConfigMap/default/settings/delete");
    assertThat(member.get(Resource.CONFIG_MAPS, SETTINGS)).isEmpty();
    assertThat(hub.get(Resource.CONFIG_MAPS, new Key("default", "copied"))).isPresent();
    KubeObject cluster = hub.get(FleetResources.MEMBERS, Key.of("old")).orElseThrow();
    assertThat(cluster.labels()).containsKeys("mine", "tier").doesNotContainKey("age");
    assertThat(cluster.spec().has("region")).isFalse();
  }

  @Test
  @Tag("long")
  void oneClustersFailureStopsNoOtherAndCausesAreNamed() throws IOException {
    Files.writeString(folder.resolve("custom.yaml"), CUSTOM);
    Files.writeString(
        folder.resolve("dead.yaml"),
        Files.readString(EXAMPLE.resolveSibling("fleet/east.yaml"))
            .replace(
                "address: 192.0.2.11, user: ubuntu, privateKeyPath: ~/.ssh/id_ed25519",
                "address: 127.0.0.1, internalAddress: 192.0.2.11, port: %d, user: nobody, password: none"
                    .formatted(Loopback.freePort())));
    edit("fleet.yaml", WEST, WEST + "\n    - {name: dead, file: dead.yaml}");

    Run partly = run("apply", "--yes");
    assertThat(
            Json.items(partly.json().path("findings"))
                .filter(it -> Json.text(it.path("severity")).equals("error")))
        .as(partly.out() + partly.err())
        .isNotEmpty()
        .allMatch(it -> it.toString().contains("dead"));
    assertThat(partly.json().at("/fleet/objects").toString())
        .contains(
            "{\"object\":\"Deployment default/web\",\"clusters\":[\"east\",\"west\"]}",
            "{\"object\":\"Widget tools/one\",\"clusters\":[\"east\",\"west\"]}");
    edit("fleet.yaml", "\n    - {name: dead, file: dead.yaml}", "");
    assertThat(succeed("plan").codes()).containsExactly("cluster-not-in-fleet");
    Files.delete(folder.resolve("dead.yaml"));

    edit("web.yaml", "replicas: 4", "replica: 4");
    assertThat(run("apply", "--yes").codes()).containsExactly("object-refused");
    edit("web.yaml", "replica: 4", "replicas: 4");
    Files.writeString(folder.resolve("override.yaml"), OVERRIDE);
    Run broken = run("apply", "--yes");
    assertThat(broken.codes())
        .as(broken.out() + broken.err())
        .contains("registry-unresolved")
        .doesNotContain("wait-deadline");
    Files.delete(folder.resolve("override.yaml"));
    assertThat(changes("apply", "--yes"))
        .containsExactly("object/OverridePolicy.policy.karmada.io/default/web/delete");

    slipway.run("kubectl", "create", "configmap", "foreign", "-n", "tools");
    slipway.run("down");
    Files.delete(folder.resolve("custom.yaml"));
    edit("fleet.yaml", "\n    - " + WEST, "");
    Run pruned = succeed("apply", "--yes");
    assertThat(idsIn(pruned))
        .contains("hub/resume", "member/west/leave", "object/Widget.example.com/tools/one/delete")
        .doesNotContain("object/Namespace/tools/delete");
    assertThat(pruned.codes()).contains("object-kept");
    try (KubeClient west = slipway.client("west")) {
      assertThat(west.get(Resource.DEPLOYMENTS, WEB)).isPresent();
    }

    slipway.run("up", "--members", "1");
    assertThat(succeed("delete", "--yes").codes()).contains("hub-still-used");
    assertThat(slipway.processes().keySet())
        .contains("hub-controllers", "member1-apiserver", "simulator")
        .noneMatch(it -> it.matches("(east|west)-.*"));
    assertThat(changes("delete")).isEmpty();
  }

  @Test
  @Tag("long")
  void anExistingHubAndMemberAreTakenOverAndOutlastTheFleet(@TempDir Path catalogue)
      throws IOException {
    slipway.run("up", "--members", "1");
    slipway.set("PATH", Servers.helm().getParent() + ":" + System.getenv("PATH"));
    edit(
        "fleet.yaml",
        "local: true",
        "existing: {kubeconfig: %s}".formatted(slipway.kubeconfig("hub")));
    edit("fleet.yaml", "\n    - " + WEST, "");
    edit(
        "fleet.yaml",
        "name: east, simulated: true",
        "name: member1, components: platform.yaml, kubeconfig: " + slipway.kubeconfig("member1"));
    Files.writeString(
        folder.resolve("platform.yaml"),
        "{apiVersion: installer.kubesphere.io/v1alpha1, kind: ClusterConfiguration}");
    String entries = "--catalog=" + smallCatalogue(catalogue);

    assertThat(changes("apply", "--yes", entries))
        .contains("member/member1/describe")
        .anyMatch(id -> id.startsWith("member1/"));
    try (KubeClient member = slipway.client("member1")) {
      assertThat(member.get(Resource.CONFIG_MAPS, new Key("tools", "console"))).isPresent();
      assertThat(changes("apply", entries)).isEmpty();
      edit("fleet.yaml", "name: trial", "name: other");
      assertThat(run("apply", "--yes", entries).codes()).contains("owned-by-another-fleet");
      edit("fleet.yaml", "name: other", "name: trial");

      assertThat(changes("delete", "--yes", entries))
          .contains("member/member1/leave")
          .noneMatch(id -> id.startsWith("hub/"));
      assertThat(member.get(Resource.CONFIG_MAPS, new Key("tools", "console"))).isEmpty();
      assertThat(member.get(Resource.DEPLOYMENTS, WEB)).isEmpty();
    }
    assertThat(changes("delete", entries)).isEmpty();
  }

  /** Its console is one ConfigMap, and nothing else is on. */
  private static Path smallCatalogue(Path top) throws IOException {
    Files.writeString(
        Files.createDirectories(top.resolve("chart/templates")).resolve("all.yaml"),
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: console}}");
    Files.writeString(
        top.resolve("chart/Chart.yaml"), "{apiVersion: v2, name: small, version: 1.0.0}");
    Path entries = Files.createDirectory(top.resolve("entries"));
    for (String name : List.of("console", "monitoring", "local-storage")) {
      Files.writeString(
          entries.resolve(name + ".yaml"),
          "{apiVersion: slipway.dev/v1alpha1, kind: CatalogueEntry, name: %1$s, when: %2$s, releases: [{name: %1$s, namespace: tools, chart: {path: ../chart}}]}"
              .formatted(name, name.equals("console")));
    }
    return entries;
  }

  private void edit(String file, String from, String to) throws IOException {
    String text = Files.readString(folder.resolve(file));
    assertThat(text).contains(from);
    Files.writeString(folder.resolve(file), text.replace(from, to));
  }

  private Run run(String... words) {
    return Run.of(
        slipway.environment(),
        Stream.concat(Stream.of(words), Stream.of("-f", folder.toString(), "-o", "json"))
            .toArray(String[]::new));
  }

  private Run succeed(String... words) {
    Run run = run(words);
    assertThat(run.exitCode()).as("%s%n%s", run.out(), run.err()).isZero();
    return run;
  }

  private List<String> changes(String... words) {
    return idsIn(succeed(words));
  }

  private static List<String> idsIn(Run run) {
    return Json.items(run.json().path("changes")).map(it -> Json.text(it.path("id"))).toList();
  }
}
