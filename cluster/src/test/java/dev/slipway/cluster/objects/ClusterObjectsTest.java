package dev.slipway.cluster.objects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.blueprint.Specs;
import dev.slipway.cluster.config.KubeVip;
import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Dns;
import dev.slipway.core.json.Json;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ClusterObjectsTest {
  private static final Dns CUSTOM =
      new Dns(
          "192.0.2.5 git.corp.test",
          "",
          "log",
          "rewrite name a.test b.test",
          List.of("192.0.2.53", "192.0.2.54"),
          List.of(
              new Dns.Zone(
                  List.of("corp.test", "lab.test:53"),
                  List.of("192.0.2.55"),
                  5,
                  List.of("name x.corp.test y.corp.test"))),
          List.of(new Dns.Zone(List.of("near.test"), List.of("192.0.2.56"), 0, List.of())));

  private static final Server SERVER = Servers.bare("cluster-objects");

  @Test
  void areAcceptedAndUnchangedByASecondApply() {
    Specs specs = Specs.highlyAvailable();
    specs.nodeLocalDns = true;
    specs.dns = CUSTOM;
    specs.serviceRanges = List.of("10.96.0.0/12");
    assertThat(ClusterObjects.of(specs.blueprint()))
        .extracting(Bundle::id)
        .containsExactly("dns", "node-local-dns", "bridge");
    try (KubeClient client = client()) {
      List<KubeObject> first = objects(specs).map(client::apply).toList();
      assertThat(objects(specs).map(client::apply)).containsExactlyElementsOf(first);
      assertThat(objects(specs).toList())
          .zipSatisfy(first, (sent, stored) -> assertKept(sent, stored.json()));
    }
    assertThat(
            SERVER.kubectl(
                "auth", "can-i", "watch", "nodes", "--as=someone", "--as-group=system:nodes"))
        .startsWith("yes");
  }

  @Test
  void kubeVipIsAValidPod(@TempDir Path folder) throws IOException {
    Specs specs = Specs.highlyAvailable();
    specs.endpoint = Specs.endpoint(ApiEndpoint.Balancer.KUBE_VIP, "192.0.2.99", 6443);
    Path file = Files.writeString(folder.resolve("pod.yaml"), KubeVip.manifest(specs.blueprint()));
    SERVER.kubectl("create", "serviceaccount", "default", "-n", "kube-system");
    assertThat(
            SERVER.kubectl(
                "create",
                "--dry-run=server",
                "--validate=strict",
                "-o",
                "yaml",
                "-f",
                file.toString()))
        .contains("value: 192.0.2.99");
  }

  @Test
  void rollsCoreDnsOutWhenItsHostsChange() {
    Specs other = Specs.small();
    other.dns = new Dns("192.0.2.5 a.test", "", "", "", List.of(), List.of(), List.of());
    JsonNode before = coreDns(other).at("/spec/template");
    other.dns = new Dns("192.0.2.6 a.test", "", "", "", List.of(), List.of(), List.of());
    assertThat(coreDns(other).at("/spec/template")).isNotEqualTo(before);
  }

  @Test
  void runsOneCoreDnsOnASingleNode() {
    assertThat(Json.number(coreDns(Specs.small()).at("/spec/replicas"))).isEqualTo(2);
    Specs single = Specs.small().with(it -> it.hosts = it.hosts.subList(0, 1));
    assertThat(Json.number(coreDns(single).at("/spec/replicas"))).isEqualTo(1);
  }

  @Test
  void putsTheUsersNamesIntoTheCorefiles() {
    ClusterSpec spec = Specs.small().with(it -> it.dns = CUSTOM).spec();
    assertThat(Corefile.cluster(spec))
        .startsWith(
            """
            corp.test lab.test:53 {
                errors
                hosts /etc/coredns/hosts {
                    fallthrough
                }
                rewrite name x.corp.test y.corp.test
                forward . 192.0.2.55
                cache 5
                loadbalance
            }
            .:53 {
                log
            """)
        .contains("    rewrite name a.test b.test\n", "forward . 192.0.2.53 192.0.2.54 {")
        .doesNotContain("near.test");
    assertThat(Corefile.nodeLocal(spec))
        .contains("near.test {\n    errors\n    bind 169.254.25.10\n", "forward . 10.233.0.3 {");
  }

  /** The server may add to what was sent, but drops and respells none of it. */
  private static void assertKept(JsonNode sent, JsonNode stored) {
    if (sent.isObject()) {
      sent.forEachEntry((key, value) -> assertKept(value, stored.path(key)));
    } else if (sent.isArray()) {
      assertThat(sent.valueStream().toList())
          .zipSatisfy(stored.valueStream().toList(), ClusterObjectsTest::assertKept);
    } else {
      assertThat(stored).hasToString(sent.toString());
    }
  }

  private static KubeClient client() {
    return new KubeClient(Kubeconfig.read(SERVER.kubeconfig()).endpoint());
  }

  private static JsonNode coreDns(Specs specs) {
    return ClusterObjects.of(specs.blueprint()).getFirst().objects().getLast();
  }

  private static Stream<ObjectNode> objects(Specs specs) {
    return ClusterObjects.of(specs.blueprint()).stream()
        .flatMap(bundle -> bundle.objects().stream());
  }
}
