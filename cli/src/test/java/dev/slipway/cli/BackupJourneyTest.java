package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class BackupJourneyTest {
  private static final String PROPAGATED =
      """
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: NAME}
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: PropagationPolicy
      metadata: {name: NAME}
      spec:
        resourceSelectors: [{apiVersion: v1, kind: ConfigMap, name: NAME}]
        placement: {}
      """;

  @TempDir Path folder;

  @Test
  void theLocalHubGoesBackToItsBackupAndDeletesNothingThatCameLater() throws IOException {
    try (Slipway slipway = new Slipway()) {
      String file = folder.resolve("hub.backup").toString();
      assertThat(slipway.attempt("fleet", "backup", file).err()).contains("no-local-fleet");
      slipway.run("up", "--members", "1", "--bare");
      KubeObject first = propagate(slipway, "first");
      String uids = uids(slipway);

      slipway.run("fleet", "backup", file);

      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(Path.of(file))))
          .isEqualTo("rw-------");
      assertThat(slipway.attempt("fleet", "backup", file).err()).contains("backup-exists");
      KubeObject later = propagate(slipway, "later");
      String seen =
          slipway.run(
              "kubectl", "get", "configmap", "later", "-o", "jsonpath={.metadata.resourceVersion}");
      assertThat(slipway.attempt("fleet", "restore", file).err())
          .contains("backup-stale", "configmaps/default/later", "not-confirmed");

      slipway.run("fleet", "restore", file, "--yes");

      assertThat(uids(slipway)).isEqualTo(uids);
      assertThat(
              slipway.run(
                  "kubectl",
                  "get",
                  "--raw",
                  "/api/v1/configmaps?watch=1&timeoutSeconds=60&resourceVersion=" + seen))
          .contains("Expired");
      propagate(slipway, "last");
      assertThat(copyOf(slipway, "first")).contains(first);
      assertThat(copyOf(slipway, "later")).contains(later);

      slipway.run("down", "--purge");
      assertThat(slipway.attempt("fleet", "restore", file, "--yes").code()).isZero();
      assertThat(uids(slipway)).isEqualTo(uids);
    }
  }

  private static KubeObject propagate(Slipway slipway, String name) {
    slipway.apply(PROPAGATED.replace("NAME", name));
    return await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> copyOf(slipway, name), Optional::isPresent)
        .orElseThrow();
  }

  private static Optional<KubeObject> copyOf(Slipway slipway, String name) {
    try (KubeClient member = slipway.client("member1")) {
      return member.get(Resource.CONFIG_MAPS, new Key("default", name));
    }
  }

  private static String uids(Slipway slipway) {
    return slipway.run(
        "kubectl",
        "get",
        "configmaps,propagationpolicies,resourcebindings,clusters",
        "-o",
        "jsonpath={.items[*].metadata.uid}");
  }
}
