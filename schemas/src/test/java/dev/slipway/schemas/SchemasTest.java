package dev.slipway.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slipway.aws.kops.KopsFiles;
import dev.slipway.components.catalogue.Catalogue;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.hosts.kubekey.KubeKeyFiles;
import dev.slipway.hosts.kubekey.Overrides;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class SchemasTest {
  private static final Path ROOT = Path.of(System.getProperty("slipway.root"));
  private static final Schemas SCHEMAS = new Schemas(List.of());
  private static final Validator ALL = new Validator(SCHEMAS.ofAll());

  private static ObjectNode document(String word, String spec) {
    Kind kind =
        SCHEMAS.kinds().stream().filter(it -> it.word().equals(word)).findFirst().orElseThrow();
    return Json.object()
        .put("apiVersion", kind.apiVersions().getFirst())
        .put("kind", kind.name())
        .set("spec", Yaml.parse(spec));
  }

  private static List<Path> yamlFiles(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".yaml")).sorted().toList();
    }
  }

  private static Path corpus() {
    String folder = System.getenv("SLIPWAY_CORPUS");
    assumeTrue(folder != null, "SLIPWAY_CORPUS is not set");
    return Path.of(folder);
  }

  private static Optional<Kind> kindOf(JsonNode document) {
    return SCHEMAS.kinds().stream()
        .filter(
            kind ->
                kind.name().equals(Json.text(document.path("kind")))
                    && kind.apiVersions().contains(Json.text(document.path("apiVersion"))))
        .findFirst();
  }

  /** Whether {@code check} too refuses one of its keys or choices. */
  private static boolean isRefused(Path file) {
    List<Document> documents = Yaml.read(file);
    KopsFiles.Result kops = KopsFiles.of(documents, LocalDate.of(2026, 1, 1));
    KubeKeyFiles.Result kubeKey =
        KubeKeyFiles.of(kops.others(), Map.of(), Overrides.NONE).withoutCredentials();
    return Stream.concat(kops.findings().stream(), kubeKey.findings().stream())
        .anyMatch(
            finding ->
                finding.isError()
                    && finding
                        .code()
                        .matches("\\w+-key|field-missing|unknown-value|(cloud-)?not-supported"));
  }

  private static List<String> complaintsAbout(List<Path> files) {
    return files.stream()
        .flatMap(
            file ->
                Yaml.read(file).stream()
                    .flatMap(document -> ALL.complaints(document.root()).stream())
                    .filter(_ -> !isRefused(file))
                    .map(complaint -> file.getFileName() + " " + complaint))
        .toList();
  }

  @Test
  void theyAreSchemasOfDraftSeven() {
    assertThat(Validator.ofSchemas().complaints(SCHEMAS.ofAll())).isEmpty();
    assertThat(Validator.ofSchemas().complaints(Yaml.parse("{type: text}"))).isNotEmpty();
  }

  @Test
  void eachStandsAlone() {
    for (Kind kind : SCHEMAS.kinds()) {
      ObjectNode schema = SCHEMAS.of(kind);
      assertThat(schema.findValuesAsString("$ref"))
          .allSatisfy(
              reference ->
                  assertThat(schema.at(reference.substring(1)).isObject()).as(reference).isTrue());
      assertThat(new Validator(schema).complaints(Yaml.parse("{kind: Pod}")))
          .as(kind.word())
          .anyMatch(complaint -> complaint.startsWith("/kind"));
    }
    assertThat(SCHEMAS.kinds()).extracting(Kind::word).doesNotHaveDuplicates();
  }

  @Test
  void everyKeyIsDescribed() {
    List<String> bare = new ArrayList<>();
    collectBare(SCHEMAS.ofAll().path("definitions"), "", bare);

    assertThat(bare).isEmpty();
  }

  private static void collectBare(JsonNode node, String path, List<String> bare) {
    node.properties()
        .forEach(
            entry -> {
              JsonNode inner = entry.getValue();
              String description = Json.text(inner.path("description"));
              if (path.endsWith("/properties")
                  && (description.isEmpty() || description.equals(InstallerKeys.UNDESCRIBED))) {
                bare.add(path + "/" + entry.getKey());
              }
              collectBare(inner, path + "/" + entry.getKey(), bare);
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cases",
        "examples",
        "components/src/main/resources/dev/slipway/components/catalogue"
      })
  void ourOwnFilesValidate(String folder) throws IOException {
    List<Path> files = yamlFiles(ROOT.resolve(folder));

    assertThat(files).isNotEmpty();
    assertThat(complaintsAbout(files)).isEmpty();
  }

  @Test
  void realUsersFilesValidate() throws IOException {
    List<Path> files = yamlFiles(corpus());

    assertThat(files).hasSizeGreaterThan(50);
    // One user's policy has a real typo.
    assertThat(complaintsAbout(files)).singleElement().asString().contains("'nnamespace'");
  }

  /** Doubles the last letter of each key that the schema knows, once for each place in a kind. */
  @Test
  void aTypoInAnyKeyOfThoseFilesIsFound() throws IOException {
    List<ObjectNode> valid =
        yamlFiles(corpus()).stream()
            .flatMap(file -> Yaml.read(file).stream())
            .map(document -> document.root().asObject())
            .filter(document -> ALL.complaints(document).isEmpty())
            .toList();
    Set<String> tried = new HashSet<>();
    List<String> missed = new ArrayList<>();
    Outline outline = new Outline(List.of());
    for (Kind kind : Schemas.READ) {
      List<Probes.Place> places = new Probes(outline, kind).places();
      for (ObjectNode document :
          valid.stream().filter(it -> kindOf(it).equals(Optional.of(kind))).toList()) {
        places.stream()
            .map(Probes.Place::pointer)
            .filter(
                pointer ->
                    !document.at(pointer).isMissingNode()
                        && !pointer.startsWith("/spec/roleGroups/")
                        && tried.add(kind.word() + pointer))
            .filter(pointer -> ALL.complaints(misspelt(document, pointer)).isEmpty())
            .forEach(pointer -> missed.add(kind.word() + pointer));
      }
    }

    assertThat(tried).hasSizeGreaterThan(400);
    assertThat(missed).isEmpty();
  }

  private static ObjectNode misspelt(ObjectNode document, String pointer) {
    return Probes.with(
        Probes.with(document, pointer, null),
        pointer + pointer.charAt(pointer.length() - 1),
        document.at(pointer));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      kubekey-cluster       | {Kubernetes: {MAXPODS: "200", masqueradeAll: "Yes", proxyMode: IPVS}}
      kubekey-cluster       | {hosts: {name: 7, password: 0123, taints: "a:NoSchedule", bastion: false}}
      kubekey-cluster       | {hosts: [{arch: x86_64, bastion: {address: a, bastion: {address: b}}}]}
      kubekey-cluster       | {roleGroups: {worker: null, gpu: node1}, registry: "", x-login: {user: a}}
      kubekey-cluster       | {kubernetes: {podPidsLimit: -1, version: 1.30, imageRepo: kubesphere}}
      cluster-configuration | {console: {port: "30880"}, monitoring: {prometheusReplicas: 2}}
      propagation-policy    | {resourceSelectors: [{apiVersion: v1, kind: Secret}], placement: null}
      federated-resource-quota | {overall: {cpu: 2, memory: 1Gi}}
      """)
  void whatTheReadersForgiveValidates(String kind, String spec) {
    assertThat(ALL.complaints(document(kind, spec))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      kubekey-cluster       | {kubernetes: {maxPod: 0}}                    | maxPod
      kubekey-cluster       | {network: {maxPods: 200}}                    | maxPods
      kubekey-cluster       | {network: {plugin: calcio}}                  | /spec/network/plugin
      kubekey-cluster       | {kubernetes: {maxPods: many}}                | /spec/kubernetes/maxPods
      kubekey-cluster       | {kubernetes: {masqueradeAll: ture}}          | /spec/kubernetes/masqueradeAll
      kubekey-cluster       | {kubernetes: v1.34.3}                        | /spec/kubernetes
      kubekey-cluster       | {hosts: [{port: 70000}]}                     | /spec/hosts/0/port
      kubekey-cluster       | {hosts: {adress: a}}                         | adress
      kubekey-cluster       | {hosts: [{bastion: {bastion: {usr: a}}}]}    | usr
      kubekey-manifest      | {arches: amd65}                              | /spec/arches
      kops-instance-group   | {role: Worker}                               | /spec/role
      kops-instance-group   | {role: Node, kubelet: {maxPod: 1}}           | maxPod
      kops-instance-group   | {minSize: 1}                                 | role
      cluster-configuration | {logging: {enabeld: true}}                   | enabeld
      propagation-policy    | {resourceSelectors: [], placment: {}}        | placment
      propagation-policy    | {resourceSelectors: [{kind: Secret}]}        | apiVersion
      propagation-policy    | {resourceSelectors: [], preemption: always}  | /spec/preemption
      karmada-cluster       | {syncMode: Push, zoness: [a]}                | zoness
      """)
  void aMistakeIsNamed(String kind, String spec, String named) {
    assertThat(ALL.complaints(document(kind, spec)))
        .anyMatch(complaint -> complaint.contains(named));
  }

  @Test
  void aWrongKindOrVersionInOneOfOurGroupsIsNamed() {
    assertThat(
            ALL.complaints(
                Yaml.parse("{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicyy}")))
        .anyMatch(complaint -> complaint.startsWith("/kind"));
    assertThat(
            ALL.complaints(Yaml.parse("{apiVersion: kops.k8s.io/v1alpha1, kind: SSHCredential}")))
        .anyMatch(complaint -> complaint.startsWith("/apiVersion"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{apiVersion: apps/v1, kind: Deployment, spec: {replicas: 1}}",
        "{apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, spec: {paused: true}}",
        "{apiVersion: kubeadm.k8s.io/v1beta4, kind: ClusterConfiguration, clusterName: a}",
        "{apiVersion: config.karmada.io/v1alpha1, kind: KarmadaInitConfig, spec: {}}",
        "{replicaCount: 1}",
        "[a, b]",
        "null"
      })
  void documentsOfOtherProgramsPass(String document) {
    assertThat(ALL.complaints(Yaml.parse(document))).isEmpty();
  }

  @Test
  void aUsersEntriesAddTheirSettings() {
    Catalogue own =
        Catalogue.empty()
            .withTexts(
                Map.of(
                    "shop.yaml",
                    """
        apiVersion: slipway.dev/v1alpha1
        kind: CatalogueEntry
        name: shop
        settings: {shop.size: {choices: [1, "2.x (big)"], default: 1}}
        releases: [{name: shop, namespace: shop, objects: ["${{ shop.size }}"]}]
        """));
    Validator extended = new Validator(new Schemas(own.ownSettings()).ofAll());

    assertThat(ALL.complaints(document("cluster-configuration", "{shop: {size: 1}}"))).isNotEmpty();
    assertThat(extended.complaints(document("cluster-configuration", "{shop: {size: 1}}")))
        .isEmpty();
    assertThat(extended.complaints(document("cluster-configuration", "{shop: {size: 2.x (big)}}")))
        .isEmpty();
    assertThat(extended.complaints(document("cluster-configuration", "{shop: {size: 2ax big}}")))
        .isNotEmpty();
  }
}
