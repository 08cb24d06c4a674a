package dev.slipway.components.network;

import static dev.slipway.cluster.spec.Network.Plugin.CALICO;
import static dev.slipway.cluster.spec.Network.Plugin.CILIUM;
import static dev.slipway.cluster.spec.Network.Plugin.FLANNEL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Network;
import dev.slipway.components.Blueprints;
import dev.slipway.components.chart.ChartInstall;
import dev.slipway.core.download.Artifact;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class NetworkChartsTest {
  private static final List<String> DUAL_STACK = List.of("10.233.64.0/18", "fd00:2::/108");
  private final Blueprints given = new Blueprints();

  @Test
  void bridgeAndNoneHaveNoChart() {
    assertThat(NetworkCharts.of(given.build(Network.Plugin.BRIDGE))).isEmpty();
    assertThat(NetworkCharts.of(given.build(Network.Plugin.NONE))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "CALICO, 24, Calico 3.26.5, github.com/projectcalico/calico/releases/download/v3.26.5/tigera-operator-v3.26.5.tgz",
    "CALICO, 60, Calico 3.31.7, github.com/projectcalico/calico/releases/download/v3.31.7/tigera-operator-v3.31.7.tgz",
    "CILIUM, 29, Cilium 1.16.19, helm.cilium.io/cilium-1.16.19.tgz",
    "CILIUM, 30, Cilium 1.18.12, helm.cilium.io/cilium-1.18.12.tgz",
    "FLANNEL, 34, Flannel 0.28.9, github.com/flannel-io/flannel/releases/download/v0.28.9/flannel.tgz"
  })
  void theChartSuitsTheRelease(Network.Plugin plugin, int minor, String description, String url) {
    given.minor = minor;

    assertThat(chart(plugin).description()).isEqualTo(description);
    assertThat(chart(plugin).downloads()).map(Artifact::url).hasSize(2).endsWith("https://" + url);
  }

  @ParameterizedTest
  @EnumSource(names = {"CALICO", "CILIUM", "FLANNEL"})
  void everyImageMovesToAPrivateRegistry(Network.Plugin plugin) {
    given.privateRegistry = "registry.example:5000/mirror";
    given.namespaceOverride = "all";

    assertThat(chart(plugin).images())
        .isNotEmpty()
        .allMatch(image -> image.matches("registry.example:5000/mirror/all/[\\w-]+:v[\\w.-]+"));
    assertThat(chart(plugin).values().toString()).contains("mirror/all").doesNotContain(".io/");
  }

  @Test
  void calicoHasAPoolForEachFamily() {
    given.podRanges = DUAL_STACK;
    given.calico =
        new Network.Calico("CrossSubnet", "Never", 1440, "can-reach=192.0.2.1", true, false, true);

    assertValues(
        CALICO,
        "/installation/calicoNetwork",
        """
        bgp: Enabled
        mtu: 1440
        ipPools:
        - {cidr: 10.233.64.0/18, blockSize: 24, encapsulation: IPIPCrossSubnet, natOutgoing: Enabled}
        - {cidr: "fd00:2::/108", blockSize: 120, encapsulation: None, natOutgoing: Disabled}
        nodeAddressAutodetectionV4: {canReach: 192.0.2.1}
        nodeAddressAutodetectionV6: {kubernetes: NodeInternalIP}
        """);
  }

  @Test
  void calicoNeedsNoBgpForVxlanAndCanLeavePoolsToTheUser() {
    given.proxyMode = Kubernetes.ProxyMode.NFTABLES;
    given.calico =
        new Network.Calico(
            "Never", "Always", 0, "cidr=192.0.2.0/25,192.0.2.128/25", true, false, false);

    assertValues(
        CALICO,
        "/installation/calicoNetwork",
        """
        bgp: Disabled
        linuxDataplane: Nftables
        ipPools: []
        nodeAddressAutodetectionV4: {cidrs: [192.0.2.0/25, 192.0.2.128/25]}
        """);
  }

  @Test
  void ciliumReplacesAKubeProxyThatIsDisabled() {
    assertThat(chart(CILIUM).values().has("k8sServiceHost")).isFalse();
    given.disableKubeProxy = true;

    assertValues(CILIUM, "/kubeProxyReplacement", "'true'");
    assertValues(CILIUM, "/k8sServiceHost", "api.example");
  }

  @Test
  void ciliumsOperatorFitsTheNodes() {
    assertValues(CILIUM, "/operator", "{replicas: 2}");
    given.nodes = 1;
    assertValues(CILIUM, "/operator", "{replicas: 1}");
    given.taints = List.of(new Host.Taint("dedicated", "", "NoSchedule"));
    assertValues(CILIUM, "/operator", "{replicas: 1, tolerations: [{operator: Exists}]}");
  }

  @Test
  void flannelGetsTheRangesAndTheBackend() {
    given.podRanges = DUAL_STACK.subList(1, 2);
    given.flannel = new Network.Flannel("host-gw", false);

    assertValues(FLANNEL, "/podCidr", "''");
    assertValues(FLANNEL, "/podCidrv6", "'fd00:2::/108'");
    assertValues(FLANNEL, "/flannel/backend", "host-gw");
  }

  private ChartInstall chart(Network.Plugin plugin) {
    return NetworkCharts.of(given.build(plugin)).orElseThrow();
  }

  private void assertValues(Network.Plugin plugin, String pointer, String expected) {
    assertThat(Json.canonical(chart(plugin).values().at(pointer)))
        .isEqualTo(Json.canonical(Yaml.parse(expected)));
  }
}
