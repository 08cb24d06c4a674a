package dev.slipway.fleet.override;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.OverridePolicy;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The override policies of Karmada's users and examples do what they say. */
class CorpusTest {
  private static final String POD = "/spec/template/spec/containers/0";

  /** What a file's policies make of a template, at one path on one cluster. */
  record Case(
      String file, String template, String cluster, String labels, String path, String expected) {}

  static List<Case> cases() {
    return Stream.concat(examples().stream(), usersFiles().stream()).toList();
  }

  private static List<Case> examples() {
    return List.of(
        new Case(
            "docs-field-overrider",
            "v1 ConfigMap default any",
            "any",
            "{}",
            "/data/config.yaml",
            "\"app:\\n  database:\\n    port: \\\"3306\\\"\\n\""),
        nginx("example-clusteroverridepolicy", "member1", "{}", "/spec/replicas", "1"),
        nginx(
            "example-override",
            "dc-1-cluster-2",
            "{failuredomain.kubernetes.io/region: dc1}",
            POD + "/image",
            "dc-1.registry.io/nginx:1.17.0-alpine"),
        nginx("example-override", "dc-1-cluster-2", "{}", POD + "/image", "nginx:1"),
        nginx(
            "example-overridepolicy_command",
            "member1",
            "{}",
            "/spec/template/spec/containers/1/command",
            "[sh, test]"),
        nginx(
            "example-overridepolicy_image",
            "a",
            "{location: us}",
            POD + "/image",
            "fictional.registry.us/nginx:1"),
        nginx(
            "example-overridepolicy_image",
            "a",
            "{location: cn}",
            POD + "/image",
            "fictional.registry.cn/nginx:1"),
        nginx(
            "sample-nginx-overridepolicy",
            "member2",
            "{}",
            "/metadata/labels",
            "{bar: test, env: skoala-dev, env-stat: skoala-stage}"),
        nginx(
            "sample-nginx-overridepolicy",
            "member1",
            "{}",
            "/metadata/annotations",
            "{env: skoala-stage}"),
        guestbook("/spec/size", "4"),
        guestbook("/metadata/annotations", "{OverridePolicy: test}"));
  }

  private static List<Case> usersFiles() {
    return List.of(
        promtail(1),
        promtail(2),
        new Case(
            "user-prodanlabs-nginx-op",
            "apps/v1 StatefulSet default nginx",
            "dev-cluster-02",
            "{}",
            "/spec/ordinals/start",
            "3"),
        prometheus("member4"),
        prometheus("member5"));
  }

  private static Case nginx(
      String file, String cluster, String labels, String path, String expected) {
    return new Case(file, "apps/v1 Deployment default nginx", cluster, labels, path, expected);
  }

  private static Case guestbook(String path, String expected) {
    return new Case(
        "sample-guestbooks-overridepolicy",
        "webapp.my.domain/v1 Guestbook default a",
        "member1",
        "{}",
        path,
        expected);
  }

  private static Case promtail(int member) {
    return new Case(
        "user-prodanlabs-loki-promtail-ds-op",
        "apps/v1 DaemonSet loki loki-promtail",
        "member-cluster-" + member,
        "{}",
        POD + "/args",
        ("[-a, -client.external-labels=cluster=member-cluster-%d, -client.tenant-id=pro,"
                + " '-client.url=http://<loki-addr>/api/prom/push']")
            .formatted(member));
  }

  private static Case prometheus(String member) {
    return new Case(
        "user-prodanlabs-prometheus-op",
        "apps/v1 StatefulSet monitoring prometheus",
        member,
        "{}",
        POD + "/env",
        "[{name: CLUSTER_NAME, value: " + member + "}]");
  }

  /** One body for all kinds, with every field that some policy changes. */
  private static ObjectNode template(String identity) {
    return Fixtures.tree(
        """
        apiVersion: %s
        kind: %s
        metadata: {namespace: %s, name: %s, labels: {for: a, bar: a}, annotations: {bom: a}}
        data: {config.yaml: 'app: {database: {port: 5432}}'}
        spec:
          size: 2
          replicas: 2
          ordinals: {start: 0}
          template:
            spec:
              containers:
              - {name: promtail, image: 'nginx:1', args: [-a]}
              - {name: alpine, image: alpine, command: [sh]}
        """
            .formatted((Object[]) identity.split(" ")));
  }

  private static Path folder() {
    String corpus = System.getenv("SLIPWAY_CORPUS");
    assumeTrue(
        corpus != null && Files.isDirectory(Path.of(corpus, "karmada")),
        "SLIPWAY_CORPUS does not name a folder of real users' files");
    return Path.of(corpus, "karmada");
  }

  /** A namespaced policy without a namespace gets the given one, as with {@code kubectl -n}. */
  private static List<OverridePolicy> policies(Path file, String namespace) throws IOException {
    List<OverridePolicy> policies = new ArrayList<>();
    for (JsonNode document : Yaml.parseAll(Files.readString(file))) {
      String kind = Json.text(document.path("kind"));
      if (kind.equals("OverridePolicy")) {
        document.withObjectProperty("metadata").putIfAbsent("namespace", Json.tree(namespace));
      }
      if (kind.endsWith("OverridePolicy")) {
        policies.add(OverridePolicy.of(new KubeObject((ObjectNode) document)));
      }
    }
    return policies;
  }

  private static ObjectNode apply(String file, ObjectNode manifest, Cluster cluster)
      throws IOException {
    KubeObject template = new KubeObject(manifest);
    List<OverridePolicy> policies =
        policies(folder().resolve(file + ".yaml"), template.namespace());
    Overrides.apply(manifest, cluster, Overrides.matching(template, policies));
    return manifest;
  }

  @ParameterizedTest
  @MethodSource("cases")
  void doesWhatItSays(Case example) throws IOException {
    ObjectNode manifest =
        apply(
            example.file(),
            template(example.template()),
            Fixtures.cluster(example.cluster(), example.labels()));
    assertThat(manifest.at(example.path())).isEqualTo(Yaml.parse(example.expected()));
    if (!example.cluster().equals("any")) {
      assertThat(
              (Object)
                  apply(
                      example.file(),
                      template(example.template()),
                      Fixtures.cluster("other", "{}")))
          .isEqualTo(template(example.template()));
    }
  }

  @Test
  void everyFileWithAnOverridePolicyHasACase() throws IOException {
    Set<String> files = new TreeSet<>();
    try (Stream<Path> all = Files.list(folder())) {
      for (Path file : all.filter(path -> path.toString().endsWith(".yaml")).toList()) {
        if (!policies(file, "default").isEmpty()) {
          files.add(file.getFileName().toString().replace(".yaml", ""));
        }
      }
    }
    assertThat(cases()).extracting(Case::file).hasSameElementsAs(files);
  }

  @Test
  void aPolicyWithoutSelectorsSaysWhyItReachedAnObjectThatLacksItsPath() throws IOException {
    List<OverridePolicy> policies =
        policies(folder().resolve("docs-field-overrider.yaml"), "default");
    ObjectNode service = Resource.SERVICES.blank(new Key("default", "a"));
    assertThatThrownBy(() -> Overrides.apply(service, Fixtures.cluster("a", "{}"), policies))
        .hasMessageContainingAll("has no resourceSelectors", "/data does not exist");
  }
}
