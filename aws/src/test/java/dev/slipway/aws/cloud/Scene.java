package dev.slipway.aws.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.cloud.design.Launch;
import dev.slipway.aws.cloud.kinds.Ec2Kind;
import dev.slipway.aws.kops.KopsFiles;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.store.StoreUrl;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Report;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.testing.FaultyCloud;
import dev.slipway.testing.Moto;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.ec2.model.TagDescription;

/**
 * A fresh account with the image "node" behind the proxy, and a direct line to it for what a test
 * does by hand.
 */
final class Scene implements AutoCloseable {
  static final LocalDate TODAY = LocalDate.of(2026, 9, 1);

  final Moto moto = Moto.account();
  final FaultyCloud proxy;
  final Aws direct;
  final Aws aws;

  Scene(long seed, FaultyCloud.Fault... faults) {

    proxy = FaultyCloud.before(moto, seed, faults);
    direct = Aws.of(moto.environment());
    aws = Aws.of(proxy.environment());
    image("node");
  }

  static KopsFiles.Result read(String yaml) {
    try {
      Path file = Files.createTempFile("cluster", ".yaml");
      try {
        return KopsFiles.read(List.of(Files.writeString(file, yaml)), TODAY);
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static AwsCluster cluster(String yaml) {
    return read(yaml).orThrow(Set.of()).getFirst();
  }

  /** User data that changes with the version, as the real one does. */
  static Launch launch(AwsCluster cluster) {
    return new Launch(
        new StoreUrl.Bucket("state", ""),
        cluster.irsa() == null ? "" : cluster.irsa().issuer(cluster.region()),
        (group, late) ->
            (group.name() + " " + cluster.settings().kubernetes().version() + " " + late)
                .getBytes(UTF_8));
  }

  static Report run(CloudPlan plan) throws InterruptedException {
    return Plan.of(plan.steps()).run(Progress.SILENT, Diagnoser.NONE);
  }

  static List<String> lines(CloudPlan plan) {
    return plan.changes().stream()
        .map(
            it ->
                (it.destructive() ? "! " : "")
                    + it.description()
                    + (it.action() == Change.Action.UPDATE
                        ? ": " + String.join("; ", it.details())
                        : ""))
        .toList();
  }

  static List<String> codes(List<Finding> findings) {
    return findings.stream().map(Finding::code).toList();
  }

  /** Registers one of the account's own, and gives its id. */
  String image(String name) {
    return direct
        .ec2()
        .registerImage(it -> it.name(name).architecture("x86_64").rootDeviceName("/dev/sda1"))
        .imageId();
  }

  /** Makes the public zone example.com, and gives its id. */
  String zone() {
    return direct
        .route53()
        .createHostedZone(it -> it.name("example.com").callerReference("zone"))
        .hostedZone()
        .id();
  }

  CloudPlan plan(AwsCluster cluster) throws InterruptedException {
    return new Cloud(aws, cluster).plan(launch(cluster));
  }

  CloudPlan planDelete(AwsCluster cluster) throws InterruptedException {
    return new Cloud(aws, cluster).planDelete();
  }

  /** Applies, and gives the plan that it ran. */
  CloudPlan apply(AwsCluster cluster) throws InterruptedException {
    return succeed(plan(cluster));
  }

  CloudPlan delete(AwsCluster cluster) throws InterruptedException {
    return succeed(planDelete(cluster));
  }

  void assertClean(AwsCluster cluster) throws InterruptedException {
    int writes = proxy.writes().size();
    assertThat(lines(apply(cluster))).isEmpty();
    assertThat(proxy.writes()).hasSize(writes);
  }

  /** The id, with this prefix, of the EC2 resource of this name. */
  String id(String prefix, String name) {
    return direct
        .ec2()
        .describeTags(
            it -> it.filters(Ec2Kind.filter("key", "Name"), Ec2Kind.filter("value", name)))
        .tags()
        .stream()
        .map(TagDescription::resourceId)
        .filter(id -> id.startsWith(prefix))
        .findFirst()
        .orElseThrow();
  }

  private CloudPlan succeed(CloudPlan plan) throws InterruptedException {
    assertThat(plan.findings()).filteredOn(Finding::isError).isEmpty();
    Report report = run(plan);
    assertThat(report.findings()).isEmpty();
    assertThat(report.succeeded()).isTrue();
    proxy.settle();
    return plan;
  }

  @Override
  public void close() {
    aws.close();
    direct.close();
    proxy.close();
    assertThat(proxy.calls().stream().filter(call -> !call.startsWith("route53:")).distinct())
        .as("the calls, which the docs must list")
        .isSubsetOf(documentedCalls());
  }

  /** From rows such as "| `iam` | `GetRole`, `TagRole` |". */
  private static List<String> documentedCalls() {
    String page = Yaml.text(Path.of(System.getProperty("slipway.root"), "docs/aws-resources.md"));
    return Pattern.compile("(?m)^\\| `(\\w+)` \\|(.*)")
        .matcher(page)
        .results()
        .flatMap(
            row ->
                Pattern.compile("`(\\w+)`")
                    .matcher(row.group(2))
                    .results()
                    .map(call -> row.group(1) + ":" + call.group(1)))
        .toList();
  }
}
