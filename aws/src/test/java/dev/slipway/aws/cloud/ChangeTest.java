package dev.slipway.aws.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.aws.cloud.kinds.Ec2Kind;
import dev.slipway.aws.cloud.kinds.Records;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.core.finding.Finding;
import dev.slipway.testing.FaultyCloud.Fault;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.IpPermission;
import software.amazon.awssdk.services.ec2.model.IpRange;

/** What a plan shows, and an apply does, for a cluster that exists. */
class ChangeTest {
  private static final String READ_ALL =
      "{\"Version\":\"2012-10-17\",\"Statement\":[{\"Effect\":\"Allow\",\"Action\":\"s3:GetObject\",\"Resource\":\"*\"}]}";

  @AutoClose private final Scene scene = new Scene(2, Fault.PAGING);
  private final Ec2Client ec2 = scene.direct.ec2();

  @Test
  void aChangedFileIsShownFieldByField() throws InterruptedException {
    scene.apply(Scene.cluster(Samples.SMALL));
    AwsCluster changed =
        Scene.cluster(
            Samples.with(
                    Samples.SMALL,
                    """
        additionalPolicies:
          node: '[{"Effect": "Allow", "Action": ["sqs:ListQueues"], "Resource": ["*"]}]'
        """)
                .replace("maxSize: 2", "maxSize: 5")
                .replace("volumeSize: 20", "volumeSize: 30")
                .replace("192.0.2.0/24", "203.0.113.0/24"));

    assertThat(Scene.lines(scene.apply(changed)))
        .containsExactly(
            "! Update the inbound rule set api-elb.a.example.com: - allow: tcp 443 from 192.0.2.0/24; - allow: icmp 3/4 from 192.0.2.0/24; + allow: tcp 443 from 203.0.113.0/24; + allow: icmp 3/4 from 203.0.113.0/24",
            "Update the IAM role nodes.a.example.com: + additional policy: allow sqs:ListQueues on *",
            "Update the etcd volume a.etcd-main.a.example.com: ~ gigabytes: 20 -> 30",
            "Update the auto scaling group nodes.a.example.com: ~ max: 2 -> 5");
    scene.assertClean(changed);

    assertThat(scene.plan(Scene.cluster(Samples.SMALL.replace("32.0/19", "64.0/19"))).findings())
        .extracting(Finding::code, Finding::subject)
        .containsExactly(
            tuple("aws-cannot-change", "subnet a.a.example.com"),
            tuple("aws-cannot-change", "etcd volume a.etcd-main.a.example.com"));
  }

  @Tag("long")
  @Test
  void whatWasChangedByHandIsPutBack() throws InterruptedException {
    String zone = scene.zone();
    AwsCluster cluster = Scene.cluster(Samples.LARGE);
    scene.apply(cluster);
    Map<String, Integer> whole = scene.moto.holdings();
    String gateway = scene.id("igw-", Samples.NAME);
    ec2.deleteRoute(
        it -> it.routeTableId(scene.id("rtb-", Samples.NAME)).destinationCidrBlock("0.0.0.0/0"));
    ec2.createTags(
        it ->
            it.resources(scene.id("vpc-", Samples.NAME))
                .tags(Ec2Kind.listed(Map.of("Name", "renamed", "team", "net"))));
    ec2.revokeSecurityGroupIngress(
        it ->
            it.groupId(scene.id("sg-", "api-elb.a.example.com"))
                .ipPermissions(tcp(443, "192.0.2.0/24")));
    scene
        .direct
        .iam()
        .removeRoleFromInstanceProfile(
            it -> it.instanceProfileName("nodes.a.example.com").roleName("nodes.a.example.com"));
    scene.direct.events().disableRule(it -> it.name("a.example.com-SpotInterruption"));
    scene
        .direct
        .autoScaling()
        .updateAutoScalingGroup(it -> it.autoScalingGroupName("nodes.a.example.com").maxSize(9));
    scene
        .direct
        .sqs()
        .deleteQueue(it -> it.queueUrl(scene.direct.sqs().listQueues().queueUrls().getFirst()));
    deleteRecord(zone);

    assertThat(Scene.lines(scene.apply(cluster)))
        .map(line -> line.replaceAll(" in \\w+(: ~ target: none).*", "$1"))
        .containsExactly(
            "Update the VPC a.example.com: ~ tag Name: renamed -> a.example.com",
            "Update the route table a.example.com: + routes 0.0.0.0/0: " + gateway,
            "Update the inbound rule set api-elb.a.example.com: + allow: tcp 443 from 192.0.2.0/24",
            "Update the instance profile nodes.a.example.com: ~ role: none -> nodes.a.example.com",
            "Update the DNS record api.a.example.com: ~ target: none",
            "Create the queue a-example-com-nth",
            "Update the event rule a.example.com-SpotInterruption: ~ enabled: false -> true",
            "Update the auto scaling group nodes.a.example.com: ~ max: 9 -> 2");
    assertThat(scene.moto.holdingsSince(whole)).isEmpty();
    scene.assertClean(cluster);
  }

