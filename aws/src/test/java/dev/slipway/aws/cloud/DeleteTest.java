package dev.slipway.aws.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.aws.client.ClassicElb;
import dev.slipway.aws.cloud.kinds.Ec2Kind;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Report;
import dev.slipway.testing.FaultyCloud.Fault;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.TagSpecification;

/** What a delete takes, what it leaves, and what stops it. */
class DeleteTest {
  private static final String CLUSTER_TAG = "kubernetes.io/cluster/" + Samples.NAME;

  @AutoClose private final Scene scene = new Scene(3, Fault.PAGING);
  private final Ec2Client ec2 = scene.direct.ec2();

  @Tag("long")
  @Test
  void clustersWhoseNamesHoldOursStayWhole() throws InterruptedException {
    List<AwsCluster> neighbours =
        Stream.of("a.example.com.au", "b.a.example.com")
            .map(name -> Scene.cluster(Samples.SMALL.replace(Samples.NAME, name)))
            .toList();
    for (AwsCluster neighbour : neighbours) {
      scene.apply(neighbour);
    }
    Map<String, Integer> before = scene.moto.holdings();
    AwsCluster cluster = Scene.cluster(Samples.SMALL);
    scene.apply(cluster);

    scene.delete(cluster);

    assertThat(scene.moto.holdingsSince(before)).isEmpty();
    for (AwsCluster neighbour : neighbours) {
      scene.assertClean(neighbour);
    }
  }

  @Tag("long")
  @Test
  void whatIsSharedIsNeverTouched() throws InterruptedException {
    String vpc = ec2.createVpc(it -> it.cidrBlock("172.20.0.0/16")).vpc().vpcId();
    String subnet =
        ec2.createSubnet(
                it -> it.vpcId(vpc).availabilityZone("us-east-1a").cidrBlock("172.20.32.0/19"))
            .subnet()
            .subnetId();
    String group = securityGroup("from-terraform", vpc);
    AwsCluster cluster =
        Scene.cluster(
            Samples.withNodes(
                    Samples.with(Samples.SMALL, "networkID: " + vpc),
                    "securityGroupOverride: " + group)
                .replace("32.0/19}", "32.0/19, id: " + subnet + "}"));
    Supplier<List<?>> shared =
        () ->
            List.of(
                ec2.describeVpcs(it -> it.vpcIds(vpc)).vpcs(),
                ec2.describeSubnets(it -> it.subnetIds(subnet)).subnets().getFirst().tags(),
                ec2.describeSecurityGroups(it -> it.groupIds(group)).securityGroups());
    List<?> asItWas = shared.get();
    Map<String, Integer> before = scene.moto.holdings();

    assertThat(Scene.codes(scene.apply(cluster).findings()))
        .containsOnly("aws-vpc-hostnames", "aws-subnet-untagged", "aws-group-lacks-rules");
    assertThat(shared.get()).isEqualTo(asItWas);
    scene.delete(cluster);

    assertThat(shared.get()).isEqualTo(asItWas);
    assertThat(scene.moto.holdingsSince(before)).isEmpty();
  }

  @Test
  void takesServicesBalancersLeavesDataAndNamesWhatBlocksIt() throws InterruptedException {
    AwsCluster cluster = Scene.cluster(Samples.SMALL);
    Map<String, Integer> before = scene.moto.holdings();
    scene.apply(cluster);
    String vpc = scene.id("vpc-", Samples.NAME);
    String subnet = scene.id("subnet-", "a." + Samples.NAME);
    service(subnet, securityGroup("k8s-elb-a1", vpc));
    String claim =
        ec2.createVolume(
                it ->
                    it.availabilityZone("us-east-1a")
                        .size(1)
                        .tagSpecifications(ofCluster("volume")))
            .volumeId();
    String port =
        ec2.createNetworkInterface(it -> it.subnetId(subnet).description("database"))
            .networkInterface()
            .networkInterfaceId();

    CloudPlan plan = scene.planDelete(cluster);
    Report report = Scene.run(plan);

    assertThat(plan.findings())
        .extracting(Finding::code, Finding::evidence)
        .containsExactly(tuple("aws-volumes-kept", List.of(claim)));
    assertThat(report.findings())
        .extracting(Finding::code, Finding::message)
        .containsExactly(
            tuple(
                "aws-delete-blocked",
                "The subnet a.a.example.com (%s) cannot be deleted, because of the network interface %s (database)."
                    .formatted(subnet, port)));

    ec2.deleteNetworkInterface(it -> it.networkInterfaceId(port));
    scene.delete(cluster);

    assertThat(scene.moto.holdingsSince(before)).isEqualTo(Map.of("ebs_volume", 1));
  }

  /** As the cloud controller makes one. */
  private void service(String subnet, String group) {
    Map<String, String> parameters =
        new TreeMap<>(
            Map.of(
                "LoadBalancerName",
                "a1",
                "Subnets.member.1",
                subnet,
                "SecurityGroups.member.1",
                group,
                "Tags.member.1.Key",
                CLUSTER_TAG,
                "Tags.member.1.Value",
                "owned",
                "Tags.member.2.Key",
                "kubernetes.io/service-name",
                "Tags.member.2.Value",
                "default/web"));
    Map.of("Protocol", "TCP", "LoadBalancerPort", "80", "InstancePort", "30080")
        .forEach((key, value) -> parameters.put("Listeners.member.1." + key, value));
    ClassicElb.call(scene.direct, "CreateLoadBalancer", parameters);
  }

  private String securityGroup(String name, String vpc) {
    return ec2.createSecurityGroup(
            it ->
                it.groupName(name)
                    .description(name)
                    .vpcId(vpc)
                    .tagSpecifications(ofCluster("security-group")))
        .groupId();
  }

  private static TagSpecification ofCluster(String type) {
    return TagSpecification.builder()
        .resourceType(type)
        .tags(Ec2Kind.listed(Map.of(CLUSTER_TAG, "owned")))
        .build();
  }
}
