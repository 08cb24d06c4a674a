package dev.slipway.cli.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.client.Aws;
import dev.slipway.cli.Run;
import dev.slipway.core.json.Json;
import dev.slipway.testing.Moto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Fleet with a kOps cluster, on an account in which nothing boots. */
@Tag("long")
class FleetOnAwsTest {
  @TempDir Path home;

  @Test
  void itIsInTheOnePlanAndGoesWithTheFolder() throws IOException {
    Moto moto = Moto.account();
    try (Aws aws = Aws.of(moto.environment())) {
      aws.s3().createBucket(it -> it.bucket("state-" + moto.id()));
      aws.s3().createBucket(it -> it.bucket("oidc-" + moto.id()));
      aws.ec2()
          .registerImage(it -> it.name("own").architecture("x86_64").rootDeviceName("/dev/sda1"));
    }
    Path folder = Files.createDirectory(home.resolve("fleet"));
    Path file =
        Files.writeString(
            folder.resolve("aws.yaml"),
            Files.readString(
                    Path.of(System.getProperty("slipway.root"), "cases/aws-one-worker.yaml"))
                .replaceAll("example-(\\w+)-store", "$1-" + moto.id())
                .replaceAll("image: .*", "image: own"));
    Files.writeString(
        folder.resolve("fleet.yaml"),
        "{apiVersion: slipway.dev/v1alpha1, kind: Fleet, metadata: {name: shop}, spec: {members: [{name: cloud, file: aws.yaml}]}}");
    Map<String, String> environment = new HashMap<>(moto.environment());
    environment.putAll(
        Map.of(
            "SLIPWAY_HOME",
            home.toString(),
            "HOME",
            home.toString(),
            "SLIPWAY_MIRROR",
            home.toUri().toString()));
    Map<String, Integer> empty = moto.holdings();

    assertThat(changes(environment, "plan", "-f", folder.toString()))
        .contains("hub/start", "member/cloud/join")
        .anyMatch(id -> id.startsWith("demo.k8s.local/"));
    assertThat(moto.holdings()).isEqualTo(empty);
    changes(environment, "apply", "-f", file.toString(), "--yes", "--no-wait");

    assertThat(changes(environment, "delete", "-f", folder.toString(), "--yes"))
        .contains("demo.k8s.local/store/remove");
    assertThat(changes(environment, "delete", "-f", folder.toString())).isEmpty();
  }

  private static List<String> changes(Map<String, String> environment, String... words) {
    Run run =
        Run.of(
            environment,
            Stream.concat(Stream.of(words), Stream.of("-o", "json")).toArray(String[]::new));
    assertThat(run.exitCode()).as("%s", run.json().path("findings")).isZero();
    return Json.items(run.json().path("changes")).map(it -> Json.text(it.path("id"))).toList();
  }
}