  @Tag("long")
  @Test
  void whatTheFileDropsGoesAndWhatOthersAddedStays() throws InterruptedException {
    String ours = policy("ours");
    String theirs = policy("theirs");
    String transit = ec2.createTransitGateway(_ -> {}).transitGateway().transitGatewayId();
    String file =
        Samples.SMALL.replace(
            "32.0/19}",
            "32.0/19}\n  - {name: p, zone: us-east-1a, type: Private, cidr: 172.20.64.0/19}");
    scene.apply(
        Scene.cluster(
            Samples.with(file, "externalPolicies: {node: [\"%s\"]}".formatted(ours))
                .replace(
                    "64.0/19}",
                    "64.0/19, additionalRoutes: [{cidr: 10.8.0.0/16, target: %s}]}"
                        .formatted(transit))));
    ec2.createRoute(
        it ->
            it.routeTableId(scene.id("rtb-", "private-us-east-1a." + Samples.NAME))
                .destinationCidrBlock("10.9.0.0/16")
                .transitGatewayId(transit));
    ec2.authorizeSecurityGroupIngress(
        it ->
            it.groupId(scene.id("sg-", "nodes.a.example.com"))
                .ipPermissions(tcp(9100, "10.9.0.0/16")));
    scene.direct.iam().attachRolePolicy(it -> it.roleName("nodes.a.example.com").policyArn(theirs));
    scene
        .direct
        .iam()
        .putRolePolicy(
            it -> it.roleName("nodes.a.example.com").policyName("audit").policyDocument(READ_ALL));
    AwsCluster plain = Scene.cluster(file);

    assertThat(Scene.lines(scene.apply(plain)))
        .containsExactly(
            "! Update the route table private-us-east-1a.a.example.com: - routes 10.8.0.0/16: "
                + transit,
            "! Update the IAM role nodes.a.example.com: - attached policies: " + ours);

    scene.assertClean(plain);
    assertThat(scene.plan(plain).findings())
        .allMatch(it -> it.code().equals("aws-added-by-others"))
        .flatMap(Finding::evidence)
        .containsExactly(
            "routes 10.9.0.0/16: " + transit,
            "rules: tcp 9100 from 10.9.0.0/16",
            "other inline policies: audit",
            "attached policies: " + theirs);
  }

