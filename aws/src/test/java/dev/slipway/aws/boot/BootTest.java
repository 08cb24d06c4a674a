package dev.slipway.aws.boot;

import static dev.slipway.aws.boot.Boots.CONTROL_PLANE;
import static dev.slipway.aws.boot.Boots.WORKERS;
import static dev.slipway.aws.boot.Boots.cluster;
import static dev.slipway.aws.boot.Boots.file;
import static dev.slipway.aws.boot.Boots.userData;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.SampleCluster;
import dev.slipway.core.finding.Failure;
import dev.slipway.testing.Exited;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BootTest {
  private static final AwsCluster PLAIN = cluster("", "");
  private static final AwsCluster RICH =
      cluster(
          """
      kubernetesVersion: 1.34.3, kubeProxy: {enabled: true}, networking: {calico: {}},
      egressProxy: {httpProxy: {host: "me:proxy-password@proxy.test", port: 3128}, excludes: .amazonaws.com},
      fileAssets: [{name: a, path: /srv/kubernetes/ca.pem, content: "it's $(secret)", roles: [ControlPlane]}],
      kubeAPIServer: {oidcCAFile: /srv/kubernetes/ca.pem, oidcIssuerURL: "https://id.test", oidcClientID: k},
      hooks: [{name: tune, manifest: "ExecStart=/bin/echo hook-secret"}]
      """,
          "nodeLabels: {team: a, node-role.kubernetes.io/spot: ''}, taints: ['spot=yes:NoSchedule']");

  @Test
  void sameInputsGiveSameBytes() {
    AwsCluster again = cluster("", "");
    for (String group : List.of(CONTROL_PLANE, WORKERS)) {
      assertThat(userData(again, group)).isEqualTo(userData(PLAIN, group));
      assertThat(UserData.bootFileIn(userData(PLAIN, group))).contains(file(again, group).name());
      assertThat(BootFile.differences(file(PLAIN, group).text(), file(again, group).text()))
          .isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      kubernetesVersion: 1.27.6 | | Kubernetes changes from 1.27.5 to 1.27.6 | Kubernetes changes from 1.27.5 to 1.27.6
      kubeAPIServer: {eventTTL: 2h} | | the API server's --event-ttl is added |
      additionalSans: [k.example.com] | | the list of the API's names changes |
      kubeProxy: {enabled: false, conntrackMin: 5} | | kube-proxy's conntrack is added |
      fileAssets: [{name: a, content: b, roles: [Node]}] | | | the file /srv/kubernetes/assets/a is added
      | nodeLabels: {team: a} | | the label team is added
      | nodeLabels: {node-role.kubernetes.io/spot: ''} | | the label node-role.kubernetes.io/spot is added
      | taints: ['a=b:NoSchedule'] | | the taint a:NoSchedule is added
      | kubelet: {cpuManagerPolicy: static} | | the kubelet's --cpu-manager-policy is added
      | hooks: [{name: h, manifest: ExecStart=/bin/true}] | | the script "h.service" is added
      | minSize: 3, maxSize: 9 | |
      sshAccess: [10.0.0.0/8], cloudLabels: {a: b}, metricsServer: {enabled: true} | | |
      kubeDNS: {upstreamNameservers: [192.0.2.1]} | | |
      """)
  void onlyGroupsThatAChangeConcernsAreReplaced(
      String ofCluster, String ofWorkers, String controlPlane, String workers) {
    AwsCluster changed = cluster(Objects.toString(ofCluster, ""), Objects.toString(ofWorkers, ""));
    assertThat(differences(changed, CONTROL_PLANE)).isEqualTo(Objects.toString(controlPlane, ""));
    assertThat(differences(changed, WORKERS)).isEqualTo(Objects.toString(workers, ""));
  }

  @Test
  void aFileOfAnotherMakeDiffersInItsRecipe() {
    assertThat(BootFile.differences("# settings: [", file(PLAIN, WORKERS).text()))
        .containsExactly("Slipway's recipe for nodes changes");
  }

  @Test
  void secretsAreOnlyWhereTheirRoleMayRead() {
    String key = Boots.PKI.kubernetes().keyPem();
    BootFile controlPlane = file(RICH, CONTROL_PLANE);
    assertThat(controlPlane.text()).contains(key);
    assertThat(RICH.layout().readable(GroupRole.NODE))
        .noneMatch(controlPlane.key()::startsWith)
        .anyMatch(file(RICH, WORKERS).key()::startsWith);
    assertThat(file(RICH, WORKERS).text()).doesNotContain("PRIVATE KEY", "/srv/kubernetes/ca.pem");
    for (String group : List.of(CONTROL_PLANE, WORKERS)) {
      assertThat(new String(userData(RICH, group), UTF_8))
          .startsWith("#!/bin/bash\n")
          .contains("PROXY='http://proxy.test:3128'")
          .doesNotContain("PRIVATE KEY", "password", "hook-secret");
      assertThat(
              BootFile.differences(file(PLAIN, group).text(), file(RICH, group).text()).toString())
          .doesNotContain("password", "secret");
    }
  }

  @Test
  void aKubeletAsksOnlyForLabelsThatItMayHave() {
    assertThat(file(RICH, WORKERS).text())
        .contains(
            "# labels: kops.k8s.io/instancegroup=nodes-us-east-1a node-role.kubernetes.io/node= node-role.kubernetes.io/spot= team=a\n")
        .contains(
            "slipway.dev/boot='\"$BOOT\"',team=a",
            "aws:///'\"$ZONE\"'/'\"$NODE_NAME\"'",
            "spot=yes:NoSchedule");
  }

  @Test
  void theApiServerGetsItsIssuerAndItsFiles() {
    assertThat(file(RICH, CONTROL_PLANE).text())
        .contains("https://issuer.test/openid/v1/jwks", "users-files")
        .doesNotContain("@SLIPWAY_");
    assertThat(file(PLAIN, CONTROL_PLANE).text())
        .containsPattern("service-account-issuer: \"?https://issuer.test")
        .doesNotContain("users-files");
  }

  @Test
  void usersPartsAreCompressedOnlyWhenTheyMustBe() {
    assertThat(new String(userData(withPart("echo hello"), WORKERS), UTF_8))
        .startsWith("Content-Type: multipart/mixed")
        .contains("filename=\"nodeup.sh\"", "filename=\"own.sh\"\n\necho hello\n--");
    AwsCluster large = withPart("echo hello; ".repeat(3000));
    assertThat(userData(large, WORKERS).length).isLessThan(UserData.LIMIT);
    assertThat(UserData.bootFileIn(userData(large, WORKERS))).contains(file(large, WORKERS).name());
    assertThat(Boot.check(large)).isEmpty();
  }

  @Test
  void userDataThatAwsWouldRefuseIsFoundOffline() {
    byte[] noise = new byte[14_000];
    new Random(1).nextBytes(noise);
    assertThatThrownBy(() -> withPart(Base64.getEncoder().encodeToString(noise)))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("AWS allows 16384");
  }

  @Test
  void aProxysLoginIsForDownloadsAlone() {
    assertThat(file(RICH, WORKERS).text())
        .contains("PROXY='http://me:proxy-password@proxy.test:3128'");
    assertThatThrownBy(() -> cluster("egressProxy: {httpProxy: {host: 'me:word@proxy.test'}}", ""))
        .hasMessageContaining("without its login");
  }

  @Test
  void aBastionGetsOnlyItsUsersParts() {
    SampleCluster sample = new SampleCluster();
    sample.privateTopology = true;
    sample.bastion = true;
    AwsCluster cluster = sample.build();
    InstanceGroup bastion = cluster.groupsIn(GroupRole.BASTION).getFirst();
    assertThat(Boots.boot(cluster).file(bastion)).isEmpty();
    assertThat(Boots.boot(cluster).userData(bastion, Boots.LATE)).isEmpty();
  }

  @Test
  void bashReadsWhatIsRendered() {
    scripts()
        .forEach(script -> Exited.run(new ProcessBuilder("bash", "-n"), script).successfully());
  }

  @Test
  @Tag("long")
  void shellcheckFindsNothingInWhatIsRendered() {
    assumeTrue(
        System.getenv("CI") != null
            || Exited.run(new ProcessBuilder("sh", "-c", "command -v shellcheck"), "").code() == 0,
        "shellcheck is not installed");
    ProcessBuilder shellcheck = new ProcessBuilder("shellcheck", "--severity=warning", "-");
    scripts().forEach(script -> Exited.run(shellcheck, script).successfully());
  }

  private static Stream<String> scripts() {
    return Stream.of(CONTROL_PLANE, WORKERS)
        .flatMap(
            group -> Stream.of(file(RICH, group).text(), new String(userData(RICH, group), UTF_8)));
  }

  private static AwsCluster withPart(String content) {
    return cluster(
        "",
        "additionalUserData: [{name: own.sh, type: text/x-shellscript, content: '%s'}]"
            .formatted(content));
  }

  private static String differences(AwsCluster changed, String group) {
    return String.join(
        "; ", BootFile.differences(file(PLAIN, group).text(), file(changed, group).text()));
  }
}
