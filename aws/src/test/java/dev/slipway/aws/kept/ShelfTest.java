package dev.slipway.aws.kept;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.aws.store.Store;
import dev.slipway.aws.store.StoreUrl;
import dev.slipway.core.yaml.Yaml;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShelfTest {
  private static final String VERSION_1 =
      """
      {"format": "kops-manifests", "version": 1, "data": {"accepted": ["etcd-even"],
       "manifests": "apiVersion: kops.k8s.io/v1alpha2\\nkind: Cluster\\nmetadata: {name: a.test}\\nspec: {networking: {cni: {}}}\\n"}}
      """;

  private final Shelf shelf;

  ShelfTest(@TempDir Path folder) {
    shelf =
        new Shelf(
            Store.at(
                new StoreUrl.Folder(folder),
                () -> {
                  throw new AssertionError("a folder needs no S3");
                }));
    shelf.store().put("_slipway/a.test/manifests.json", VERSION_1);
  }

  @Test
  void readsVersion1() {
    Kept kept = shelf.get("a.test");

    assertThat(kept.cluster().tree().get("spec")).hasToString("{\"networking\":{\"cni\":{}}}");
    assertThat(kept.accepted()).containsExactly("etcd-even");
    assertThat(shelf.names()).containsExactly("a.test");
  }

  @Test
  void refusesTheSecondOfTwoWriters() {
    Kept read = shelf.get("a.test");
    shelf.put(read.with(Assignment.set(read.cluster(), "spec.channel=first")));

    assertThatThrownBy(
            () -> shelf.put(read.with(Assignment.set(read.cluster(), "spec.channel=second"))))
        .hasMessageContaining("Somebody else");
    assertThat(Manifest.yaml(shelf.get("a.test").manifests())).contains("first");
  }

  @Test
  void keepsWhatIsEmptyAndHowNumbersAreSpelled() {
    Manifest group =
        Manifest.of(
            Yaml.read(
                    "x",
                    "{kind: InstanceGroup, metadata: {name: g}, spec: {a: 0440, b: 0.10, c: '', d: false, e: 3}}")
                .getFirst());
    shelf.put(shelf.get("a.test").with(group));

    assertThat(shelf.get("a.test").group("g").tree().get("spec"))
        .hasToString("{\"a\":\"0440\",\"b\":\"0.10\",\"c\":\"\",\"d\":false,\"e\":3}");
  }

  @Test
  void saysThatAClusterIsKopssOwn() {
    shelf.store().put("b.test/config", "kind: Cluster");

    assertThatThrownBy(() -> shelf.get("b.test")).hasMessageContaining("kOps itself keeps");
    assertThatThrownBy(() -> shelf.get("../a.test"))
        .hasMessageContaining("cannot be a cluster's name");
  }
}