  @Tag("long")
  @Test
  void aLabelComesAndGoesEverywhere() throws InterruptedException {
    scene.zone();
    AwsCluster plain = Scene.cluster(Samples.LARGE.replace("Size: 2\n", "Size: 0\n"));
    AwsCluster labelled =
        Scene.cluster(
            Samples.with(Samples.LARGE, "cloudLabels: {team: a b}")
                .replace("Size: 2\n", "Size: 0\n"));
    scene.apply(plain);

    CloudPlan adding = scene.apply(labelled);

    assertThat(adding.changes())
        .filteredOn(it -> it.action() == Change.Action.UPDATE)
        .hasSizeGreaterThan(30)
        .allMatch(it -> it.details().contains("+ tag team: a b"));
    assertThat(adding.heldBack()).extracting(InstanceGroup::name).containsExactly("nodes");
    scene.assertClean(labelled);

    scene.apply(plain);

    scene.assertClean(plain);
    assertThat(ec2.describeVpcs(it -> it.filters(Ec2Kind.filter("tag-key", "team"))).vpcs())
        .isEmpty();
  }

  @Tag("long")
  @Test
  void groupsComeChangeAndGo() throws InterruptedException {
    Map<String, Integer> before = scene.moto.holdings();
    scene.apply(Scene.cluster(Samples.SMALL));
    Map<String, Integer> small = scene.moto.holdingsSince(before);
    AwsCluster grown =
        Scene.cluster(
            Samples.withNodes(Samples.SMALL, "rootVolumeSize: 200")
                + Samples.group("spot", "Node", "a", 1)
                + """
          maxPrice: "0.10"
          maxInstanceLifetime: 48h
          suspendProcesses: [AZRebalance]
          instanceProtection: true
          mixedInstancesPolicy: {instances: [t3.medium, t3.large], onDemandAboveBase: 0}
        """);

    CloudPlan plan = scene.apply(grown);

    assertThat(Scene.lines(plan))
        .map(line -> line.replaceAll("lt-\\w+|\\b[0-9a-f]{12}\\b", "ID"))
        .containsExactly(
            "Update the launch template nodes.a.example.com: ~ revision: ID -> ID; ~ disk 0 gigabytes: 128 -> 200",
            "Update the auto scaling group nodes.a.example.com: ~ template: ID -> (new launch template nodes.a.example.com)",
            "Create the launch template spot.a.example.com",
            "Create the auto scaling group spot.a.example.com",
            "Remove the launch template nodes.a.example.com");
    scene.assertClean(grown);
    assertThat(Instances.read(scene.aws, grown.names()).group("nodes").orElseThrow().instances())
        .hasSize(2)
        .noneMatch(it -> it.outdated().isEmpty());

    String spot =
        Instances.read(scene.aws, grown.names())
            .group("spot")
            .orElseThrow()
            .instances()
            .getFirst()
            .id();
    scene
        .direct
        .autoScaling()
        .detachInstances(
            it ->
                it.autoScalingGroupName("spot.a.example.com")
                    .instanceIds(spot)
                    .shouldDecrementDesiredCapacity(false));

    assertThat(scene.apply(Scene.cluster(Samples.SMALL)).removedGroups()).containsOnlyKeys("spot");
    assertThat(scene.moto.holdingsSince(before)).isEqualTo(small);
  }

  private void deleteRecord(String zone) {
    scene
        .direct
        .route53()
        .changeResourceRecordSets(
            it ->
                it.hostedZoneId(zone)
                    .changeBatch(
                        batch ->
                            batch.changes(
                                change ->
                                    change
                                        .action("DELETE")
                                        .resourceRecordSet(
                                            Records.read(
                                                    scene.direct,
                                                    Records.name(
                                                        "api.a.example.com",
                                                        zone.replaceAll(".*/", "")))
                                                .orElseThrow()))));
  }

  private String policy(String name) {
    return scene
        .direct
        .iam()
        .createPolicy(it -> it.policyName(name).policyDocument(READ_ALL))
        .policy()
        .arn();
  }

  private static IpPermission tcp(int port, String range) {
    return IpPermission.builder()
        .ipProtocol("tcp")
        .fromPort(port)
        .toPort(port)
        .ipRanges(IpRange.builder().cidrIp(range).build())
        .build();
  }
}
