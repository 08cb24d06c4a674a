package dev.slipway.aws.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.testing.Moto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;

class AwsTest {
  @Test
  void eachTestHasAnAccountOfItsOwn() {
    Moto first = Moto.account();
    try (Aws aws = Aws.of(first.environment());
        Aws other = Aws.of(Moto.account().environment())) {
      aws.sqs().createQueue(queue -> queue.queueName("mine"));

      assertThat(aws.sts().getCallerIdentity().account()).isEqualTo(first.id());
      assertThat(aws.sqs().listQueues().queueUrls()).hasSize(1);
      assertThat(other.sqs().listQueues().queueUrls()).isEmpty();
    }
  }

  @Test
  void aProfileGivesTheLoginTheRegionAndTheEndpoint(@TempDir Path home) throws IOException {
    Moto moto = Moto.account();
    Map<String, String> login = moto.environment();
    Files.writeString(
        Files.createDirectory(home.resolve(".aws")).resolve("config"),
        """
        [profile work]
        region = eu-west-1
        endpoint_url = %s
        aws_access_key_id = %s
        aws_secret_access_key = secret
        """
            .formatted(moto.endpoint(), login.get("AWS_ACCESS_KEY_ID")));
    Map<String, String> environment =
        Map.of("HOME", home.toString(), "AWS_PROFILE", "work", "AWS_EC2_METADATA_DISABLED", "true");
    Settings settings = new Settings(environment);
    assertThat(settings.endpoint("STS").orElseThrow()).hasPort(moto.endpoint().getPort());

    try (Aws aws = Aws.of(environment)) {
      assertThat(aws.region()).isEqualTo("eu-west-1");
      assertThat(aws.sts().getCallerIdentity().account()).isEqualTo(moto.id());
    }
  }

  @Test
  void storesAndReadsObjects() {
    Moto moto = Moto.account();
    String bucket = "bucket-" + moto.id();
    try (Aws aws = Aws.of(moto.environment())) {
      aws.s3().createBucket(it -> it.bucket(bucket));
      aws.s3().putObject(it -> it.bucket(bucket).key("a/b c"), RequestBody.fromString("text"));

      assertThat(aws.s3().getObjectAsBytes(it -> it.bucket(bucket).key("a/b c")).asUtf8String())
          .isEqualTo("text");
    }
  }

  @Test
  void aRefusalNamesTheCall() {
    try (Aws aws = Aws.of(Moto.account().environment())) {
      assertThatThrownBy(
              () -> Errors.explained("role", () -> aws.iam().getRole(it -> it.roleName("none"))))
          .isInstanceOf(Failure.class)
          .hasMessageContaining("iam:GetRole (NoSuchEntity)");
    }
  }

  @Test
  void missingCredentialsAreSaid() {
    Map<String, String> environment = new HashMap<>(Moto.account().environment());
    environment.remove("AWS_ACCESS_KEY_ID");
    try (Aws aws = Aws.of(environment)) {
      assertThatThrownBy(() -> Errors.explained("login", () -> aws.sts().getCallerIdentity()))
          .isInstanceOfSatisfying(
              Failure.class,
              it -> assertThat(it.findings().getFirst().code()).isEqualTo("aws-credentials"));
    }
  }

  @Test
  void throttledCallsQueueBehindEachOther() {
    Backoff backoff = new Backoff();
    long now = System.nanoTime();

    assertThat(Stream.generate(() -> backoff.throttled(2, now)).limit(10).toList())
        .isSorted()
        .doesNotHaveDuplicates();
  }
}
