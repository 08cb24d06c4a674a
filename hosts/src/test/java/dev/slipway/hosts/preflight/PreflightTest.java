package dev.slipway.hosts.preflight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.HostSetup;
import dev.slipway.cluster.spec.Network;
import dev.slipway.cluster.spec.Role;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.hosts.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class PreflightTest {
  private final Fixtures file = new Fixtures();
  private final Set<String> ours = new HashSet<>();

  /** Judges a lab whose first host has other facts. */
  private List<Finding> judge(HostFacts first) {
    Map<String, HostFacts> facts = Surveys.lab(file.spec());
    facts.put("node1", first);
    return Preflight.judge(file.blueprint(), facts, ours);
  }

  private List<String> verdicts(String survey, String... changes) {
    return judge(Surveys.facts(survey, changes)).stream().map(PreflightTest::verdict).toList();
  }

  private static String verdict(Finding finding) {
    return finding.code() + " " + (finding.judgement() ? "JUDGEMENT" : finding.severity());
  }

  private static String[] disks(long freeMib) {
    String row = "disk /dev/vda 104857600 1 " + freeMib * 1024 + " 50% /";
    return new String[] {row, "+" + row, "+" + row, "+" + row};
  }

  @Test
  void theLabCasesPassInSilence() {
    assertThat(verdicts("lab")).isEmpty();

    file.version = new Version(1, 25, 3);
    assertThat(verdicts("lab")).isEmpty();

    file.hosts =
        IntStream.rangeClosed(1, 5)
            .mapToObj(n -> Fixtures.host(n, n <= 3 ? Role.CONTROL_PLANE : Role.WORKER))
            .toList();
    file.etcd = new Etcd(Etcd.Type.STACKED, null, 2379, 2380, "/var/lib/etcd", List.of(), null);
    file.endpoint = Fixtures.endpoint(ApiEndpoint.Balancer.HAPROXY, "");
    assertThat(verdicts("lab")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          os ID=gentoo | os-unknown JUDGEMENT
          +os VERSION_ID="10" | os-too-old JUDGEMENT
          machine riscv64 | arch-unsupported ERROR
          -systemd | systemd-missing ERROR
          kernel 4.15.0-213-generic | kernel-too-old JUDGEMENT
          cgroup2 cpuset cpu io pids | cgroup-controller-missing ERROR
          time 1798215700.000 | clock-offset WARNING
          time 1798210000.000 | clock-offset JUDGEMENT
          cpus 1 | cpu-too-few JUDGEMENT
          memory 1000000 | memory-too-small JUDGEMENT
          swap /dev/sda2 partition | swap-on INFO
          selinux 1 | selinux-enforcing WARNING
          tool apt-get | tool-missing JUDGEMENT
          firewall firewalld | firewall-active WARNING
          address 2: eth0 inet 10.77.0.99/24 | address-not-on-host ERROR
          address 2: eth0 inet 10.77.0.11/32 | not-one-network JUDGEMENT
          +address 3: eth1 inet 10.233.70.4/24 | network-overlap JUDGEMENT
          listener tcp LISTEN 0 1 *:6443 *:* users:(("nginx",pid=1,fd=3)) | port-in-use JUDGEMENT
          leftover /var/lib/rancher/k3s | another-cluster ERROR
          etcd-data /var/lib/etcd/member | etcd-data-exists ERROR
          foreign /usr/bin/kubelet | foreign-kubelet JUDGEMENT
          foreign /usr/bin/dockerd | foreign-runtime JUDGEMENT
          cni /etc/cni/net.d/10-flannel.conflist | cni-leftovers WARNING
          machine-id node2 | duplicate-machine-id JUDGEMENT
          """)
  void oneFlawGivesOneFinding(String flaw, String verdict) {
    assertThat(verdicts("lab", flaw)).containsExactly(verdict);
  }

  @Test
  void aMemberIsNoLeftover() {
    assertThat(verdicts("rocky"))
        .contains("another-cluster ERROR", "etcd-data-exists ERROR", "port-in-use JUDGEMENT");

    ours.add("node1");
    assertThat(verdicts("rocky")).isEmpty();
  }

  @Test
  void servicesOfAnInterruptedRunAreInNobodysWay() {
    String kubelet = "listener tcp LISTEN 0 1 *:10250 *:* users:((\"kubelet\",pid=1,fd=3))";

    assertThat(verdicts("lab", kubelet, "slipway /var/lib/slipway")).isEmpty();
  }

  @Test
  void aTightDiskStopsANewHostButNoRepair() {
    assertThat(verdicts("lab", disks(4096)))
        .containsExactly("disk-too-small JUDGEMENT", "disk-pressure WARNING");

    ours.add("node1");
    assertThat(verdicts("lab", disks(100)))
        .containsExactly("disk-too-small WARNING", "disk-pressure WARNING");
  }

  @Test
  void evictionFollowsTheFilesThresholds() {
    assertThat(verdicts("lab", disks(12_000))).containsExactly("disk-pressure WARNING");

    ObjectNode thresholds = file.kubelet.putObject("evictionHard").put("imagefs.available", "0%");
    assertThat(verdicts("lab", disks(12_000))).isEmpty();
    assertThat(verdicts("lab", disks(8_000))).containsExactly("disk-pressure WARNING");

    thresholds.put("nodefs.available", "5Gi");
    assertThat(verdicts("lab", disks(8_000))).isEmpty();
  }

  @Test
  void aSystemThatIsLeftAloneMustBeReady() {
    file.hosts = List.of(file.hosts.getFirst());
    file.leaveSystemAlone = true;
    assertThat(verdicts("ubuntu")).contains("swap-on JUDGEMENT", "system-unprepared JUDGEMENT");

    file.kubelet.put("failSwapOn", false);
    assertThat(verdicts("ubuntu", "+loaded /proc/sys/net/bridge"))
        .containsExactly("firewall-active WARNING", "foreign-runtime JUDGEMENT");
  }

  @Test
  void cgroupV1IsJudgedByTheKubeletsRelease() {
    file.hosts = List.of(file.hosts.getFirst());
    file.version = new Version(1, 35, 0);
    assertThat(verdicts("lab")).containsExactly("cgroup-v1 WARNING");

    file.kubelet.put("failCgroupV1", true);
    assertThat(verdicts("lab")).containsExactly("cgroup-v1 ERROR");
  }

  @Test
  void thePluginDecidesWhatTheKernelNeeds() {
    file.hosts = List.of(file.hosts.getFirst());
    file.plugin = Network.Plugin.FLANNEL;
    assertThat(verdicts("lab")).isEmpty();

    file.plugin = Network.Plugin.CALICO;
    assertThat(judge(Surveys.facts("lab")))
        .singleElement()
        .satisfies(finding -> assertThat(finding.fix()).contains("vxlanMode"));
    assertThat(verdicts("lab", "-config")).containsExactly("kernel-feature-unknown WARNING");

    file.plugin = Network.Plugin.CILIUM;
    assertThat(verdicts("lab", "kernel 5.4.0-200")).containsExactly("kernel-too-old JUDGEMENT");
    assertThat(verdicts("lab", "kernel 4.18.0-553.el8_10.x86_64")).isEmpty();
  }

  @Test
  void aFirewallsFindingNamesWhatToOpen() {
    file.plugin = Network.Plugin.CALICO;

    assertThat(judge(Surveys.facts("ubuntu")))
        .filteredOn(finding -> finding.code().equals("firewall-active"))
        .extracting(Finding::fix)
        .singleElement()
        .asString()
        .contains("2379/tcp, 2380/tcp, 6443/tcp, 10250/tcp, 179/tcp", "ufw allow", "protocol 4");
  }

  @Test
  void aPreInstallScriptMaySupplyATool() {
    file.scripts.add(
        new HostSetup.Script(HostSetup.Stage.PRE_INSTALL, "tools", "true", "", List.of()));

    assertThat(verdicts("lab", "-tool")).containsExactly("tool-missing WARNING");
  }

  @Test
  void theVirtualAddressIsFreeAndOnTheControlPlanesNetwork() {
    file.endpoint = Fixtures.endpoint(ApiEndpoint.Balancer.KUBE_VIP, "10.77.1.5");
    assertThat(verdicts("lab")).containsExactly("vip-outside-network JUDGEMENT");

    file.endpoint = Fixtures.endpoint(ApiEndpoint.Balancer.KUBE_VIP, "10.77.0.5");
    String held = "+address 2: eth0 inet 10.77.0.5/32";
    assertThat(verdicts("lab", held)).containsExactly("vip-in-use JUDGEMENT");

    ours.add("node1");
    assertThat(verdicts("lab", held)).isEmpty();
  }

  @Test
  void onlyANameServerOnEveryAddressBlocksTheDnsCache() {
    file.nodeLocalDns = true;

    assertThat(verdicts("lab", "listener udp UNCONN 0 0 127.0.0.53%lo:53 *:*")).isEmpty();
    assertThat(verdicts("lab", "listener udp UNCONN 0 0 0.0.0.0:53 *:*"))
        .containsExactly("port-in-use JUDGEMENT");
  }

  @Test
  void twoEntriesForOneMachineAreFoundAtTheSecond() {
    file.positions.put("hosts[1]", new Position("c.yaml", 8));
    HostFacts machine = Surveys.facts("lab", "+" + Surveys.address("10.77.0.12"));

    assertThat(
            Preflight.judge(file.blueprint(), Map.of("node1", machine, "node2", machine), Set.of()))
        .extracting(finding -> finding.code() + " " + finding.position())
        .containsExactly("same-machine c.yaml:8");
  }

  @ParameterizedTest
  @CsvSource({"one, 0", "another, 1"})
  void containersMayShareAProductUuid(String boot, int findings) {
    HostFacts first = Surveys.facts("lab", "product-uuid u", "boot-id one");
    HostFacts second =
        Surveys.facts(
            "lab",
            "product-uuid u",
            "boot-id " + boot,
            "machine-id m",
            Surveys.address("10.77.0.12"));

    assertThat(Preflight.judge(file.blueprint(), Map.of("node1", first, "node2", second), Set.of()))
        .hasSize(findings);
  }

  @Test
  void theFilesArchitectureMustBeTheHosts() {
    file.hosts =
        List.of(
            new Host(
                "node1",
                "10.77.0.11",
                "",
                "arm64",
                Set.of(Role.WORKER),
                Set.of(),
                Map.of(),
                List.of()));

    assertThat(verdicts("lab")).containsExactly("arch-mismatch ERROR");
  }

  @Test
  void theDocsPublishTheTableOfSystems() throws IOException {
    String docs = Files.readString(Path.of("../docs/preflight.md"));

    SystemRules.OLDEST.forEach(
        (id, oldest) -> assertThat(docs).containsPattern("`" + id + "`.*\\| " + oldest + " \\|"));
  }
}
