package dev.slipway.cluster.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.blueprint.Specs;
import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Role;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class KubeadmConfigTest {
  private static final int INIT = 0;
  private static final int CLUSTER = 1;
  private static final int KUBELET = 2;
  private static final int PROXY = 3;

  @Test
  void uploadsTheSameFromEveryNode() {
    Specs specs = Specs.highlyAvailable().with(it -> it.etcdPort = 3379);
    List<JsonNode> shared = documents(specs, 1).subList(CLUSTER, PROXY + 1);
    assertThat(documents(specs, 5).subList(CLUSTER, PROXY + 1)).isEqualTo(shared);
    assertThat(shared.toString()).doesNotContain("@SLIPWAY", "initial-cluster");
  }

  @ParameterizedTest
  @ValueSource(strings = {"123", "true", "1e3", "null", "fd00::", "::1", "1:2:3:4:5:6:7:8"})
  void keepsBoundValuesText(String value) {
    Specs specs = Specs.small();
    String text = KubeadmConfig.render(specs.blueprint(), specs.node(1));
    JsonNode init = Yaml.parseAll(text.replace(Node.NAME, value).replace(Node.IP, value)).get(INIT);
    assertThat(Json.text(init.at("/nodeRegistration/name"))).isEqualTo(value);
    assertThat(Json.text(init.at("/localAPIEndpoint/advertiseAddress"))).isEqualTo(value);
  }

  @Property(seed = "1", tries = 100)
  void keepsHostileFlagsText(
      @ForAll("hostile") String name, @ForAll("hostile") String value, @ForAll boolean old) {
    Specs specs = Specs.small();
    specs.version = new Version(1, old ? 30 : 31, 0);
    specs.schedulerFlags = List.of(new Kubernetes.Flag(name, value));
    List<JsonNode> documents = documents(specs, 1);
    assertThat(documents).hasSize(4);
    assertThat(documents.get(CLUSTER).at("/scheduler/extraArgs"))
        .isEqualTo(
            Json.tree(old ? Map.of(name, value) : List.of(Map.of("name", name, "value", value))));
  }

  @Provide
  Arbitrary<String> hostile() {
    return Arbitraries.of(
            "\n", "---", "\r", ": ", " #", "'", "\"", "\\", "&a", "*a", "!!", "{", "]", "no", "1",
            "$(x)", "\t", " ", "<<")
        .list()
        .ofMinSize(1)
        .ofMaxSize(6)
        .map(parts -> String.join("", parts));
  }

  @Test
  void repeatsFlagsWhereTheFormatCanAndAddsUpGates() {
    Specs specs = Specs.small();
    specs.featureGates = Map.of("B", true, "A", false);
    specs.apiServerFlags =
        Specs.flags("tls-sni-cert-key=a", "feature-gates=C=true", "tls-sni-cert-key=b");
    assertThat(
            documents(specs, 1).get(CLUSTER).at("/apiServer/extraArgs").findValuesAsString("value"))
        .containsExactly("A=false,B=true,C=true", "a", "b");
    specs.version = new Version(1, 30, 0);
    assertThat(Json.stringMap(documents(specs, 1).get(CLUSTER).at("/apiServer/extraArgs")))
        .containsEntry("tls-sni-cert-key", "b");
  }

  @Test
  void registersWithEveryTaintThatTheFileGives() {
    Specs specs = Specs.small();
    specs.kubeletFlags = Specs.flags("register-with-taints=c=3:NoExecute");
    specs
        .kubeletConfiguration
        .putArray("registerWithTaints")
        .addObject()
        .put("key", "b")
        .put("effect", "NoSchedule");
    Node node =
        new Node(
            "amd64",
            Set.of(Role.CONTROL_PLANE, Role.WORKER),
            Set.of(),
            List.of(new Host.Taint("a", "1", "NoSchedule")));
    assertThat(Kubelet.flags(specs.spec(), node).last("register-with-taints"))
        .contains("a=1:NoSchedule,b=:NoSchedule,c=3:NoExecute");
  }

  @Test
  void namesNoTaintsRatherThanLeavingThemToKubeadm() {
    assertThat(documents(Specs.small(), 2).get(INIT).at("/nodeRegistration/taints"))
        .isEqualTo(Json.array());
  }

  @Test
  void laysTheUsersConfigurationOverOurs() {
    Specs specs = Specs.small();
    specs.version = new Version(1, 35, 0);
    specs.proxyMode = Kubernetes.ProxyMode.IPVS;
    specs.endpoint = Specs.endpoint(ApiEndpoint.Balancer.KUBE_VIP, "192.0.2.99", 6443);
    specs.kubeletConfiguration.put("kind", "Other").put("maxPods", 50).putNull("podPidsLimit");
    specs.kubeProxyConfiguration.putObject("ipvs").put("scheduler", "lc");
    List<JsonNode> documents = documents(specs, 1);
    assertThat(Yaml.write(documents.get(KUBELET)))
        .contains("kind: KubeletConfiguration", "maxPods: 50", "failCgroupV1: false")
        .doesNotContain("podPidsLimit");
    assertThat(Yaml.write(documents.get(PROXY)))
        .contains("scheduler: lc", "192.0.2.99/32", "maxPerCore: 0");
    specs.resizesConntrack = true;
    assertThat(documents(specs, 1).get(PROXY).has("conntrack")).isFalse();
  }

  @Test
  void yieldsToTheUsersGeneralMaskSize() {
    Specs specs = Specs.small();
    specs.controllerManagerFlags = Specs.flags("node-cidr-mask-size=25");
    assertThat(
            documents(specs, 1)
                .get(CLUSTER)
                .at("/controllerManager/extraArgs")
                .findValuesAsString("name"))
        .containsExactly("node-cidr-mask-size");
  }

  @Test
  void mountsTheAuditPathsThatFlagsName() {
    Specs specs = Specs.small();
    specs.audit = true;
    specs.apiServerFlags = Specs.flags("audit-log-path=-", "audit-policy-file=/srv/policy.yaml");
    assertThat(documents(specs, 1).get(CLUSTER).findValuesAsString("hostPath"))
        .containsExactly("/srv/policy.yaml");
  }

  private static List<JsonNode> documents(Specs specs, int number) {
    return Yaml.parseAll(KubeadmConfig.render(specs.blueprint(), specs.node(number)));
  }
}
