package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Fields;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Mark;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.cloud.resource.Unshown;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.ResourceType;
import software.amazon.awssdk.services.ec2.model.Route;
import software.amazon.awssdk.services.ec2.model.RouteOrigin;
import software.amazon.awssdk.services.ec2.model.RouteTable;

/** Route tables with their routes. Those of VPC endpoints and VPN gateways are not even seen. */
public final class RouteTables extends Ec2Kind<RouteTables.State> {
  public static final RouteTables KIND = new RouteTables();

  /**
   * One table.
   *
   * @param routes targets by destination
   * @param marked the destinations that are ours, as found
   */
  public record State(String vpc, Map<String, String> routes, @Unshown List<String> marked) {}

  private RouteTables() {
    super("route table", Set.of("vpc"), Trait.SERVES_INSTANCES, Trait.ADDED_TO);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    return survey
        .aws()
        .ec2()
        .describeRouteTablesPaginator(it -> it.filters(owned(survey.names())))
        .routeTables()
        .stream()
        .map(
            it ->
                Found.tagged(this, it.routeTableId(), state(it), tags(it.tags()))
                    .inUse(!it.associations().isEmpty()))
        .toList();
  }

  private static State state(RouteTable table) {
    Map<String, String> routes = new TreeMap<>();
    for (Route route : table.routes()) {
      String target =
          Stream.of(
                  route.natGatewayId(),
                  route.transitGatewayId(),
                  route.vpcPeeringConnectionId(),
                  route.instanceId(),
                  route.gatewayId(),
                  route.networkInterfaceId())
              .filter(Objects::nonNull)
              .findFirst()
              .orElse("");
      if (route.destinationCidrBlock() != null
          && route.origin() != RouteOrigin.ENABLE_VGW_ROUTE_PROPAGATION
          && !target.equals("local")) {
        routes.put(route.destinationCidrBlock(), target);
      }
    }
    return new State(table.vpcId(), routes, Mark.partsAmong(routes.keySet(), tags(table.tags())));
  }

  @Override
  public State lenient(State wanted, State found) {
    Map<String, String> routes = new TreeMap<>(found.routes());
    found.marked().forEach(routes::remove);
    routes.putAll(wanted.routes());
    return new State(wanted.vpc(), routes, wanted.marked());
  }

  /** With no token of ours: in a shared VPC, it would be that of an earlier cluster's table. */
  @Override
  public String create(Account account, Order<State> order) {
    return account
        .aws()
        .ec2()
        .createRouteTable(
            it ->
                it.vpcId(order.state().vpc())
                    .tagSpecifications(tagged(ResourceType.ROUTE_TABLE, order)))
        .routeTable()
        .routeTableId();
  }

  @Override
  public boolean destroys(Found<State> found, State wanted) {
    return !wanted.routes().keySet().containsAll(found.state().routes().keySet());
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    Ec2Client ec2 = account.aws().ec2();
    Map<String, String> before = found.state().routes();
    wanted
        .routes()
        .forEach(
            (range, target) -> {
              if (!before.containsKey(range)) {
                add(ec2, found.id(), range, target);
              } else if (!target.equals(before.get(range))) {
                replace(ec2, found.id(), range, target);
              }
            });
    for (String range : Fields.without(before.keySet(), wanted.routes().keySet())) {
      Account.unlessGone(
          () -> ec2.deleteRoute(it -> it.routeTableId(found.id()).destinationCidrBlock(range)));
    }
  }

  private static void add(Ec2Client ec2, String table, String range, String target) {
    Account.unlessDone(
        "RouteAlreadyExists",
        () ->
            ec2.createRoute(
                it ->
                    it.routeTableId(table)
                        .destinationCidrBlock(range)
                        .gatewayId(ifIs("igw-", target))
                        .natGatewayId(ifIs("nat-", target))
                        .transitGatewayId(ifIs("tgw-", target))
                        .vpcPeeringConnectionId(ifIs("pcx-", target))
                        .instanceId(ifIs("i-", target))));
  }

  private static void replace(Ec2Client ec2, String table, String range, String target) {
    ec2.replaceRoute(
        it ->
            it.routeTableId(table)
                .destinationCidrBlock(range)
                .gatewayId(ifIs("igw-", target))
                .natGatewayId(ifIs("nat-", target))
                .transitGatewayId(ifIs("tgw-", target))
                .vpcPeeringConnectionId(ifIs("pcx-", target))
                .instanceId(ifIs("i-", target)));
  }

  private static @Nullable String ifIs(String prefix, String target) {
    return target.startsWith(prefix) ? target : null;
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().ec2().deleteRouteTable(it -> it.routeTableId(found.id()));
  }

  @Override
  public List<String> blockers(Survey survey, Found<State> found) {
    List<String> ours = survey.ours(Subnets.KIND).stream().map(Found::id).toList();
    return survey
        .aws()
        .ec2()
        .describeRouteTables(it -> it.routeTableIds(found.id()))
        .routeTables()
        .stream()
        .flatMap(table -> table.associations().stream())
        .filter(it -> !ours.contains(it.subnetId()))
        .map(it -> "its association with " + Objects.toString(it.subnetId(), "the VPC"))
        .toList();
  }
}
