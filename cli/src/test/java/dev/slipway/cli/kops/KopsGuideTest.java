package dev.slipway.cli.kops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.client.Aws;
import dev.slipway.cli.Run;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.testing.Moto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands of kOps's guide, on an account where no instance boots. */
class KopsGuideTest {
  private static final String NAME = "guide.k8s.local";
  private static final String MINE =
      """
      apiVersion: v1
      kind: Config
      current-context: ""
      preferences: {}
      clusters: [{name: mine, cluster: {server: "https://127.0.0.1:1", certificate-authority: ca.crt}}]
      contexts: [{name: "0123", context: {cluster: mine, user: mine}}]
      users: [{name: mine, user: {exec: {command: login, args: ["007", "no", ""], env: null}}}]
      """;

  private final Moto moto = Moto.account();
  private final Map<String, String> environment = new HashMap<>(moto.environment());
  private final String store = "s3://state-" + moto.id();
  private final Path folder;
  private final Path kubeconfig;
  private final String image;

  KopsGuideTest(@TempDir Path folder) throws IOException {
    this.folder = folder;
    kubeconfig =
        Files.writeString(Files.createDirectory(folder.resolve(".kube")).resolve("config"), MINE);
    environment.putAll(
        Map.of(
            "HOME",
            folder.toString(),
            "SLIPWAY_HOME",
            folder + "/home",
            "SLIPWAY_MIRROR",
            "file://" + Files.createDirectory(folder.resolve("mirror")),
            // A balancer's name, which moto makes up, must never be looked up.
            "HTTPS_PROXY",
            "http://127.0.0.1:1",
            "KOPS_STATE_STORE",
            store,
            "KOPS_CLUSTER_NAME",
            NAME));
    try (Aws aws = Aws.in(Moto.REGION, environment)) {
      aws.s3().createBucket(it -> it.bucket("state-" + moto.id()));
      image =
          aws.ec2()
              .registerImage(
                  it -> it.name("ubuntu").architecture("x86_64").rootDeviceName("/dev/sda1"))
              .imageId();
    }
  }

  @Test
  void buildsChangesAndDeletesACluster() {
    succeed("create cluster --cloud=aws --zones=us-east-1a --image " + image);
    assertThat(succeed("update cluster")).contains("Create the VPC", "Add --yes");
    assertThat(kubeconfig).hasContent(MINE);

    succeed("update cluster --yes --admin " + NAME);
    assertThat(Kubeconfig.read(kubeconfig).contexts()).containsExactly("0123", NAME);
    assertThat(Kubeconfig.read(kubeconfig).endpoint().url())
        .startsWith("https://api-guide-k8s-local-");
    assertThat(kubeconfig).content().contains("client-key-data");
    assertThat(succeed("reconcile cluster")).contains("nothing to change");

    Run validation = kops("validate cluster -o json");
    assertThat(validation.exitCode()).isEqualTo(2);
    assertThat(validation.json().findValuesAsString("type")).contains("boot-silent");

    succeed("edit ig nodes-us-east-1a --set spec.machineType=t3.large");
    succeed("update cluster --yes");
    assertThat(succeed("get instances")).contains("NeedsUpdate").doesNotContain(" t3.large ");
    succeed("rolling-update cluster --cloudonly --yes");
    assertThat(succeed("get instances")).contains(" t3.large ").doesNotContain("NeedsUpdate");

    succeed("delete cluster --yes");
    assertThat(Yaml.parse(Yaml.text(kubeconfig))).isEqualTo(Yaml.parse(MINE));
    assertThat(kops("get clusters").err()).contains("[cluster-not-found]");
  }

  @Test
  void keepsManifestsInAFolderAndNeverLosesAKubeconfig() throws IOException {
    environment.put("KOPS_STATE_STORE", "file://" + folder + "/store");
    String namesake = MINE.replace("mine", NAME);
    Files.writeString(kubeconfig, namesake);

    String said =
        succeed(
            "create cluster --zones us-east-1a --image %s --set spec.configBase=%s/%s --yes"
                .formatted(image, store, NAME));
    assertThat(Path.of(said.replaceFirst("(?s).*is kept in (\\S+)\\.\n.*", "$1")))
        .hasContent(namesake);

    Path other = Files.writeString(folder.resolve("pod.yaml"), "kind: Pod");
    assertThat(kops("export kubeconfig --admin=1h --kubeconfig " + other).exitCode()).isOne();
    assertThat(other).hasContent("kind: Pod");
  }

  private String succeed(String line) {
    Run run = kops(line);
    assertThat(run.exitCode()).as(run.err()).isZero();
    return run.out();
  }

  private Run kops(String line) {
    return Run.of(environment, ("kops " + line).split(" ", -1));
  }
}
