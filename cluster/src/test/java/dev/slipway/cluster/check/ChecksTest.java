package dev.slipway.cluster.check;

import static dev.slipway.cluster.blueprint.Specs.endpoint;
import static dev.slipway.cluster.blueprint.Specs.flags;
import static dev.slipway.cluster.spec.ApiEndpoint.Balancer.HAPROXY;
import static dev.slipway.cluster.spec.ApiEndpoint.Balancer.KUBE_VIP;
import static dev.slipway.cluster.spec.ApiEndpoint.Balancer.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.cluster.blueprint.Specs;
import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Network;
import dev.slipway.cluster.spec.Origins;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.text.Secret;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ChecksTest {
  static final LocalDate TODAY = LocalDate.of(2026, 1, 15);

  /** A change to a sound spec, and every finding that it causes, as "KIND code at path". */
  record Case(String expected, Consumer<Specs> change) {
    @Override
    public String toString() {
      return expected;
    }
  }

  static Case gives(String expected, Consumer<Specs> change) {
    return new Case(expected, change);
  }

  @ParameterizedTest
  @MethodSource({
    "hosts",
    "roles",
    "endpoints",
    "ranges",
    "etcd",
    "plugins",
    "dev.slipway.cluster.check.NameCases#names",
    "dev.slipway.cluster.check.ReleaseCases#versions",
    "dev.slipway.cluster.check.ReleaseCases#gates",
    "dev.slipway.cluster.check.ReleaseCases#programFlags"
  })
  void findsTheMistakeAndNothingElse(Case given) {
    List<Finding> findings = Checks.of(Specs.small().with(given.change).spec(), TODAY);

    assertThat(findings.stream().map(ChecksTest::brief).collect(Collectors.joining("; ")))
        .isEqualTo(given.expected);
  }

  private static String brief(Finding finding) {
    String kind =
        finding.judgement() ? "judgement" : finding.severity().name().toLowerCase(Locale.ROOT);
    return kind + " " + finding.code() + " at " + finding.subject();
  }

  @Test
  void soundSpecsHaveNoFindings() {
    assertThat(Checks.of(Specs.small().spec(), TODAY)).isEmpty();
    assertThat(Checks.of(Specs.highlyAvailable().spec(), TODAY)).isEmpty();
  }

  @Test
  void allMistakesComeAtOnceAndAtTheirLines() {
    Specs specs = Specs.small();
    third("node3", "192.0.2.12", "").accept(specs);
    specs.featureGates = Map.of("TTLAfterFinished", true);
    specs.podRanges = List.of("10.233.0.0/16");
    specs.origins =
        new Origins(
            Map.of(
                "hosts[2]",
                new Position("f", 9),
                "kubernetes.featureGates",
                new Position("f", 19),
                "network.kubePodsCIDR",
                new Position("f", 28)));

    assertThat(Checks.of(specs.spec(), TODAY))
        .extracting(finding -> String.valueOf(finding.position()), Finding::message)
        .containsExactly(
            tuple("f:9", "node3 has the address 192.0.2.12, which node2 already has."),
            tuple(
                "f:19",
                "The feature gate TTLAfterFinished was removed in 1.25, and Kubernetes 1.34 does not start with it."),
            tuple("f:28", "The pod range 10.233.0.0/16 overlaps the service range 10.233.0.0/18."));
  }

  @Test
  void misspeltNamesGetASuggestion() {
    Specs specs = Specs.small();
    specs.featureGates = Map.of("NodeSwop", true);
    specs.kubeletFlags = flags("max-pod=5");

    assertThat(Checks.of(specs.spec(), TODAY))
        .map(Finding::fix)
        .satisfiesExactly(
            fix -> assertThat(fix).startsWith("Did you mean NodeSwap?"),
            fix -> assertThat(fix).startsWith("Did you mean max-pods?"));
  }

  @Test
  void whatMayHoldAPasswordIsNotQuoted() {
    Specs specs = Specs.small();
    specs.apiServerFlags = flags("no-such-flag=hunter2", "token hunter2=x");
    specs.privateRegistry = "me:hunter2@registry.example";
    specs.mirrors = Map.of("docker.io", List.of("ftp://me:hunter2@mirror.example"));
    external("", "", "tcp://me:hunter2@etcd.example").accept(specs);

    assertThat(Checks.of(specs.spec(), TODAY)).hasSize(5).asString().doesNotContain("hunter2");
  }

  static Stream<Case> hosts() {
    return Stream.of(
        gives("error hosts-missing at hosts", it -> it.hosts.clear()),
        gives("error cluster-name-invalid at metadata.name", it -> it.name = "../up"),
        gives("error host-name-invalid at hosts[2].name", third("Node_3", "192.0.2.13", "")),
        gives("error host-name-duplicate at hosts[2].name", third("node2", "192.0.2.13", "")),
        gives("error host-address-invalid at hosts[2].address", third("n", "192.0.2.256", "")),
        gives(
            "error host-address-invalid at hosts[2].address",
            third("n", "192.0.2.13", "192.0.2.14")),
        gives("error host-address-unusable at hosts[2].address", third("n", "127.0.1.1", "")),
        gives("", marked(Map.of("example.com/Zone_1", "", "node-role.kubernetes.io/db", "a.B"))),
        gives("error label-invalid at hosts[2].labels.a b", marked(Map.of("a b", "c"))),
        gives("error label-invalid at hosts[2].labels.a", marked(Map.of("a", "-"))),
        gives("error taint-invalid at hosts[2].taints[0]", marked(Map.of(), "noschedule")),
        gives(
            "error taint-duplicate at hosts[2].taints[1]",
            marked(Map.of(), "NoExecute", "NoExecute")));
  }

  static Stream<Case> roles() {
    Consumer<Specs> twoControlPlanes = it -> it.hosts.set(1, Specs.host(2, Role.CONTROL_PLANE));
    Consumer<Specs> balanced = it -> it.endpoint = endpoint(HAPROXY, "", 6443);
    Consumer<Specs> ownEtcd = it -> it.etcdType = Etcd.Type.SERVICE;
    return Stream.of(
        gives(
            "error control-plane-missing at roleGroups.control-plane",
            it -> it.hosts.removeFirst()),
        gives(
            "error etcd-missing at roleGroups.etcd",
            ownEtcd.andThen(it -> it.hosts.set(0, Specs.host(1, Role.CONTROL_PLANE)))),
        gives(
            "warning etcd-single at roleGroups.etcd",
            twoControlPlanes.andThen(balanced).andThen(ownEtcd)),
        gives(
            "warning etcd-role-unused at roleGroups.etcd; warning etcd-quorum-even at roleGroups.control-plane",
            twoControlPlanes.andThen(balanced)),
        gives(
            "warning etcd-quorum-large at roleGroups.etcd",
            ownEtcd.andThen(
                it -> IntStream.range(4, 12).forEach(n -> it.hosts.add(Specs.host(n, Role.ETCD))))),
        gives("warning workers-missing at roleGroups.worker", it -> it.hosts.subList(1, 3).clear()),
        gives(
            "warning workers-tainted at roleGroups.worker",
            marked(Map.of(), "NoSchedule").andThen(it -> it.hosts.remove(1))));
  }

  static Stream<Case> endpoints() {
    String at = " at controlPlaneEndpoint";
    Consumer<Specs> three = it -> it.hosts = Specs.highlyAvailable().hosts;
    return Stream.of(
        gives(
            "error endpoint-conflict" + at + ".address",
            it -> it.endpoint = endpoint(HAPROXY, "192.0.2.9", 6443)),
        gives(
            "error endpoint-conflict" + at + ".externalDNS",
            it -> it.endpoint = new ApiEndpoint("api.example", "", 6443, true, HAPROXY)),
        gives(
            "error endpoint-address-missing" + at + ".address",
            it -> it.endpoint = endpoint(KUBE_VIP, "", 6443)),
        gives(
            "error endpoint-conflict" + at + ".address",
            it -> it.endpoint = endpoint(KUBE_VIP, "192.0.2.12", 6443)),
        gives(
            "error endpoint-port-unserved" + at + ".port",
            it -> it.endpoint = endpoint(KUBE_VIP, "192.0.2.9", 8443)),
        gives(
            "error endpoint-port-unserved" + at + ".port",
            it -> it.endpoint = endpoint(NONE, "", 8443)),
        gives(
            "error endpoint-invalid" + at + ".port",
            it -> it.endpoint = endpoint(NONE, "", 70_000)),
        gives(
            "error endpoint-invalid" + at + ".address",
            it -> it.endpoint = endpoint(NONE, "lb.example", 8443)),
        gives(
            "error endpoint-invalid" + at + ".domain",
            it -> it.endpoint = new ApiEndpoint("https://lb", "", 6443, false, NONE)),
        gives(
            "warning endpoint-domain-default" + at + ".externalDNS",
            it -> it.endpoint = new ApiEndpoint("lb.kubesphere.local", "", 443, true, NONE)),
        gives("warning balancer-missing" + at, three),
        gives(
            "warning balancer-missing" + at,
            three.andThen(it -> it.endpoint = endpoint(NONE, "192.0.2.12", 6443))),
        gives("", three.andThen(it -> it.endpoint = endpoint(NONE, "192.0.2.9", 8443))),
        gives("", three.andThen(it -> it.endpoint = endpoint(KUBE_VIP, "192.0.2.9", 6443))));
  }

  static Stream<Case> ranges() {
    String pods = " at network.kubePodsCIDR";
    String services = " at network.kubeServiceCIDR";
    Consumer<Specs> dualStack =
        pods("10.233.64.0/18", "fd00:2::/108").andThen(services("10.233.0.0/18", "fd00:1::/112"));
    Consumer<Specs> calico = it -> it.plugin = Network.Plugin.CALICO;
    return Stream.of(
        gives("error range-invalid" + pods, pods("10.233.64.0")),
        gives("error range-invalid" + pods, pods()),
        gives("error range-invalid" + pods, pods("10.1.0.0/16", "10.2.0.0/16")),
        gives("error range-invalid" + services, services("0.0.0.0/0")),
        gives("error ranges-overlap" + services, services("10.233.96.0/20")),
        gives("error range-holds-host" + pods, pods("192.0.0.0/16")),
        gives(
            "error range-holds-host" + services,
            it -> it.endpoint = endpoint(NONE, "10.233.0.9", 6443)),
        gives("", pods("10.1.0.0/22")),
        gives("error range-too-small" + pods, pods("10.1.0.0/23")),
        gives("warning range-too-small" + pods, pods("10.1.0.0/23").andThen(calico)),
        gives("error range-too-small" + pods, pods("10.1.0.0/25").andThen(calico)),
        gives(
            "error range-too-large" + pods,
            pods("100.0.0.0/8").andThen(it -> it.nodeMaskSize = 25)),
        gives("", services("10.96.0.0/12")),
        gives("error range-too-large" + services, services("10.96.0.0/11")),
        gives("error range-too-small" + services, services("10.96.0.0/29")),
        gives("error node-mask-invalid at kubernetes.nodeCidrMaskSize", it -> it.nodeMaskSize = 64),
        gives("", it -> it.maxPods = 253),
        gives("", calico.andThen(it -> it.maxPods = 500)),
        gives(
            "judgement node-subnet-too-small at kubernetes.nodeCidrMaskSize",
            it -> it.kubeletConfiguration.put("maxPods", 254)),
        gives("error max-pods-invalid at kubernetes.maxPods", it -> it.maxPods = -1),
        gives("error ip-family-mismatch" + services, pods("10.233.64.0/18", "fd00:2::/108")),
        gives(
            "error ip-family-mismatch" + services,
            pods("fd00:2::/108").andThen(services("fd00:1::/112"))),
        gives("judgement host-ipv6-missing at hosts[0].internalAddress", dualStack),
        gives(
            "",
            dualStack.andThen(
                it ->
                    it.hosts.replaceAll(
                        host ->
                            new Host(
                                host.name(),
                                host.address(),
                                "2001:db8::" + host.name().charAt(4),
                                "",
                                host.roles(),
                                Set.of(),
                                Map.of(),
                                List.of())))));
  }

  static Stream<Case> etcd() {
    String invalid = "error etcd-external-invalid at etcd.external";
    return Stream.of(
        gives("error etcd-port-conflict at etcd.peerPort", it -> it.etcdPort = 2380),
        gives("error etcd-port-conflict at etcd.port", it -> it.etcdPort = 6443),
        gives("error etcd-port-invalid at etcd.peerPort", it -> it.etcdPeerPort = 0),
        gives("error data-folder-invalid at etcd.dataDir", it -> it.etcdDataDir = "/var//lib/"),
        gives("error data-folder-invalid at etcd.dataDir", it -> it.etcdDataDir = "etcd"),
        gives(
            "error etcd-timing at etcd.electionTimeout",
            it -> it.etcdFlags = flags("heartbeat-interval=250", "election-timeout=1000")),
        gives(
            "error flag-reserved at etcd.extraArgs",
            it -> it.etcdFlags = flags("initial-cluster=x")),
        gives(
            "",
            external(
                "ca", "certificate", "https://etcd.example:2379", "https://[2001:db8::1]:2379")),
        gives(invalid + ".endpoints", external("", "")),
        gives(invalid + ".endpoints[0]", external("", "", "192.0.2.21:2379")),
        gives(invalid + ".endpoints", external("", "", "https://a.example", "http://b.example")),
        gives(invalid, external("", "certificate", "https://a.example")),
        gives(
            "warning etcd-unencrypted at etcd.external.endpoints",
            external("", "", "http://a.example")));
  }

  static Stream<Case> plugins() {
    Consumer<Specs> cilium = it -> it.plugin = Network.Plugin.CILIUM;
    Consumer<Specs> noProxy = it -> it.disableKubeProxy = true;
    return Stream.of(
        gives("error kube-proxy-needed at kubernetes.disableKubeProxy", noProxy),
        gives("", noProxy.andThen(cilium)),
        gives(
            "warning kube-proxy-settings-unused at kubernetes.disableKubeProxy",
            noProxy.andThen(cilium).andThen(it -> it.kubeProxyFlags = flags("v=2"))),
        gives("error calico-modes-conflict at network.calico.vxlanMode", calico("Always", 0, "")),
        gives(
            "error mtu-invalid at network.calico.vethMTU", calico("Never", 144, "interface=eth.*")),
        gives(
            "error calico-detection-invalid at network.calico.ipAutoDetectionMethod",
            calico("Never", 1440, "eth0")),
        gives(
            "warning flannel-setting-unused at network.flannel.directRouting",
            it -> {
              it.plugin = Network.Plugin.FLANNEL;
              it.flannel = new Network.Flannel("host-gw", true);
            }));
  }

  private static Consumer<Specs> third(String name, String address, String address6) {
    return it ->
        it.hosts.set(
            2,
            new Host(
                name, address, address6, "", Set.of(Role.WORKER), Set.of(), Map.of(), List.of()));
  }

  private static Consumer<Specs> marked(Map<String, String> labels, String... effects) {
    List<Host.Taint> taints =
        Stream.of(effects).map(effect -> new Host.Taint("k", "v", effect)).toList();
    return it ->
        it.hosts.set(
            2,
            new Host("node3", "192.0.2.13", "", "", Set.of(Role.WORKER), Set.of(), labels, taints));
  }

  private static Consumer<Specs> pods(String... ranges) {
    return it -> it.podRanges = List.of(ranges);
  }

  private static Consumer<Specs> services(String... ranges) {
    return it -> it.serviceRanges = List.of(ranges);
  }

  private static Consumer<Specs> calico(String vxlanMode, int mtu, String detection) {
    return it -> {
      it.plugin = Network.Plugin.CALICO;
      it.calico = new Network.Calico("Always", vxlanMode, mtu, detection, true, false, true);
    };
  }

  private static Consumer<Specs> external(String authority, String certificate, String... urls) {
    return it -> {
      it.etcdType = Etcd.Type.EXTERNAL;
      it.externalEtcd =
          new Etcd.External(List.of(urls), authority, certificate, new Secret(certificate));
    };
  }
}
