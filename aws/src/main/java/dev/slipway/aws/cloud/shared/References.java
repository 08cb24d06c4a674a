package dev.slipway.aws.cloud.shared;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.cloud.kinds.ClassicBalancers;
import dev.slipway.aws.cloud.kinds.Ec2Kind;
import dev.slipway.aws.cloud.resource.Fields;
import dev.slipway.aws.spec.Access;
import dev.slipway.aws.spec.Api;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Bastion;
import dev.slipway.aws.spec.Iam;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Machine;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.cluster.spec.Origins;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import software.amazon.awssdk.services.ec2.Ec2Client;

/** Checks that all else exists that a file names by its id or ARN. */
final class References {
  private final Aws aws;
  private final AwsCluster cluster;
  private final Remarks remarks;
  private final Map<String, Runnable> looks = new LinkedHashMap<>();

  References(Aws aws, AwsCluster cluster, Remarks remarks) {
    this.aws = aws;
    this.cluster = cluster;
    this.remarks = remarks;
  }

  /** One for each thing, which is placed where it is first named. */
  List<Runnable> looks() {
    Origins origins = cluster.origins();
    Access access = cluster.access();
    add(
        origins,
        "sshKeyName",
        "key pair",
        List.of(access.sshKeyName()),
        name -> aws.ec2().describeKeyPairs(it -> it.keyNames(name)).keyPairs());
    byId(origins, "kubernetesApiAccess", access.api());
    byId(origins, "sshAccess", access.ssh());
    byId(origins, "nodePortAccess", access.nodePorts());
    Api.Balancer balancer = cluster.api().balancer();
    byId(
        origins,
        "api.loadBalancer.securityGroupOverride",
        List.of(balancer.securityGroupOverride()));
    byId(origins, "api.loadBalancer.additionalSecurityGroups", balancer.additionalSecurityGroups());
    byId(
        origins,
        "api.loadBalancer.subnets",
        balancer.subnets().stream().map(Api.Placement::allocationId).toList());
    Bastion bastion = cluster.bastion();
    byId(
        origins,
        "topology.bastion",
        bastion == null ? List.of() : bastion.additionalSecurityGroups());
    List<Subnet> subnets = cluster.vpc().subnets();
    for (int i = 0; i < subnets.size(); i++) {
      if (!subnets.get(i).isShared()) {
        byId(origins, "subnets[" + i + "].egress", List.of(subnets.get(i).egress()));
        byId(
            origins,
            "subnets[" + i + "].additionalRoutes",
            subnets.get(i).routes().stream().map(Subnet.Route::target).toList());
      }
    }
    Iam iam = cluster.iam();
    policies("iam.permissionsBoundary", List.of(iam.permissionsBoundary()));
    iam.externalPolicies().values().forEach(arns -> policies("externalPolicies", arns));
    iam.serviceAccounts()
        .forEach(it -> policies("iam.serviceAccountExternalPermissions", it.policyArns()));
    cluster.groups().forEach(this::of);
    return List.copyOf(looks.values());
  }

  private void of(InstanceGroup group) {
    Origins origins = group.origins();
    Machine machine = group.machine();
    byId(origins, "securityGroupOverride", List.of(machine.securityGroupOverride()));
    byId(origins, "additionalSecurityGroups", machine.additionalSecurityGroups());
    add(
        origins,
        "iam.profile",
        "instance profile",
        List.of(machine.instanceProfile()),
        arn ->
            List.of(
                aws.iam()
                    .getInstanceProfile(
                        it -> it.instanceProfileName(arn.substring(arn.lastIndexOf('/') + 1)))));
    add(
        origins,
        "externalLoadBalancers",
        "target group",
        group.scaling().targetGroupArns(),
        arn -> aws.elb().describeTargetGroups(it -> it.targetGroupArns(arn)).targetGroups());
    add(
        origins,
        "externalLoadBalancers",
        "Classic load balancer",
        group.scaling().classicBalancers(),
        name -> ClassicBalancers.exists(aws, name) ? List.of(name) : List.of());
  }

  private void policies(String path, List<String> arns) {
    add(
        cluster.origins(),
        path,
        "IAM policy",
        arns,
        arn -> List.of(aws.iam().getPolicy(it -> it.policyArn(arn))));
  }

  /** The lists also hold ranges and words, which name nothing. */
  private void byId(Origins origins, String path, List<String> ids) {
    Ec2Client ec2 = aws.ec2();
    for (String id : ids) {
      BiConsumer<String, Supplier<List<?>>> look =
          (what, call) -> add(origins, path, what, List.of(id), _ -> call.get());
      switch (id.substring(0, id.indexOf('-') + 1)) {
        case "sg-" ->
            look.accept(
                "security group",
                () -> ec2.describeSecurityGroups(it -> it.groupIds(id)).securityGroups());
        case "pl-" ->
            look.accept(
                "prefix list",
                () ->
                    ec2.describeManagedPrefixLists(
                            it ->
                                it.prefixListIds(id).filters(Ec2Kind.filter("prefix-list-id", id)))
                        .prefixLists());
        case "eipalloc-" ->
            look.accept(
                "elastic address",
                () -> ec2.describeAddresses(it -> it.allocationIds(id)).addresses());
        case "nat-" ->
            look.accept(
                "NAT gateway",
                () -> ec2.describeNatGateways(it -> it.natGatewayIds(id)).natGateways());
        case "tgw-" ->
            look.accept(
                "transit gateway",
                () ->
                    ec2.describeTransitGateways(it -> it.transitGatewayIds(id)).transitGateways());
        case "igw-" ->
            look.accept(
                "internet gateway",
                () ->
                    ec2.describeInternetGateways(it -> it.internetGatewayIds(id))
                        .internetGateways());
        case "pcx-" ->
            look.accept(
                "peering connection",
                () ->
                    ec2.describeVpcPeeringConnections(it -> it.vpcPeeringConnectionIds(id))
                        .vpcPeeringConnections());
        case "i-" ->
            look.accept(
                "instance", () -> ec2.describeInstances(it -> it.instanceIds(id)).reservations());
        default -> {}
      }
    }
  }

  private void add(
      Origins origins, String path, String what, List<String> ids, Function<String, List<?>> call) {
    for (String id : Fields.without(ids, List.of(""))) {
      looks.putIfAbsent(
          what + id,
          () -> {
            if (Remarks.one(() -> List.<Object>copyOf(call.apply(id))).isEmpty()) {
              remarks.add(origins.place(remarks.missing(what, id), path));
            }
          });
    }
  }
}
