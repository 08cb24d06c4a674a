package dev.slipway.aws.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.aws.cloud.kinds.Ec2Kind;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Report;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What stops a plan before it has changed anything, or an apply at once. */
class RefusalTest {
  @AutoClose private final Scene scene = new Scene(4);
  private final AwsCluster small = Scene.cluster(Samples.SMALL);

  @Test
  void allThatTheFileNamesInVainIsSaidAtOnceWithItsLine() throws InterruptedException {
    CloudPlan plan =
        scene.plan(
            Scene.cluster(
                Samples.withNodes(
                        Samples.with(Samples.LARGE, "sshKeyName: lost"),
                        "additionalSecurityGroups: [sg-0123abcd]")
                    .replaceFirst("image: node", "image: other")));

    assertThat(plan.findings())
        .allMatch(it -> it.position() != null)
        .extracting(Finding::code, Finding::subject)
        .containsExactly(
            tuple("aws-dns-zone", Samples.NAME),
            tuple("aws-shared-missing", "lost"),
            tuple("aws-shared-missing", "other"),
            tuple("aws-shared-missing", "sg-0123abcd"));
    assertThat(plan.changes()).isEmpty();
  }

  @Test
  void whatOthersMadeUnderOurNamesIsNeitherTakenNorDeleted() throws InterruptedException {
    scene.direct.sqs().createQueue(it -> it.queueName("a-example-com-nth"));

    assertThat(Scene.codes(scene.plan(small).findings())).containsExactly("aws-name-taken");
    assertThat(scene.planDelete(small).changes()).isEmpty();

    scene
        .direct
        .ec2()
        .createVpc(
            it ->
                it.cidrBlock("172.20.0.0/16")
                    .tagSpecifications(
                        on ->
                            on.resourceType("vpc")
                                .tags(
                                    Ec2Kind.listed(Map.of(small.names().clusterTag(), "owned")))));

    assertThat(Scene.codes(scene.plan(small).findings())).containsExactly("kops-cluster-exists");
    assertThat(Scene.codes(scene.planDelete(small).findings()))
        .containsExactly("kops-cluster-exists");
  }

  @Test
  void aSharedSubnetsZoneIsLookedUpWhereTheFileLeavesItOut() throws InterruptedException {
    String vpc = scene.direct.ec2().createVpc(it -> it.cidrBlock("172.20.0.0/16")).vpc().vpcId();
    BinaryOperator<String> subnet =
        (zone, range) ->
            scene
                .direct
                .ec2()
                .createSubnet(it -> it.vpcId(vpc).availabilityZone(zone).cidrBlock(range))
                .subnet()
                .subnetId();
    String file =
        Samples.with(Samples.SMALL, "networkID: " + vpc)
            .replace(
                "Public, cidr: 172.20.32.0/19}",
                "Private, id: "
                    + subnet.apply("us-east-1a", "172.20.32.0/19")
                    + "}\n  - {name: outer, type: Utility, id: %s}");

    assertThat(
            scene
                .plan(Scene.cluster(file.formatted(subnet.apply("us-east-1a", "172.20.0.0/22"))))
                .findings())
        .noneMatch(Finding::isError);
    assertThat(
            scene
                .plan(Scene.cluster(file.formatted(subnet.apply("us-east-1b", "172.20.4.0/22"))))
                .findings())
        .filteredOn(Finding::isError)
        .extracting(Finding::code, Finding::subject)
        .containsExactly(tuple("aws-shared-unfit", "us-east-1a"));
  }

  @Test
  void aListThatCannotBeReadIsNotAnEmptyOne() {
    scene.proxy.refuse("ec2:DescribeVolumes", "UnauthorizedOperation");

    assertThatThrownBy(() -> scene.plan(small))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("lack the permission ec2:DescribeVolumes");
    assertThatThrownBy(() -> scene.planDelete(small)).isInstanceOf(Failure.class);
  }

  @Test
  void aLastingErrorIsNotTriedAgain() throws InterruptedException {
    for (int i = 0; i < 4; i++) {
      scene.direct.ec2().createVpc(it -> it.cidrBlock("10.0.0.0/16"));
    }
    scene.proxy.refuse("sqs:CreateQueue", "AccessDenied");

    Report report = Scene.run(scene.plan(small));

    assertThat(report.findings())
        .extracting(Finding::code, Finding::subject)
        .containsExactly(
            tuple("aws-quota", "VPC a.example.com"),
            tuple("aws-permission", "queue a-example-com-nth"));
    assertThat(scene.proxy.calls()).containsOnlyOnce("ec2:CreateVpc", "sqs:CreateQueue");
  }

  @Test
  void theCheckLeavesRoomForOurOwnPolicyAndTags() {
    String policy =
        "additionalPolicies: {%%s: '[{\"Effect\": \"Allow\", \"Action\": \"s3:GetObject\", \"Resource\": \"%s\"}]'}"
            .formatted("x".repeat(7000));

    assertThat(
            Scene.codes(
                Scene.read(Samples.with(Samples.SMALL, policy.formatted("master"))).findings()))
        .contains("policy-too-large");
    assertThat(
            Scene.codes(
                Scene.read(Samples.with(Samples.SMALL, policy.formatted("node"))).findings()))
        .doesNotContain("policy-too-large");
    assertThat(Scene.codes(Scene.read(labelled(41)).findings())).contains("too-many-tags");
    assertThat(Scene.codes(Scene.read(labelled(40)).findings())).doesNotContain("too-many-tags");
  }

  private static String labelled(int labels) {
    return Samples.with(
        Samples.SMALL,
        IntStream.range(0, labels)
            .mapToObj("l%d: x"::formatted)
            .collect(Collectors.joining(", ", "cloudLabels: {", "}")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      We currently do not have sufficient t3.medium capacity in the Availability Zone | false
      Access denied when attempting to assume role AWSServiceRoleForAutoScaling       | false
      You have requested more vCPU capacity than your current vCPU limit of 32 allows | true
      Client.InternalError: Client error on launch                                    | true
      """)
  void aFailedLaunchEndsAWaitOnlyIfTimeCannotMendIt(String said, boolean lasting) {
    Diagnoser.Cause cause = Instances.cause("nodes", said);

    assertThat(cause.equals(Diagnoser.Cause.lasting(cause.finding()))).isEqualTo(lasting);
  }
}
