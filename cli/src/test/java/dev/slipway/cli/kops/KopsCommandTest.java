package dev.slipway.cli.kops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands that need only the store. */
class KopsCommandTest {
  private static final String NAME = "a.example.com";
  private static final Path CASE =
      Path.of(System.getProperty("slipway.root"), "cases/aws-one-worker.yaml");

  private final Path folder;
  private final Map<String, String> environment = new HashMap<>();

  KopsCommandTest(@TempDir Path folder) {
    this.folder = folder;
    environment.putAll(
        Map.of(
            "HOME",
            folder.toString(),
            "SLIPWAY_HOME",
            folder + "/home",
            "PATH",
            System.getenv("PATH"),
            "KOPS_STATE_STORE",
            "file://" + folder + "/store",
            "KOPS_CLUSTER_NAME",
            NAME));
    assertThat(
            kops("create cluster --zones us-east-1a,us-east-1b --node-count 3 --kubernetes-version 1.32.4")
                .exitCode())
        .isZero();
  }

  @Test
  void writesManifestsThatPassTheCheck() throws IOException {
    Run printed =
        kops(
            "create cluster b.example.com --zones eu-west-1a,eu-west-1b,eu-west-1c --control-plane-count 3 --topology private --bastion"
                + " --dns-zone example.com --discovery-store s3://oidc --node-size m7g.large --node-volume-type gp2 --authorization RBAC --networking calico --dry-run -o yaml");
    Path file = Files.writeString(folder.resolve("b.yaml"), printed.out());

    Run check = Run.of(environment, "check", "-f", file.toString(), "-o", "json");

    assertThat(check.codes()).isSubsetOf("kubernetes-end-of-life");
    assertThat(check.json().at("/clusters/0/instanceGroups").asInt()).isEqualTo(7);
    assertThat(printed.out())
        .contains(
            "cidr: 172.20.16.0/21", "/arm64/", "rootVolumeType: gp2", "bastion.b.example.com");
    assertThat(kops("get clusters b.example.com").exitCode()).isOne();
  }

  @Test
  void checksAFolderOfBothKindsOfFile() throws IOException {
    Path files = Files.createDirectory(folder.resolve("files"));
    Files.copy(CASE, files.resolve("aws.yaml"));
    Files.copy(CASE.resolveSibling("lab-3.yaml"), files.resolve("lab.yaml"));

    Run check = Run.of(environment, "check", "-f", files.toString());

    assertThat(check.exitCode()).isZero();
    assertThat(check.out().lines())
        .hasSize(2)
        .last()
        .asString()
        .startsWith("demo.k8s.local passes");
  }

  @Test
  void spreadsTheWorkersOverTheZones() {
    assertThat(kops("get ig").out().replaceAll(" +", " "))
        .contains(
            "nodes-us-east-1a Node t3.medium 2 2 us-east-1a",
            "nodes-us-east-1b Node t3.medium 1 1");
    assertThat(kops("create cluster --zones us-east-1a").err()).contains("[already-exists]");
  }

  @Test
  void createsAndReplacesFromFilesOneDocumentAtATime() throws IOException {
    List<String> documents = List.of(Files.readString(CASE).split("\n---\n", -1));
    Path file = folder.resolve("part.yaml");
    assertThat(kops("replace -f " + CASE).err()).contains("[not-found]");
    for (String document : documents) {
      assertThat(kops("create -f " + Files.writeString(file, document)).exitCode()).isZero();
    }

    assertThat(kops("create -f " + file).err()).contains("[already-exists]");
    assertThat(
            kops("replace -f "
                    + Files.writeString(file, documents.getLast().replace("maxSize", "maxSise")))
                .err())
        .contains(file + ":12: error: maxSise");
    assertThat(
            kops("replace -f "
                    + Files.writeString(
                        file, documents.getLast().replace("maxSize: 1", "maxSize: 9")))
                .exitCode())
        .isZero();
    assertThat(
            kops("--name demo.k8s.local get ig nodes-us-east-1a -o json")
                .json()
                .at("/spec/maxSize")
                .asInt())
        .isEqualTo(9);
  }

