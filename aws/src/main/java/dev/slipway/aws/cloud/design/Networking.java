package dev.slipway.aws.cloud.design;

import dev.slipway.aws.cloud.kinds.Addresses;
import dev.slipway.aws.cloud.kinds.Associations;
import dev.slipway.aws.cloud.kinds.Gateways;
import dev.slipway.aws.cloud.kinds.NatGateways;
import dev.slipway.aws.cloud.kinds.RouteTables;
import dev.slipway.aws.cloud.kinds.Subnets;
import dev.slipway.aws.cloud.kinds.VpcRanges;
import dev.slipway.aws.cloud.kinds.Vpcs;
import dev.slipway.aws.cloud.resource.Key;
import dev.slipway.aws.cloud.resource.Known;
import dev.slipway.aws.cloud.resource.Mark;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Names;
import dev.slipway.aws.spec.Subnet;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The VPC, its subnets, and their ways out. Shared ones, and their routes, are the user's. */
final class Networking {
  private static final String ANYWHERE = "0.0.0.0/0";

  private final Sheet sheet;
  private final AwsCluster cluster;
  private final Names names;
  private final List<Subnet> own;

  Networking(Sheet sheet) {
    this.sheet = sheet;
    this.cluster = sheet.cluster();
    this.names = cluster.names();
    this.own = cluster.vpc().subnets().stream().filter(subnet -> !subnet.isShared()).toList();
  }

  void draw() {
    if (!cluster.vpc().isShared()) {
      sheet.add(Vpcs.KIND, names.vpc(), _ -> new Vpcs.State(cluster.vpc().cidr(), true));
      sheet.add(Gateways.KIND, names.vpc(), known -> new Gateways.State(sheet.vpcId(known)));
      for (String range : cluster.vpc().additionalCidrs()) {
        sheet.add(VpcRanges.KIND, range, known -> new VpcRanges.State(sheet.vpcId(known)));
      }
    }
    own.forEach(this::subnet);
    own.stream()
        .filter(subnet -> !subnet.egress().equals(Subnet.EXTERNAL))
        .collect(Collectors.groupingBy(this::tableName, TreeMap::new, Collectors.toList()))
        .forEach(this::table);
  }

  private void subnet(Subnet subnet) {
    Map<String, String> tags = new TreeMap<>();
    tags.put(
        "SubnetType",
        subnet.type().name().charAt(0)
            + subnet.type().name().substring(1).toLowerCase(Locale.ROOT));
    if (subnet.isPublic()) {
      tags.put("kubernetes.io/role/elb", "1");
    }
    if (!subnet.isPublic() || cluster.vpc().subnets().stream().allMatch(Subnet::isPublic)) {
      tags.put("kubernetes.io/role/internal-elb", "1");
    }
    sheet.add(
        sheet
            .wanted(
                Subnets.KIND,
                names.subnet(subnet),
                known -> new Subnets.State(sheet.vpcId(known), subnet.zone(), subnet.cidr()))
            .tagged(tags)
            .after(sheet.all(VpcRanges.KIND)));
  }

  private String tableName(Subnet subnet) {
    return subnet.isPublic() ? names.vpc() : names.privateRouteTable(subnet.zone());
  }

  private void table(String name, List<Subnet> subnets) {
    Function<Known, String> wayOut = wayOut(subnets.getFirst());
    Map<String, String> further = new TreeMap<>();
    subnets.forEach(it -> it.routes().forEach(route -> further.put(route.cidr(), route.target())));
    Key table =
        sheet.add(
            sheet
                .wanted(
                    RouteTables.KIND,
                    name,
                    known -> {
                      Map<String, String> routes =
                          new TreeMap<>(Map.of(ANYWHERE, wayOut.apply(known)));
                      routes.putAll(further);
                      return new RouteTables.State(sheet.vpcId(known), routes, List.of());
                    })
                .tagged(
                    Mark.ofParts(
                        Stream.concat(Stream.of(ANYWHERE), further.keySet().stream()).toList())));
    for (Subnet subnet : subnets) {
      sheet.add(
          Associations.KIND,
          names.subnet(subnet),
          known -> new Associations.State(sheet.subnetId(subnet.name(), known), known.id(table)));
    }
  }

  private Function<Known, String> wayOut(Subnet subnet) {
    if (subnet.isPublic()) {
      return known ->
          cluster.vpc().isShared()
              ? sheet.given().gateway()
              : known.id(Gateways.KIND.key(names.vpc()));
    }
    if (!subnet.egress().isEmpty() && !subnet.egress().startsWith("eipalloc-")) {
      return _ -> subnet.egress();
    }
    Key nat = nat(subnet.zone(), subnet.egress());
    return known -> known.id(nat);
  }

  /**
   * A gateway's address is fixed, so with the user's in its name another address is another one.
   */
  private Key nat(String zone, String allocation) {
    String name = names.natGateway(zone);
    Subnet outer =
        cluster.vpc().subnets().stream()
            .filter(Subnet::isPublic)
            .min(
                Comparator.<Subnet, Boolean>comparing(it -> !it.zone().equals(zone))
                    .thenComparing(it -> it.type() != Subnet.Type.UTILITY))
            .orElseThrow();
    if (allocation.isEmpty()) {
      sheet.add(Addresses.KIND, name, _ -> new Addresses.State());
    }
    return sheet.add(
        sheet
            .wanted(
                NatGateways.KIND,
                allocation.isEmpty() ? name : allocation + "." + name,
                known ->
                    new NatGateways.State(
                        sheet.subnetId(outer.name(), known),
                        allocation.isEmpty() ? known.id(Addresses.KIND.key(name)) : allocation))
            .after(sheet.all(Gateways.KIND)));
  }
}
