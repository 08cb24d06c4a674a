package dev.slipway.aws.cloud;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.client.ClassicElb;
import java.util.Map;
import java.util.TreeMap;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.RouteTable;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.route53.model.RRType;

/** Counts all that an account holds, by Terraform's names, without the code under test. */
final class Holdings {
  private final Aws aws;
  private final Map<String, Integer> counts = new TreeMap<>();

  private Holdings(Aws aws) {
    this.aws = aws;
  }

  static Map<String, Integer> of(Aws aws) {
    Holdings holdings = new Holdings(aws);
    holdings.network();
    holdings.machines();
    holdings.entrances();
    holdings.identities();
    return holdings.counts;
  }

  /** What has been added or taken since. */
  static Map<String, Integer> since(Map<String, Integer> before, Aws aws) {
    Map<String, Integer> change = of(aws);
    before.forEach((type, count) -> change.merge(type, -count, Integer::sum));
    change.values().removeIf(count -> count == 0);
    return change;
  }

  private void network() {
    Ec2Client ec2 = aws.ec2();
    ec2.describeVpcs()
        .vpcs()
        .forEach(
            vpc -> {
              add("vpc", 1);
              add("vpc_ipv4_cidr_block_association", vpc.cidrBlockAssociationSet().size() - 1);
            });
    add("subnet", ec2.describeSubnets().subnets().size());
    add("internet_gateway", ec2.describeInternetGateways().internetGateways().size());
    add("eip", ec2.describeAddresses().addresses().size());
    add(
        "nat_gateway",
        ec2.describeNatGateways().natGateways().stream()
            .filter(it -> !it.stateAsString().equals("deleted"))
            .count());
    for (RouteTable table : ec2.describeRouteTables().routeTables()) {
      if (table.associations().stream().noneMatch(it -> it.main())) {
        add("route_table", 1);
        add("route_table_association", table.associations().size());
        add("route", table.routes().stream().filter(it -> !"local".equals(it.gatewayId())).count());
      }
    }
    add(
        "security_group",
        ec2.describeSecurityGroups().securityGroups().stream()
            .filter(it -> !it.groupName().equals("default"))
            .count());
  }

  private void machines() {
    Ec2Client ec2 = aws.ec2();
    add("key_pair", ec2.describeKeyPairs().keyPairs().size());
    add("launch_template", ec2.describeLaunchTemplates().launchTemplates().size());
    add(
        "ebs_volume",
        ec2.describeVolumes().volumes().stream().filter(it -> it.attachments().isEmpty()).count());
    add(
        "network_interface",
        ec2.describeNetworkInterfaces().networkInterfaces().stream()
            .filter(it -> !it.tagSet().isEmpty())
            .count());
    add(
        "instance",
        ec2.describeInstances().reservations().stream()
            .flatMap(it -> it.instances().stream())
            .filter(it -> !it.state().nameAsString().equals("terminated"))
            .count());
    aws.autoScaling()
        .describeAutoScalingGroups()
        .autoScalingGroups()
        .forEach(
            group -> {
              add("autoscaling_group", 1);
              add(
                  "autoscaling_lifecycle_hook",
                  aws.autoScaling()
                      .describeLifecycleHooks(
                          it -> it.autoScalingGroupName(group.autoScalingGroupName()))
                      .lifecycleHooks()
                      .size());
            });
    add("sqs_queue", aws.sqs().listQueues().queueUrls().size());
    aws.events()
        .listRules(_ -> {})
        .rules()
        .forEach(
            rule -> {
              add("cloudwatch_event_rule", 1);
              add(
                  "cloudwatch_event_target",
                  aws.events().listTargetsByRule(it -> it.rule(rule.name())).targets().size());
            });
  }

  private void entrances() {
    aws.elb()
        .describeLoadBalancers()
        .loadBalancers()
        .forEach(
            balancer -> {
              add("lb", 1);
              add(
                  "lb_listener",
                  aws.elb()
                      .describeListeners(it -> it.loadBalancerArn(balancer.loadBalancerArn()))
                      .listeners()
                      .size());
            });
    add("lb_target_group", aws.elb().describeTargetGroups().targetGroups().size());
    add(
        "elb",
        ClassicElb.members(
                ClassicElb.call(aws, "DescribeLoadBalancers", Map.of()), "LoadBalancerDescriptions")
            .size());
    aws.route53()
        .listHostedZones()
        .hostedZones()
        .forEach(
            zone -> {
              add(
                  "route53_record",
                  aws
                      .route53()
                      .listResourceRecordSets(it -> it.hostedZoneId(zone.id()))
                      .resourceRecordSets()
                      .stream()
                      .filter(it -> it.type() == RRType.A)
                      .count());
              add(
                  "route53_zone_association",
                  aws.route53().getHostedZone(it -> it.id(zone.id())).vpCs().size());
            });
  }

  private void identities() {
    IamClient iam = aws.iam();
    add("iam_instance_profile", iam.listInstanceProfiles().instanceProfiles().size());
    add(
        "iam_openid_connect_provider",
        iam.listOpenIDConnectProviders().openIDConnectProviderList().size());
    iam.listRoles()
        .roles()
        .forEach(
            role -> {
              add("iam_role", 1);
              add(
                  "iam_role_policy",
                  iam.listRolePolicies(it -> it.roleName(role.roleName())).policyNames().size());
              add(
                  "iam_role_policy_attachment",
                  iam.listAttachedRolePolicies(it -> it.roleName(role.roleName()))
                      .attachedPolicies()
                      .size());
            });
  }

  private void add(String type, long count) {
    counts.merge(type, (int) count, Integer::sum);
  }
}