  @Test
  void deletesTheGroupsOfAFile() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("group.yaml"), kops("get ig nodes-us-east-1b -o yaml").out());

    assertThat(kops("delete -f " + file).out())
        .contains("Would remove instancegroup/nodes-us-east-1b");
    assertThat(kops("delete -f " + file + " --yes").exitCode()).isZero();
    assertThat(kops("get ig").out())
        .contains("nodes-us-east-1a")
        .doesNotContain("nodes-us-east-1b");
  }

  @Test
  void leavesAloneWhatKopsKeepsInTheStore() throws IOException {
    Path config = Files.createDirectory(folder.resolve("store/demo.k8s.local")).resolve("config");
    Files.copy(CASE, config);
    environment.put("KOPS_CLUSTER_NAME", "demo.k8s.local");

    assertThat(
            List.of(
                "create cluster --zones us-east-1a",
                "replace --force -f " + CASE,
                "update cluster --yes",
                "export kubeconfig",
                "delete cluster --yes"))
        .allSatisfy(line -> assertThat(kops(line).err()).contains("[kops-cluster]"));
    assertThat(config).hasSameTextualContentAs(CASE);
  }

  @Test
  void storesAPublicKeyAndNeverShowsAPrivateOne() throws IOException {
    String key = "ssh-ed25519 " + "A".repeat(68) + " me";
    Path file =
        Files.writeString(folder.resolve("id"), "-----BEGIN KEY-----\nhush\n-----END KEY-----\n");
    assertThat(kops("create sshpublickey -i " + file).err())
        .contains("[value-invalid]")
        .doesNotContain("hush");

    assertThat(kops("create sshpublickey -i " + Files.writeString(file, key + "\n")).exitCode())
        .isZero();
    assertThat(kops("get sshpublickeys").out().lines()).containsExactly(key);
  }

  @Test
  void tellsSlipwaysVersion() {
    assertThat(kops("version").out()).isEqualTo(Run.of(environment, "--version").out());
  }

  @Test
  void keepsAnEditThatFails() throws IOException {
    environment.put("EDITOR", editor("s/minSize: 2/minSize: 5/"));
    Run edit = kops("edit ig nodes-us-east-1a");

    assertThat(edit.err()).contains("[group-size-invalid]", "[edit-kept]");
    assertThat(kops("get ig -o yaml").out()).doesNotContain("minSize: 5");
    Path draft = Path.of(edit.err().replaceFirst("(?s).*kops replace -f (\\S+).*", "$1"));
    Files.writeString(draft, Files.readString(draft).replace("maxSize: 2", "maxSize: 5"));
    assertThat(kops("replace -f " + draft).exitCode()).isZero();
    assertThat(kops("get ig -o yaml").out()).contains("minSize: 5");
  }

  @Test
  void storesAnEditThatPasses() throws IOException {
    environment.put("KOPS_EDITOR", editor("s/maxSize: 2/maxSize: 7/"));

    assertThat(kops("edit ig nodes-us-east-1a").exitCode()).isZero();
    assertThat(kops("get ig -o yaml").out()).contains("maxSize: 7");
    assertThat(folder.resolve("home/edits")).isEmptyDirectory();
  }

  @Test
  void remembersWhatWasAccepted() {
    assertThat(kops("edit cluster --set spec.encryptionConfig=true").exitCode()).isOne();
    assertThat(
            kops("edit cluster --set spec.encryptionConfig=true --accept encryption-config-not-built")
                .exitCode())
        .isZero();
    assertThat(kops("edit cluster --set spec.kubelet.maxPods=60").exitCode()).isZero();
    assertThat(kops("edit cluster --unset spec.encryptionConfig").exitCode()).isZero();
    assertThat(kops("edit cluster --set spec.encryptionConfig=true").exitCode()).isOne();
  }

  @Test
  void changesNothingWithoutYes() {
    String before = kops("get all -o yaml").out();

    assertThat(kops("upgrade cluster").out()).contains("1.32.4", "1.33.");
    assertThat(kops("delete ig nodes-us-east-1b").exitCode()).isZero();
    assertThat(kops("delete cluster --unregister").exitCode()).isZero();
    assertThat(kops("get all -o yaml").out()).isEqualTo(before);

    kops("upgrade cluster --yes");
    kops("delete ig nodes-us-east-1b --yes");
    assertThat(kops("get all -o yaml").out()).contains("1.33.").doesNotContain("nodes-us-east-1b");
    kops("delete cluster --unregister -y");
    assertThat(kops("get all").err()).contains("[cluster-not-found]");
  }

  @Test
  void findsTheStoreAndTheClusterAsKopsDoes() throws IOException {
    Files.writeString(
        folder.resolve(".kops.yaml"),
        "kops_state_store: " + environment.remove("KOPS_STATE_STORE"));
    environment.remove("KOPS_CLUSTER_NAME");
    assertThat(kops("get ig").err()).contains("[cluster-unnamed]");

    environment.put(
        "KUBECONFIG",
        Files.writeString(folder.resolve("config"), "current-context: " + NAME).toString());
    assertThat(kops("get ig").exitCode()).isZero();
    assertThat(kops("delete cluster --unregister --yes").err()).contains("[cluster-unnamed]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      update cluster --phase network | name the VPC
      update cluster --target terraform | writes no Terraform
      get --full clusters | no completed spec
      get ig --nmae x | Did you mean '--name'?
      toolbox dump | slipway doctor
      create secret dockerconfig -f x | fileAssets
      validate cluster --wait 10 | like 90s
      upgrade cluster --kubernetes-version 1.34.0 | one minor release at most
      edit cluster --set metadata.name=b.example.com | cannot change
      edit ig node-us-east-1a --set spec.maxSize=3 | Did you mean 'nodes-us-east-1a'?
      rolling-update cluster --instance-group nope | no instance group of that name
      create cluster b.test --zones us-east-1a --bastion | --topology private
      create cluster b.test --zones us-east-1a --cloud gce | on AWS only
      create cluster b.test --zones us-east-1a --channel stable --networking kube-router | the network plugin kuberouter
      """)
  void saysWhatToDoInstead(String line, String advice) {
    Run run = kops(line);

    assertThat(run.err()).contains(advice);
    assertThat(run.exitCode()).isOne();
  }

  private String editor(String script) throws IOException {
    return "sh "
        + Files.writeString(
            folder.resolve("editor.sh"),
            "text=$(sed '%s' \"$1\") && echo \"$text\" >\"$1\"".formatted(script));
  }

  private Run kops(String line) {
    return Run.of(environment, ("kops " + line).split(" ", -1));
  }
}
