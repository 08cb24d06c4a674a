package dev.slipway.aws.cloud.shared;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.cloud.kinds.Ec2Kind;
import dev.slipway.aws.cloud.kinds.Vpcs;
import dev.slipway.aws.cloud.resource.Fields;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.EtcdMember;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.cluster.spec.Cidr;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.ec2.model.InternetGateway;
import software.amazon.awssdk.services.ec2.model.Vpc;
import software.amazon.awssdk.services.ec2.model.VpcCidrBlockAssociation;

/** Checks a VPC and subnets that exist already. */
final class SharedNetwork {
  private final Aws aws;
  private final AwsCluster cluster;
  private final Remarks remarks;
  private final String id;
  private final Map<String, String> zones = new HashMap<>();
  private String gateway = "";

  SharedNetwork(Aws aws, AwsCluster cluster, Remarks remarks) {
    this.aws = aws;
    this.cluster = cluster;
    this.remarks = remarks;
    this.id = cluster.vpc().id();
  }

  String gateway() {
    return gateway;
  }

  void read() {
    if (!cluster.vpc().isShared()) {
      return;
    }
    Optional<Vpc> vpc = Remarks.one(() -> aws.ec2().describeVpcs(it -> it.vpcIds(id)).vpcs());
    if (vpc.isEmpty()) {
      remarks.add("networkID", remarks.missing("VPC", id));
      return;
    }
    if (!Vpcs.hasHostnames(aws.ec2(), id)) {
      remarks.add(
          "networkID",
          Finding.warning(
              "aws-vpc-hostnames",
              id,
              "The VPC %s gives instances no DNS names, which private zones and some add-ons need."
                  .formatted(id),
              "Run: aws ec2 modify-vpc-attribute --vpc-id %s --enable-dns-hostnames"
                  .formatted(id)));
    }
    readGateway();
    List<Subnet> subnets = cluster.vpc().subnets();
    for (int i = 0; i < subnets.size(); i++) {
      if (subnets.get(i).isShared()) {
        checkShared(subnets.get(i), "subnets[" + i + "].id");
      } else {
        checkInside(vpc.get(), subnets.get(i), "subnets[" + i + "].cidr");
        zones.put(subnets.get(i).name(), subnets.get(i).zone());
      }
    }
    if (zones.size() == subnets.size()) {
      checkReach();
    }
  }

  /** The check cannot tell this where the file leaves out a shared subnet's zone. */
  private void checkReach() {
    List<String> served =
        cluster.api().balancer().subnets().stream()
            .map(it -> zones.getOrDefault(it.subnet(), ""))
            .toList();
    for (String zone :
        Fields.without(cluster.etcdMembers().stream().map(EtcdMember::zone).toList(), served)) {
      remarks.add(
          "subnets",
          Remarks.unfit(
              zone,
              "The API's balancer has no subnet in %s, so it could not reach the control plane there."
                  .formatted(zone),
              "Add a subnet of that zone for it."));
    }
  }

  private void readGateway() {
    if (cluster.vpc().subnets().stream()
        .noneMatch(it -> !it.isShared() && it.isPublic() && !it.egress().equals(Subnet.EXTERNAL))) {
      return;
    }
    gateway =
        aws
            .ec2()
            .describeInternetGatewaysPaginator(
                it -> it.filters(Ec2Kind.filter("attachment.vpc-id", id)))
            .internetGateways()
            .stream()
            .map(InternetGateway::internetGatewayId)
            .findFirst()
            .orElse("");
    if (gateway.isEmpty()) {
      remarks.add(
          "networkID",
          Remarks.unfit(
              id,
              "The VPC %s has no internet gateway, which its new public subnets need."
                  .formatted(id),
              "Attach one, or give those subnets \"egress: External\"."));
    }
  }

  private void checkInside(Vpc vpc, Subnet subnet, String path) {
    List<String> ranges =
        vpc.cidrBlockAssociationSet().stream().map(VpcCidrBlockAssociation::cidrBlock).toList();
    Cidr wanted = Cidr.parse(subnet.cidr()).orElseThrow();
    if (ranges.stream()
        .flatMap(it -> Cidr.parse(it).stream())
        .noneMatch(it -> it.contains(wanted))) {
      remarks.add(
          path,
          Remarks.unfit(
              subnet.name(),
              "The range %s is outside the VPC %s, which has %s."
                  .formatted(wanted, id, Prose.list(ranges)),
              "Correct networkCIDR, or the subnet's cidr."));
    }
  }

  private void checkShared(Subnet subnet, String path) {
    Remarks.one(() -> aws.ec2().describeSubnets(it -> it.subnetIds(subnet.id())).subnets())
        .ifPresentOrElse(
            found -> {
              String real = place(found.vpcId(), found.availabilityZone(), found.cidrBlock());
              String said =
                  place(
                      id,
                      subnet.zone().isEmpty() ? found.availabilityZone() : subnet.zone(),
                      subnet.cidr().isEmpty() ? found.cidrBlock() : subnet.cidr());
              if (!real.equals(said)) {
                remarks.add(
                    path,
                    Remarks.unfit(
                        subnet.id(),
                        "The subnet %s is %s, and the file says %s."
                            .formatted(subnet.id(), real, said),
                        "Correct the file."));
              }
              zones.put(subnet.name(), found.availabilityZone());
              checkTags(subnet, Ec2Kind.tags(found.tags()), path);
            },
            () -> remarks.add(path, remarks.missing("subnet", subnet.id())));
  }

  private static String place(String vpc, String zone, String cidr) {
    return "%s of %s in %s".formatted(cidr, vpc, zone);
  }

  private void checkTags(Subnet subnet, Map<String, String> tags, String path) {
    String role = "kubernetes.io/role/" + (subnet.isPublic() ? "elb" : "internal-elb");
    String shared = cluster.names().clusterTag();
    if (cluster.vpc().tagsSharedSubnets()
        && !(tags.containsKey(role) && tags.containsKey(shared))) {
      remarks.add(
          path,
          Finding.warning(
              "aws-subnet-untagged",
              subnet.id(),
              "Services' balancers may not find the subnet %s. It lacks their tags, and Slipway changes nothing that is shared."
                  .formatted(subnet.id()),
              "Run: aws ec2 create-tags --resources %s --tags Key=%s,Value=1 Key=%s,Value=shared"
                  .formatted(subnet.id(), role, shared)));
    }
  }
}
