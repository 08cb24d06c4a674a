package dev.slipway.hosts.preflight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.hosts.Fixtures;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FittingTest {
  private final Fixtures file = new Fixtures();

  private Fitting.Result fit(HostFacts second) {
    return Fitting.fit(
        file.spec(), Fixtures.VERSIONS, Map.of("node1", Surveys.facts("ubuntu"), "node2", second));
  }

  @Test
  void ableKernelsGetTheDefaultsWhetherOrNotTheModulesAreLoaded() {
    Fitting.Result before = fit(Surveys.facts("rocky"));
    Fitting.Result after =
        fit(Surveys.facts("rocky", "+loaded /sys/module/ip_vs", "+loaded /sys/module/dummy"));

    assertThat(before.blueprint())
        .isEqualTo(
            new Blueprint(file.spec(), Fixtures.VERSIONS, Kubernetes.ProxyMode.IPVS, true, true));
    assertThat(before.findings()).isEmpty();
    assertThat(after).isEqualTo(before);
  }

  @Test
  void oneWeakKernelMakesUnsetDefaultsFallBack() {
    Fitting.Result result = fit(Surveys.facts("lab"));

    assertThat(result.blueprint()).isEqualTo(file.blueprint());
    assertThat(result.findings())
        .noneMatch(Finding::isError)
        .allMatch(finding -> finding.message().startsWith("The kernel of node2 "))
        .extracting(Finding::code)
        .containsExactly("ipvs-unavailable", "node-local-dns-off", "conntrack-left-alone");
  }

  @Test
  void whatTheFileAsksForIsAnErrorAtItsLine() {
    file.proxyMode = Kubernetes.ProxyMode.IPVS;
    file.nodeLocalDns = true;
    file.kubeProxy.putObject("conntrack").put("maxPerCore", 65536);
    file.positions.put("kubernetes.proxyMode", new Position("c.yaml", 7));
    file.positions.put("kubernetes.nodelocaldns", new Position("c.yaml", 8));
    file.positions.put("kubernetes.kubeProxyConfiguration", new Position("c.yaml", 9));

    assertThat(fit(Surveys.facts("lab")).findings())
        .allMatch(Finding::isError)
        .extracting(finding -> finding.code() + " " + finding.position())
        .containsExactly(
            "proxy-mode-unavailable c.yaml:7",
            "node-local-dns-unavailable c.yaml:8",
            "conntrack-not-resizable c.yaml:9");
  }

  @Test
  void aFileThatChoosesWhatTheKernelHasHearsNothing() {
    file.kubeProxy.put("mode", "nftables").putObject("conntrack").put("maxPerCore", 0);
    file.nodeLocalDns = false;

    Fitting.Result result = fit(Surveys.facts("lab"));

    assertThat(result.findings()).isEmpty();
    assertThat(result.blueprint().proxyMode()).isEqualTo(Kubernetes.ProxyMode.NFTABLES);
    assertThat(fit(Surveys.facts("lab", "kernel 5.10.0")).findings())
        .extracting(Finding::code)
        .containsExactly("proxy-mode-unavailable");
  }

  @Test
  void onlyNodesAndOnlyWhatRunsCount() {
    file.disableKubeProxy = true;
    assertThat(fit(Surveys.facts("lab")).findings())
        .extracting(Finding::code)
        .containsExactly("node-local-dns-off");

    file.hosts = List.of(Fixtures.host(1, Role.CONTROL_PLANE), Fixtures.host(2, Role.ETCD));
    assertThat(fit(Surveys.facts("lab")).findings()).isEmpty();
  }
}
