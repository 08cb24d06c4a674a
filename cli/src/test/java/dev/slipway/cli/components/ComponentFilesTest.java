package dev.slipway.cli.components;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is found before any cluster is asked. */
class ComponentFilesTest {
  private static final String HEAD =
      "apiVersion: installer.kubesphere.io/v1alpha1\nkind: ClusterConfiguration\n";
  private static final Path LAB = Shop.CASES.resolve("lab-3.yaml");

  private Shop shop;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    shop = new Shop(folder);
  }

  private Path withinCluster(String rest) throws IOException {
    return shop.write("cluster.yaml", Files.readString(LAB) + "\n---\n" + HEAD + rest);
  }

  @Test
  void aFileAloneNeedsNoConsentAndSaysWhatWasNotChecked() {
    Run run = shop.run("check", "-f", Shop.CASES.resolve("auditing-reinstall.yaml"));
    assertThat(run.exitCode()).as(run.out()).isZero();
    assertThat(run.codes()).contains("kubesphere-stand-in", "not-rendered");
  }

  @Test
  void aVersionOutsideTheCatalogueIsFoundOffline() throws IOException {
    Path file = shop.write("alone.yaml", HEAD);
    assertThat(shop.run("check", "-f", file, "--with-kubernetes", "1.22").codes())
        .contains("kubernetes-not-covered");
    assertThat(shop.run("check", "-f", file, "--with-kubernetes", "new").exitCode()).isEqualTo(2);
  }

  @Test
  void theRefusalNamesWhatStandsIn() {
    assertThat(shop.run("check", "-f", Shop.CASES.resolve("kubesphere-3.3-on-1.25.yaml")).out())
        .contains("console (headlamp ", "monitoring (kube-prometheus-stack ", "local-storage (");
  }

  @Test
  void aReleaseThatSuitsItsKubernetesIsOnlyWarnedOf() throws IOException {
    Path file =
        withinCluster("metadata: {labels: {version: v3.4.1}}\nspec: {auditing: {enabled: true}}");
    Run run = shop.run("check", "-f", file, "--with-kubernetes", "v1.26.5");
    assertThat(run.exitCode()).as(run.out()).isZero();
    assertThat(run.codes()).contains("kubesphere-stand-in", "audit-log-off", "not-rendered");
  }

  @Test
  void localChartsAreJudgedAgainstThePlannedNodes() throws IOException {
    shop.entry("console", Shop.release("console", "shop", "{nodeSelector: {pool: absent}}"));

    shop.entry("monitoring", Shop.release("old", "shop", "{api: extensions/v1beta1}"));
    Run run = shop.run("check", "-f", withinCluster(""));
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.codes()).contains("api-removed").doesNotContain("not-rendered");
    assertThat(run.out()).contains("pool=absent");
  }

  @Test
  void aDocumentGoesWithTheClusterBeforeIt() throws IOException {
    String second =
        Files.readString(LAB)
            .replace("name: small", "name: other")
            .replace("10.77.0.1", "10.78.0.1")
            .replace("1.34.3", "1.26.5");
    Path file = withinCluster("metadata: {labels: {version: v3.4.1}}");
    Files.writeString(file, Files.readString(file).replace(HEAD, second + "\n---\n" + HEAD));

    // That release suits only the second cluster's Kubernetes.
    assertThat(shop.run("check", "-f", file).codes())
        .contains("kubesphere-stand-in")
        .doesNotContain("kubesphere-not-installed");
  }

  @Test
  void kubeKeysOtherSpellingsAreRead() throws IOException {
    Path section =
        shop.write(
            "section.yaml",
            Files.readString(LAB)
                .replaceFirst(
                    "\nspec:\n", "\nspec:\n  kubesphere: {enabled: true, version: v3.3.0}\n"));
    assertThat(shop.run("check", "-f", section).codes()).contains("kubesphere-not-installed");
    assertThat(shop.run("check", "-f", LAB, "--with-kubesphere").codes())
        .contains("kubesphere-stand-in");
    Run storage = shop.run("check", "-f", LAB, "--with-local-storage");
    assertThat(storage.out()).contains("openebs").doesNotContain("headlamp", "kubesphere-stand-in");
    assertThat(shop.run("check", "-f", LAB).codes()).doesNotContain("not-rendered");
  }

  @Test
  void aCommandNeverGuessesItsCluster() throws IOException {
    Path one = shop.write("one.yaml", HEAD);
    assertThat(shop.run("apply", "-f", one, shop.write("two.yaml", HEAD)).codes())
        .contains("cluster-unclear");
    assertThat(shop.run("apply", "-f", one, "--name", "other").exitCode()).isEqualTo(2);
    assertThat(shop.run("delete", "-f", LAB, "--context", "other").exitCode()).isEqualTo(2);
  }

  @Test
  void aBadValueStopsApplyBeforeItConnects() throws IOException {
    Path file = shop.write("bad.yaml", HEAD + "spec: {auditing: {enabled: maybe}}");
    Run run = shop.run("apply", "-f", file, "--yes", "--kubeconfig", file + ".absent");
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out()).contains("auditing.enabled").doesNotContain(".absent");
  }
}
