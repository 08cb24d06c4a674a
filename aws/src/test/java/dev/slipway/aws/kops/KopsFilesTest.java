package dev.slipway.aws.kops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slipway.aws.addons.AddonStacks;
import dev.slipway.aws.spec.Api;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.EtcdMember;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Irsa;
import dev.slipway.aws.spec.Machine;
import dev.slipway.aws.spec.NodeSetup;
import dev.slipway.aws.spec.Volume;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.HostSetup;
import dev.slipway.cluster.spec.Kubernetes.Flag;
import dev.slipway.cluster.spec.Network;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KopsFilesTest {
  @Test
  void readsTheCaseWithItsDefaults() {
    AwsCluster cluster =
        KopsFiles.read(List.of(Case.FILE), Case.TODAY).orThrow(Set.of()).getFirst();

    assertThat(cluster.region()).isEqualTo("us-east-1");
    assertThat(cluster.store()).isEqualTo("s3://example-state-store");
    assertThat(cluster.api().dns()).isEqualTo(Api.Dns.NONE);
    assertThat(cluster.api().balancer().subnets())
        .containsExactly(new Api.Placement("us-east-1a", "", ""));
    assertThat(cluster.etcdMembers())
        .containsExactly(
            new EtcdMember(
                "a", "control-plane-us-east-1a", "us-east-1a", "us-east-1a", Volume.gp3(20)));
    assertThat(cluster.irsa())
        .isEqualTo(
            new Irsa(
                "example-oidc-store",
                "demo.k8s.local/discovery/demo.k8s.local",
                true,
                List.of("sts.amazonaws.com")));
    assertThat(cluster.groups())
        .extracting(group -> group.machine().rootVolume())
        .containsExactly(Volume.gp3(64), Volume.gp3(128));
    Network network = cluster.settings().network();
    assertThat(network.plugin()).isEqualTo(Network.Plugin.CILIUM);
    assertThat(network.podRanges()).containsExactly("100.96.0.0/11");
    assertThat(network.serviceRanges()).containsExactly("100.64.0.0/13");
    assertThat(cluster.settings().kubernetes().disableKubeProxy()).isTrue();
  }

  @Test
  void placesEveryMistakeAtItsLineAtOnce() {
    String text =
        Yaml.text(Case.FILE)
            .replace("  sshAccess:", "  sshAcess:")
            .replace("172.20.32.0/19", "10.0.0.0/19")
            .replace("role: Node", "role: Nodes");

    assertThat(Case.read(text).findings().stream().filter(Finding::isError))
        .extracting(
            finding ->
                requireNonNull(finding.position()).line()
                    + " "
                    + finding.code()
                    + " "
                    + finding.fix().replaceFirst("\\?.*", "?"))
        .containsExactly(
            "55 misspelt-key Did you mean 'sshAccess'?",
            "59 subnet-outside-vpc Move it, or leave cidr out to have one chosen.",
            "101 unknown-value Did you mean 'Node'?");
  }

  @Test
  void turnsComponentsFieldsIntoFlags() {
    AwsCluster cluster =
        new Case()
            .cluster(
                """
        kubernetesVersion: 1.32.4, kubeAPIServer: {auditLogMaxBackups: 3, oidcRequiredClaim: [a=b, c=d], runtimeConfig: {api/all: 'true'},
          enableAdmissionPlugins: [AlwaysPullImages], authorizationMode: RBAC},
        kubeScheduler: {leaderElection: {leaderElectRenewDeadlineDuration: 20s}}
        """)
            .and("{kind: KubeSchedulerConfiguration, clientConnection: {qps: 3.1}}")
            .built();

    assertThat(cluster.settings().kubernetes().arguments().apiServer())
        .containsExactlyInAnyOrder(
            new Flag("audit-log-maxbackup", "3"),
            new Flag("oidc-required-claim", "a=b"),
            new Flag("oidc-required-claim", "c=d"),
            new Flag("runtime-config", "api/all=true"),
            new Flag("enable-admission-plugins", "NodeRestriction,AlwaysPullImages"),
            new Flag("authorization-mode", "Node,RBAC"));
    assertThat(cluster.settings().kubernetes().arguments().scheduler())
        .containsExactly(
            new Flag("kube-api-qps", "3.1"), new Flag("leader-elect-renew-deadline", "20s"));
  }

  @Test
  void laysAGroupsSettingsOverTheClusters() {
    AwsCluster cluster =
        new Case()
            .cluster(
                """
            kubelet: {maxPods: 80, logLevel: 2}, masterKubelet: {maxPods: 30}, rollingUpdate: {maxSurge: 50%},
            fileAssets: [{name: a, content: all}, {path: /etc/b, content: YQ, isBase64: true, mode: 644, roles: [Master]}]
            """)
            .workers(
                "kubelet: {maxPods: 50, shutdownGracePeriod: 1m}, taints: ['gpu:NoSchedule'], fileAssets: [{name: a, content: own}]")
            .built();
    InstanceGroup controlPlane = cluster.groups().getFirst();
    InstanceGroup workers = cluster.groups().getLast();

    assertThat(controlPlane.node().settings().kubernetes().maxPods()).isEqualTo(30);
    assertThat(workers.node().settings().kubernetes().arguments().kubelet())
        .containsExactly(new Flag("v", "2"), new Flag("max-pods", "50"));
    assertThat(workers.node().settings().kubernetes().kubeletConfiguration())
        .hasToString("{\"shutdownGracePeriod\":\"1m\"}");
    assertThat(workers.node().taints()).containsExactly(new Host.Taint("gpu", "", "NoSchedule"));
    assertThat(workers.node().files())
        .containsExactly(new NodeSetup.File("/srv/kubernetes/assets/a", "b3du", "0440"));
    assertThat(controlPlane.node().files()).contains(new NodeSetup.File("/etc/b", "YQ==", "0644"));
    assertThat(List.of(workers.rollingUpdate().surge(5), controlPlane.rollingUpdate().surge(1)))
        .containsExactly(3, 0);
  }

  @Test
  void makesUnitsOfHooksInWhichNothingIsExpanded() {
    List<HostSetup.Script> scripts =
        new Case()
            .cluster(
                "hooks: [{name: early, before: [kubelet.service], manifest: 'ExecStart=/bin/true'}, {name: other, roles: [Master], manifest: x}]")
            .workers(
                "hooks: [{execContainer: {image: busybox, command: [sh, -c, 'echo \"$HOME\" 5%']}}]")
            .builtWorkers()
            .node()
            .settings()
            .setup()
            .scripts();

    assertThat(scripts)
        .extracting(script -> script.name() + " " + script.stage())
        .containsExactly(
            "early.service PRE_INSTALL", "kops-hook-0-ig.service POST_CLUSTER_INSTALL");
    assertThat(scripts)
        .extracting(
            script ->
                new String(
                    Base64.getDecoder().decode(script.materials().getFirst().base64()), UTF_8))
        .satisfiesExactly(
            unit ->
                assertThat(unit)
                    .contains("Before=kubelet.service\n[Service]\nExecStart=/bin/true\n"),
            unit ->
                assertThat(unit)
                    .contains(
                        "\"docker.io/library/busybox:latest\"",
                        "\"-c\" \"echo \\\"$$HOME\\\" 5%%\"\n"));
  }

  @Test
  void passesAnAddonsFieldsOnToItsChart() {
    AwsCluster cluster =
        new Case()
            .cluster("clusterAutoscaler: {enabled: true, expander: priority, cpuRequest: 7m}")
            .built();

    assertThat(AddonStacks.of(cluster, "123456789012").rest().components())
        .filteredOn(component -> component.name().equals("cluster-autoscaler"))
        .extracting(component -> component.units().getFirst().values())
        .extracting(
            values -> values.at("/extraArgs/expander").asString(),
            values -> values.at("/resources/requests/cpu").asString())
        .containsExactly(tuple("priority", "7m"));
  }

  @Test
  void readsImagesAndProcessors() {
    Machine machine =
        new Case()
            .workers("machineType: m7g.large, image: debian/debian-12-arm64-20250101")
            .builtWorkers()
            .machine();

    assertThat(machine.arch() + " " + machine.image())
        .isEqualTo("arm64 136693071363/debian-12-arm64-20250101");
    assertThat(
            Stream.of("g4dn.xlarge", "g5g.xlarge", "c6gn.large", "a1.large", "m5a.large")
                .map(Machine::archOf))
        .containsExactly("amd64", "arm64", "arm64", "arm64", "amd64");
  }

  @Test
  void takesAPreReleaseForItsMinorRelease() {
    Version version =
        new Case()
            .cluster("kubernetesVersion: v1.36.0-rc.1")
            .built()
            .settings()
            .kubernetes()
            .version();

    assertThat(version).hasToString("1.36.0-rc.1").isLessThan(new Version(1, 36, 0));
    assertThat(version.atLeast(1, 36)).isTrue();
  }

  @Test
  void translatesOldFilesWithAWarning() {
    String text =
        Yaml.text(Case.FILE)
            .replace("kops.k8s.io/v1alpha2", "kops/v1alpha2")
            .replace("class: Network", "class: Classic");

    assertThat(Case.read(text).orThrow(Set.of())).hasSize(1);
    assertThat(Case.read(text).findings())
        .filteredOn(finding -> finding.code().equals("field-translated"))
        .extracting(Finding::subject)
        .contains("apiVersion", "api.loadBalancer.class", "topology.dns.type");
  }

  @Test
  void putsTheUsualNameIntoAZoneThatLacksIt() {
    String text =
        new Case()
            .cluster("dnsZone: internal.example.com")
            .text()
            .replace("demo.k8s.local", "demo.example.com");

    assertThat(Case.read(text).orThrow(Set.of()).getFirst().api().publicName())
        .isEqualTo("api.demo.example.com.internal.example.com");
    assertThat(
            Case.read(text.replace("  dnsZone:", "  masterPublicName: k8s.example.org\n  dnsZone:"))
                .findings())
        .extracting(Finding::code)
        .contains("name-outside-zone");
  }

  @Test
  void sortsOutTheOtherDocuments() {
    Case mixed =
        new Case()
            .and("{apiVersion: v1, kind: ConfigMap}")
            .and("{apiVersion: kops.k8s.io/v1alpha2, kind: Keyset}")
            .and(
                "{apiVersion: kops.k8s.io/v1alpha2, kind: InstanceGroup, metadata: {name: x, labels: {kops.k8s.io/cluster: demo.k8s.locl}}}");

    assertThat(mixed.read().others()).hasSize(1);
    assertThat(mixed.read().findings().stream().filter(Finding::isError).map(Finding::code))
        .containsExactly("not-a-cluster", "cluster-unknown");
  }

  @Test
  void buildsOrRefusesEveryFileOfTheCorpus() throws IOException {
    String corpus = System.getenv("SLIPWAY_CORPUS");
    assumeTrue(corpus != null, "SLIPWAY_CORPUS does not name a folder of real users' files");
    Map<String, String> refused = new TreeMap<>();
    try (Stream<Path> files = Files.list(Path.of(corpus, "kops"))) {
      List<Path> manifests = files.filter(file -> file.toString().endsWith(".yaml")).toList();
      for (Path file : manifests) {
        List<Finding> errors =
            KopsFiles.read(List.of(file), Case.TODAY).findings().stream()
                .filter(Finding::isError)
                .toList();
        assertThat(errors)
            .allMatch(error -> error.position() != null && !error.subject().isEmpty());
        errors.stream()
            .findFirst()
            .ifPresent(error -> refused.put(file.getFileName().toString(), error.code()));
      }

      assertThat(manifests.size() - refused.size())
          .as("beside %s", refused)
          .isGreaterThanOrEqualTo(22);
      assertThat(refused).containsEntry("minimal_gce.yaml", "cloud-not-supported");
    }
  }
}
