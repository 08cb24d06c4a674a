package dev.slipway.fleetfile.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Sources;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleetfile.Mangling;
import dev.slipway.kube.object.KubeObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class FolderReaderTest {
  private static final Path ROOT = Path.of(System.getProperty("slipway.root"));
  private static final Path EXAMPLE = ROOT.resolve("examples/fleet");
  private static final String PLATFORM =
      "{apiVersion: installer.kubesphere.io/v1alpha1, kind: ClusterConfiguration, spec: {}}\n";

  @TempDir Path folder;

  @BeforeEach
  void copyTheExample() throws IOException {
    try (Stream<Path> files = Files.list(EXAMPLE)) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(file.getFileName()));
      }
    }
  }

  private static Folder read(Path path) {
    return FolderReader.read(Sources.read(List.of(path), _ -> {}), List.of(path), Map.of(), true)
        .orElseThrow();
  }

  private void edit(String file, String from, String to) throws IOException {
    String text = Files.readString(folder.resolve(file));
    assertThat(text).contains(from);
    Files.writeString(folder.resolve(file), text.replace(from, to));
  }

  @Test
  void samplesTakeTheirMembersNamesAndObjectsAreMarkedAndOrdered() {
    Folder read = read(folder);

    assertThat(read.findings()).isEmpty();

    assertThat(read.onHosts().clusters())
        .extracting(it -> it.spec().name())
        .containsExactly("east", "west");
    assertThat(read.objects())
        .extracting(it -> it.ref().toString())
        .containsExactly(
            "Namespace shop",
            "PropagationPolicy shop/web",
            "Service shop/web",
            "Deployment shop/web");
    assertThat(read.objects())
        .allMatch(it -> it.object().label("slipway.dev/fleet").equals("shop"));
  }

  @Test
  void theFleetsFileAloneBringsItsClustersAndIsNotTheWholeFolder() {
    Folder read = read(folder.resolve("fleet.yaml"));

    assertThat(read.names().values()).containsExactly("east", "west");
    assertThat(read.objects()).isEmpty();
    assertThat(read(folder).objects())
        .isNotEmpty()
        .noneMatch(it -> read.coverage().includes(it.object()))
        .allMatch(it -> read(folder).coverage().includes(it.object()));
  }

  @Test
  void anObjectOfAnotherFolderHasLeftOnlyIfThatIsNamedOrGone() throws IOException {
    Path apps = Files.createDirectory(folder.resolve("apps"));
    Path file =
        Files.writeString(
            apps.resolve("a.yaml"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}");
    List<Path> both = List.of(folder, apps);
    Folder read =
        FolderReader.read(Sources.read(both, _ -> {}), both, Map.of(), true).orElseThrow();
    KubeObject stored =
        read.objects().stream()
            .map(HubObject::object)
            .filter(it -> it.name().equals("a"))
            .findFirst()
            .orElseThrow();

    assertThat(stored.annotation("slipway.dev/from-folder")).isEqualTo("apps");
    assertThat(read.coverage().includes(stored)).isTrue();
    assertThat(read(folder).coverage().includes(stored)).isFalse();
    Files.delete(file);
    Files.delete(apps);
    assertThat(read(folder).coverage().includes(stored)).isTrue();
  }

  @Test
  void aClusterKeepsANameOfItsOwnOrTakesTheOneGiven() throws IOException {
    edit("east.yaml", "name: sample", "name: prod");
    edit("fleet.yaml", "file: west.yaml", "file: west.yaml\n      cluster: sample");
    Files.copy(ROOT.resolve("cases/aws-one-worker.yaml"), folder.resolve("aws.yaml"));
    Files.writeString(folder.resolve("platform.yaml"), PLATFORM);
    edit(
        "fleet.yaml",
        "  members:\n",
        "  members:\n    - {name: cloud, file: aws.yaml, components: platform.yaml}\n");
    edit("fleet.yaml", "file: east.yaml", "cluster: prod\n      components: platform.yaml");

    Folder read = read(folder);

    assertThat(read.findings())
        .noneMatch(it -> it.isError() || it.code().equals("components-unused"));
    assertThat(read.names().values()).containsExactly("prod", "demo.k8s.local", "sample");
    assertThat(read.onHosts().kubeSpheres()).containsOnlyKeys("prod");
    assertThat(read.components()).containsOnlyKeys("cloud");
    assertThat(read.objects()).hasSize(4);
  }

  @Test
  void aKopsClusterElsewhereBringsTheGroupsBesideIt() throws IOException {
    String[] parts =
        Files.readString(ROOT.resolve("cases/aws-one-worker.yaml")).split("\\n---\\n", 2);
    Path aws = Files.createDirectory(folder.resolve("aws"));
    Files.writeString(aws.resolve("cluster.yaml"), parts[0]);
    Files.writeString(aws.resolve("groups.yaml"), parts[1]);
    edit("fleet.yaml", "file: west.yaml", "file: aws/cluster.yaml");

    assertThat(read(folder).onAws().getFirst().groups()).hasSize(2);
  }

  @Test
  void addonsAndKubeconfigsAreNotForTheHubAndListsAreOpened() throws IOException {
    edit(
        "east.yaml",
        "  network:",
        "  addons: [{name: mine, sources: {yaml: {path: [addon.yaml]}}}]\n  network:");
    Files.writeString(
        folder.resolve("addon.yaml"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: addon}}");
    Files.writeString(folder.resolve("admin.yaml"), "{apiVersion: v1, kind: Config, clusters: []}");
    Files.writeString(
        folder.resolve("saved.yaml"),
        "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Secret, metadata: {name: s, uid: u}, stringData: {a: b}}]}");

    Folder read = read(folder);

    assertThat(read.findings()).isEmpty();
    assertThat(read.objects())
        .hasSize(5)
        .extracting(it -> (JsonNode) it.object().json())
        .contains(
            Yaml.parse(
                "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: default, labels: {slipway.dev/fleet: shop}}, data: {a: Yg==}}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      fleet.yaml  | file: west.yaml          | file: wset.yaml              | file-missing               | mean 'west.yaml'?
      fleet.yaml  | file: west.yaml          | file: web.yaml               | cluster-unknown            | KubeKey or kOps
      fleet.yaml  | file: west.yaml          | mode2:                       | cluster-unknown            | `file`
      fleet.yaml  | file: west.yaml          | cluster: sample              | cluster-unclear            | `file`
      fleet.yaml  | file: west.yaml          | file: ./east.yaml            | cluster-named-twice        | once
      west.yaml   | name: sample             | name: east                   | duplicate-cluster          | `cluster`
      west.yaml   | 192.0.2.12               | 192.0.2.11                   | host-in-two-clusters       | its own
      policy.yaml | kind: PropagationPolicy  | kind: PropogationPolicy      | unknown-kind               | PropagationPolicy of
      policy.yaml | policy.karmada.io/v1alpha1 | policy.karmada.io/v1       | unknown-kind               | v1alpha1
      policy.yaml | policy.karmada.io        | policy.karmda.io             | unknown-kind               | policy.karmada.io
      policy.yaml | clusterAffinity:         | clusterAfinity:              | misspelt-key               | mean 'clusterAffinity'?
      policy.yaml | Type: Divided            | Type: divided                | unknown-value              | mean 'Divided'?
      policy.yaml | matchLabels: {tier: web} | matchLabels: [web]           | wrong-type                 | indentation
      policy.yaml | {tier: web}              | {tier: wbe}                  | selector-matches-no-member | `labels`
      policy.yaml | Service, name: web       | Service, name: wbe           | policy-selects-nothing     | mean 'web'?
      policy.yaml | replicaSchedulingType: Divided | weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [wset]}, weight: 1}]} | member-unknown | mean 'west'?
      web.yaml    | kind: Deployment         | kind: Deploymnet             | unknown-kind               | Deployment of apps/v1
      web.yaml    | apiVersion: apps/v1      | apiVersion: extensions/v1beta1 | unknown-kind             | apps/v1
      web.yaml    | kind: Service            | Kind: Service                | object-incomplete          | a kind
      """)
  void aMistakeAcrossDocumentsIsFoundInItsFile(
      String file, String from, String to, String code, String fix) throws IOException {
    edit(file, from, to);

    assertThat(read(folder).findings())
        .filteredOn(it -> it.code().equals(code))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.fix()).contains(fix);
              assertThat(finding.position().file())
                  .endsWith(code.equals("duplicate-cluster") ? "fleet.yaml" : file);
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {apiVersion: slipway.dev/v1alpha1, kind: Fleet, metadata: {name: b}}                     | duplicate-fleet
      {apiVersion: v1, kind: Namespace, metadata: {name: shop}}                                | duplicate-object
      {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: b}}            | member-outside-fleet
      {apiVersion: batch/v1, kind: Job, metadata: {name: b}}                                   | workload-without-policy
      {apiVersion: v1, kind: ConfigMap, metadata: {name: b, labels: {a: 1}}}                   | wrong-type
      {apiVersion: kubekey.kubesphere.io/v1alpha2, kind: Cluster, metadata: {name: b}}         | cluster-not-in-fleet
      {apiVersion: installer.kubesphere.io/v1alpha1, kind: ClusterConfiguration}               | components-unused
      {replicaCount: 2}                                                                        | not-judged
      """)
  void noOtherFileIsPassedOverInSilence(String text, String code) throws IOException {
    Files.writeString(folder.resolve("zz.yaml"), text);

    assertThat(read(folder).findings()).extracting(Finding::code).containsExactly(code);
  }

  @Test
  void noPolicyOfTheOtherExamplesIsRefused() throws IOException {
    for (String name : List.of("autoscaling.yaml", "rollout.yaml", "nginx.yaml")) {
      Files.copy(
          ROOT.resolve("examples").resolve(name),
          folder.resolve("zz.yaml"),
          StandardCopyOption.REPLACE_EXISTING);

      assertThat(read(folder).findings())
          .as(name)
          .allMatch(it -> it.code().equals("member-unknown") || !it.isError());
    }
  }

  @Property(seed = "1", tries = 150)
  void anyValueAnywhereGivesFindingsWithLinesAndNoException(@ForAll long seed) {
    Random random = new Random(seed);
    List<Document> documents = new ArrayList<>(Sources.read(List.of(EXAMPLE), _ -> {}));
    int chosen = random.nextInt(documents.size());
    Document document = documents.get(chosen);
    Mangling.mangle(document.root(), random);
    documents.set(
        chosen, Yaml.read(document.position("").file(), Yaml.write(document.root())).getFirst());

    FolderReader.read(documents, List.of(EXAMPLE), Map.of(), true)
        .ifPresent(read -> assertThat(read.findings()).allMatch(it -> it.position() != null));
  }
}
