package dev.slipway.aws.cloud.design;

import dev.slipway.aws.cloud.kinds.Balancers;
import dev.slipway.aws.cloud.kinds.Gateways;
import dev.slipway.aws.cloud.kinds.Records;
import dev.slipway.aws.cloud.kinds.TargetGroups;
import dev.slipway.aws.cloud.kinds.ZoneLinks;
import dev.slipway.aws.cloud.resource.Key;
import dev.slipway.aws.cloud.resource.Known;
import dev.slipway.aws.spec.Api;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Bastion;
import dev.slipway.aws.spec.Names;
import dev.slipway.cluster.spec.ApiEndpoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The balancers in front of the API and of the bastions, and their names in DNS. */
final class Entrances {
  private final Sheet sheet;
  private final Firewall firewall;
  private final AwsCluster cluster;
  private final Names names;

  Entrances(Sheet sheet, Firewall firewall) {
    this.sheet = sheet;
    this.firewall = firewall;
    this.cluster = sheet.cluster();
    this.names = cluster.names();
  }

  void draw() {
    Key targets = targets(names.apiTargetGroup(), ApiEndpoint.SERVER_PORT);
    record(cluster.api().publicName(), balancer(names.apiBalancer(), known -> api(known, targets)));
    Bastion bastion = cluster.bastion();
    if (bastion != null) {
      Key bastions = targets(names.bastionBalancer(), Firewall.SSH);
      record(
          bastion.publicName(),
          balancer(names.bastionBalancer(), known -> bastion(known, bastion, bastions)));
    }
    if (sheet.given().zoneIsPrivate() && !cluster.vpc().isShared()) {
      sheet.add(
          ZoneLinks.KIND,
          sheet.given().zone(),
          known -> new ZoneLinks.State(sheet.vpcId(known), true));
    }
  }

  private Key targets(String name, int port) {
    return sheet.add(
        TargetGroups.KIND,
        name,
        known -> new TargetGroups.State(sheet.vpcId(known), port, TargetGroups.ATTRIBUTES));
  }

  private Key balancer(String name, Function<Known, Balancers.State> state) {
    return sheet.add(sheet.wanted(Balancers.KIND, name, state).after(sheet.all(Gateways.KIND)));
  }

  private Balancers.State api(Known known, Key targets) {
    Api.Balancer spec = cluster.api().balancer();
    Map<String, String> pins = new LinkedHashMap<>();
    for (Api.Placement place : spec.subnets()) {
      pins.put(
          sheet.subnetId(place.subnet(), known),
          spec.internal() ? place.privateAddress() : place.allocationId());
    }
    Map<String, String> attributes = new TreeMap<>();
    attributes.put(Balancers.CROSS_ZONE, String.valueOf(spec.crossZone()));
    attributes.put(Balancers.LOG + "enabled", String.valueOf(!spec.accessLogBucket().isEmpty()));
    if (!spec.accessLogBucket().isEmpty()) {
      attributes.put(Balancers.LOG + "bucket", spec.accessLogBucket());
      attributes.put(Balancers.LOG + "prefix", spec.accessLogPrefix());
    }
    return new Balancers.State(
        spec.internal(),
        List.copyOf(pins.keySet()),
        pins.values().stream()
            .filter(pin -> !pin.isEmpty())
            .sorted()
            .collect(Collectors.joining(" ")),
        pins,
        firewall.groupsOfApi(known),
        attributes,
        Map.of(Api.PORT, known.id(targets)));
  }

  /** One bastion serves all zones. */
  private Balancers.State bastion(Known known, Bastion bastion, Key targets) {
    return new Balancers.State(
        bastion.internal(),
        sheet.subnetIds(bastion.subnets(), known),
        "",
        Map.of(),
        firewall.groupsOf(bastion, known),
        Map.of(Balancers.CROSS_ZONE, "true"),
        Map.of(Firewall.SSH, known.id(targets)));
  }

  private void record(String host, Key balancer) {
    if (!host.isEmpty() && !sheet.given().zone().isEmpty()) {
      sheet.add(
          Records.KIND,
          Records.name(host, sheet.given().zone()),
          known ->
              new Records.State(
                  known.output(balancer, Balancers.HOST),
                  known.id(balancer),
                  known.output(balancer, Balancers.ZONE)));
    }
  }
}
