package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Survey;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.NetworkInterface;
import software.amazon.awssdk.services.ec2.model.RouteTableAssociation;
import software.amazon.awssdk.services.ec2.model.Tag;

/** Finds what keeps a part of the network from being deleted, and is not on its way out. */
final class Blockers {
  private static final Pattern OF_BALANCER = Pattern.compile("ELB (?:\\w+/)?([^/]+).*");
  private static final Pattern OF_NAT = Pattern.compile(".*(nat-\\w+)");

  private Blockers() {}

  /** What holds the network interfaces that the filter picks. */
  static List<String> interfaces(Survey survey, Filter filter) {
    return survey
        .aws()
        .ec2()
        .describeNetworkInterfacesPaginator(it -> it.filters(filter))
        .networkInterfaces()
        .stream()
        .filter(it -> !survey.mark().isOn(Ec2Kind.tags(it.tagSet())))
        .flatMap(it -> holder(survey, it).stream())
        .distinct()
        .sorted()
        .toList();
  }

  static List<String> groupsNaming(Survey survey, String group) {
    return survey
        .aws()
        .ec2()
        .describeSecurityGroupsPaginator(
            it -> it.filters(Ec2Kind.filter("ip-permission.group-id", group)))
        .securityGroups()
        .stream()
        .filter(it -> !it.groupId().equals(group) && !survey.mark().isOn(Ec2Kind.tags(it.tags())))
        .map(it -> "a rule of the security group %s (%s)".formatted(it.groupName(), it.groupId()))
        .toList();
  }

  static List<String> subnetsIn(Survey survey, String vpc) {
    return survey
        .aws()
        .ec2()
        .describeSubnetsPaginator(it -> it.filters(Ec2Kind.filter("vpc-id", vpc)))
        .subnets()
        .stream()
        .filter(it -> !survey.mark().isOn(Ec2Kind.tags(it.tags())))
        .map(it -> "the subnet " + it.subnetId())
        .toList();
  }

  static List<String> inVpc(Survey survey, String vpc) {
    Ec2Client ec2 = survey.aws().ec2();
    Filter inside = Ec2Kind.filter("vpc-id", vpc);
    Predicate<List<Tag>> others = tags -> !survey.mark().isOn(Ec2Kind.tags(tags));
    return Stream.of(
            subnetsIn(survey, vpc).stream(),
            ec2.describeSecurityGroupsPaginator(it -> it.filters(inside)).securityGroups().stream()
                .filter(it -> !it.groupName().equals("default") && others.test(it.tags()))
                .map(it -> "the security group %s (%s)".formatted(it.groupName(), it.groupId())),
            ec2.describeRouteTablesPaginator(it -> it.filters(inside)).routeTables().stream()
                .filter(it -> it.associations().stream().noneMatch(RouteTableAssociation::main))
                .filter(it -> others.test(it.tags()))
                .map(it -> "the route table " + it.routeTableId()),
            ec2
                .describeInternetGatewaysPaginator(
                    it -> it.filters(Ec2Kind.filter("attachment.vpc-id", vpc)))
                .internetGateways()
                .stream()
                .filter(it -> others.test(it.tags()))
                .map(it -> "the internet gateway " + it.internetGatewayId()),
            ec2.describeNetworkAclsPaginator(it -> it.filters(inside)).networkAcls().stream()
                .filter(it -> !it.isDefault())
                .map(it -> "the network ACL " + it.networkAclId()),
            ec2.describeVpcEndpointsPaginator(it -> it.filters(inside)).vpcEndpoints().stream()
                .filter(it -> !it.stateAsString().toLowerCase(Locale.ROOT).startsWith("delet"))
                .map(it -> "the endpoint " + it.vpcEndpointId()))
        .flatMap(Function.identity())
        .toList();
  }

  /** A balancer's, a gateway's or an instance's interfaces outlive it for some minutes. */
  private static Optional<String> holder(Survey survey, NetworkInterface port) {
    Ec2Client ec2 = survey.aws().ec2();
    String description = Unset.text(port.description());
    Matcher balancer = OF_BALANCER.matcher(description);
    if (balancer.matches()) {
      return Optional.of(balancer.group(1))
          .filter(
              name ->
                  Balancers.exists(survey.aws(), name)
                      || ClassicBalancers.exists(survey.aws(), name))
          .map(name -> "the load balancer " + name);
    }
    Matcher nat = OF_NAT.matcher(description);
    if (nat.matches()) {
      return ec2.describeNatGateways(it -> it.natGatewayIds(nat.group(1))).natGateways().stream()
          .filter(it -> !it.stateAsString().startsWith("delet"))
          .map(it -> "the NAT gateway " + it.natGatewayId())
          .findFirst();
    }
    String instance = port.attachment() == null ? "" : Unset.text(port.attachment().instanceId());
    if (!instance.isEmpty()) {
      return running(survey, instance);
    }
    return Optional.of(
        "the network interface "
            + port.networkInterfaceId()
            + (description.isEmpty() ? "" : " (" + description + ")"));
  }

  /** The instance, unless it is going away. */
  static Optional<String> running(Survey survey, String id) {
    return survey.aws().ec2().describeInstances(it -> it.instanceIds(id)).reservations().stream()
        .flatMap(it -> it.instances().stream())
        .filter(it -> Servers.isAlive(it))
        .map(_ -> "the instance " + id)
        .findFirst();
  }
}
