package dev.slipway.hosts.preflight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.cluster.spec.Etcd;
import dev.slipway.core.finding.Failure;
import dev.slipway.hosts.Fixtures;
import dev.slipway.hosts.preflight.Feature.State;
import dev.slipway.ssh.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SurveyTest {
  @Test
  void readsALabHost() {
    HostFacts lab = Surveys.facts("lab");

    assertThat(lab.os())
        .isEqualTo(
            new HostFacts.OperatingSystem(
                "debian", "12", HostFacts.Family.DEBIAN, true, HostFacts.SeLinux.OFF));
    assertThat(lab.arch()).isEqualTo("amd64");
    assertThat(lab.kernel().cgroups()).isEqualTo(1);
    assertThat(lab.kernel().resizesConntrack()).isFalse();
    assertThat(lab.kernel().features())
        .containsEntry(Feature.BRIDGE_FILTER, State.PRESENT)
        .containsEntry(Feature.NFTABLES, State.PRESENT)
        .containsEntry(Feature.IPVS, State.MISSING)
        .containsEntry(Feature.DUMMY, State.MISSING);
    assertThat(lab.authorityPem()).isEmpty();
    assertThat(lab.kubelet()).isEmpty();
  }

  @Test
  void readsAddressesPortsAndDisks() {
    HostFacts ubuntu = Surveys.facts("ubuntu");

    assertThat(ubuntu.network().addresses())
        .extracting(HostFacts.Address::ip)
        .containsExactly("10.77.0.11", "fd00:77::11", "172.17.0.1", "10.8.0.6");
    assertThat(ubuntu.network().find("fd00:77:0::11")).isPresent();
    assertThat(ubuntu.network().listeners())
        .containsExactly(
            new HostFacts.Listener("udp", "127.0.0.53%lo", 53, "systemd-resolve"),
            new HostFacts.Listener("udp", "0.0.0.0", 51820, ""),
            new HostFacts.Listener("tcp", "*", 22, "sshd"));
    assertThat(ubuntu.machine().swaps()).containsExactly("/swap.img");
    assertThat(ubuntu.machine().disks())
        .containsEntry(
            "/var/lib/containerd",
            new HostFacts.Disk("/var/lib/containerd", 102_400_000_000L, 101_376_000_000L));
  }

  @Test
  void readsAMemberOfACluster() {
    HostFacts rocky = Surveys.facts("rocky");

    assertThat(rocky.os().family()).isEqualTo(HostFacts.Family.RED_HAT);
    assertThat(rocky.arch()).isEqualTo("arm64");
    assertThat(rocky.software().packageManager()).contains("dnf");
    assertThat(List.of(rocky.kubelet(), rocky.containerd(), rocky.runc(), rocky.etcd()))
        .extracting(version -> version.orElseThrow().toString())
        .containsExactly("1.34.3", "1.7.24", "1.2.3", "3.5.16");
    assertThat(rocky.authorityPem())
        .isEqualTo("-----BEGIN CERTIFICATE-----\nY2x1c3Rlcg==\n-----END CERTIFICATE-----\n");
  }

  @ParameterizedTest
  @CsvSource({
    "rocky, -none, BRIDGE, PRESENT",
    "rocky, -none, IPVS, LOADABLE",
    "rocky, -none, VXLAN, MISSING",
    "rocky, -none, IPIP, MISSING",
    "rocky, modules-disabled 1, IPVS, MISSING",
    "rocky, -owns-kernel, IPVS, UNKNOWN",
    "lab, -config, DUMMY, UNKNOWN",
    "lab, +config CONFIG_DUMMY=m, DUMMY, UNKNOWN",
    "lab, +loaded /proc/net/ip_vs, IPVS, PRESENT"
  })
  void weighsTheSignsOfAKernelFeature(String host, String change, Feature feature, State state) {
    assertThat(Surveys.facts(host, change).kernel().state(feature)).isEqualTo(state);
  }

  @Property(seed = "1", tries = 100)
  void aSlowAnswerNeverMakesAClockLookWorse(
      @ForAll @IntRange(min = -600, max = 600) int offset,
      @ForAll @IntRange(max = 120) int there,
      @ForAll @IntRange(max = 120) int back) {
    Instant truly = Surveys.TAKEN.minusSeconds(offset);

    long seen =
        new SurveyParser(new SurveyText("time " + Surveys.TAKEN.getEpochSecond() + ".000"))
            .facts(List.of(), truly.minusSeconds(there), truly.plusSeconds(back))
            .clockOffset()
            .toSeconds();

    assertThat(seen).isBetween((long) Math.min(0, offset), (long) Math.max(0, offset));
    assertThat(Math.abs(seen - offset)).isLessThanOrEqualTo(Math.max(there, back));
  }

  @Property(seed = "1", tries = 200)
  void damagedSurveysAreStillJudged(@ForAll Random random) {
    StringBuilder text = new StringBuilder(Surveys.text(random.nextBoolean() ? "rocky" : "ubuntu"));
    for (int i = 0; i < 60; i++) {
      text.setCharAt(random.nextInt(text.length()), " \n9/:.\"-%".charAt(random.nextInt(9)));
    }

    HostFacts facts =
        new SurveyParser(new SurveyText(text.toString()))
            .facts(Surveys.FOLDERS, Surveys.TAKEN, Surveys.TAKEN);

    assertThatCode(
            () -> Preflight.judge(new Fixtures().blueprint(), Map.of("node1", facts), Set.of()))
        .doesNotThrowAnyException();
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "the survey reads /proc")
  void theScriptReadsThisMachine(@TempDir Path folder) throws Exception {
    Path data = folder.resolve("it's $(exit 9) data");
    Files.createDirectories(data.resolve("member"));
    Fixtures file = new Fixtures();
    file.etcd = new Etcd(Etcd.Type.SERVICE, null, 2379, 2380, data.toString(), List.of(), null);

    HostFacts facts = Survey.read(Bash.local(), file.spec());

    assertThat(facts.kernel().release()).isEqualTo(System.getProperty("os.version"));
    assertThat(facts.machine().cpus()).isPositive();
    assertThat(facts.machine().memory()).isPositive();
    assertThat(facts.machine().disks()).containsKeys(data.toString(), Storage.PODS);
    assertThat(facts.software().etcdData()).isTrue();
  }

  @Test
  void aSurveyThatIsCutShortIsNoHostWithoutACluster() {
    Bash killed = (_, _) -> new Shell.Result(137, "kernel 6.1.0\n", "");

    assertThatThrownBy(() -> Survey.read(killed, new Fixtures().spec()))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("status 137");
  }
}
