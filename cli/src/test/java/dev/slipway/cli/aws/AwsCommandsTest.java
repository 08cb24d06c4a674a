package dev.slipway.cli.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.client.Aws;
import dev.slipway.cli.Run;
import dev.slipway.core.state.FolderStore;
import dev.slipway.testing.Moto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands for files, on an account in which nothing boots. */
class AwsCommandsTest {
  private static final String NAME = "demo.k8s.local";

  @TempDir Path home;

  @Test
  @Tag("long")
  void aFileGoesFromApplyToDelete() throws IOException {
    Moto moto = Moto.account();
    try (Aws aws = Aws.of(moto.environment())) {
      aws.s3().createBucket(it -> it.bucket("state-" + moto.id()));
      aws.s3().createBucket(it -> it.bucket("oidc-" + moto.id()));
      aws.ec2()
          .registerImage(it -> it.name("own").architecture("x86_64").rootDeviceName("/dev/sda1"));
    }
    String file =
        Files.writeString(
                home.resolve("cluster.yaml"),
                Files.readString(
                        Path.of(System.getProperty("slipway.root"), "cases/aws-one-worker.yaml"))
                    .replaceAll("example-(\\w+)-store", "$1-" + moto.id())
                    .replaceAll("image: .*", "image: own"))
            .toString();
    Map<String, String> environment = new HashMap<>(moto.environment());
    environment.putAll(
        Map.of(
            "SLIPWAY_HOME",
            home.toString(),
            "HOME",
            home.toString(),
            "SLIPWAY_MIRROR",
            home.toUri().toString()));

    Run applied = Run.of(environment, "apply", "-f", file, "--yes", "--no-wait");
    assertThat(applied.exitCode()).as(applied.err()).isZero();
    assertThat(Run.of(environment, "plan", "-f", file, "-o", "json").json().get("changes"))
        .isEmpty();
    assertThat(Run.of(environment, "kubeconfig", NAME).out())
        .contains("https://api-demo-k8s-local", "client-key-data");
    assertThat(Run.of(environment, "doctor", "-f", file, "-o", "json").codes())
        .contains("boot-silent", "api-silent");

    assertThat(Run.of(environment, "delete", "-f", file, "--yes").exitCode()).isZero();
    assertThat(Run.of(environment, "kubeconfig", NAME, "--state", "s3://state-" + moto.id()).err())
        .contains("cluster-not-built");
    assertThat(new Bookmarks(new FolderStore(home)).find(NAME)).isEmpty();
  }

  @Test
  void aBookmarkOfVersion1IsRead() throws IOException {
    Files.writeString(
        Files.createDirectory(home.resolve("aws")).resolve(NAME + ".json"),
        """
        {"format": "aws-bookmark", "version": 1, "data": {"store": "s3://bucket/team"}}
        """);

    assertThat(new Bookmarks(new FolderStore(home)).find(NAME).orElseThrow())
        .hasToString("s3://bucket/team");
  }
}
