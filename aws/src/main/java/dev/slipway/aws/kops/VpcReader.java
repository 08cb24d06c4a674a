package dev.slipway.aws.kops;

import dev.slipway.aws.spec.Subnet;
import dev.slipway.aws.spec.Vpc;
import dev.slipway.cluster.spec.Cidr;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import java.util.List;
import java.util.Locale;

/** Reads the VPC and its subnets. */
final class VpcReader {
  private static final String ZONE =
      "([a-z]{2,4}(?:-[a-z]+){1,2}-\\d{1,2})(?:[a-z]|-[a-z0-9-]{1,30})";

  private VpcReader() {}

  static Vpc read(Field spec) {
    String id = Forms.id(spec.get("networkID"), "vpc");
    Field range = spec.get("networkCIDR");
    String cidr = range.isSet() || !id.isEmpty() ? Forms.ipv4Range(range) : "172.20.0.0/16";
    Field list = Forms.required(spec.get("subnets"), "[{name: a, zone: us-east-1a, type: Public}]");
    List<Subnet> written = list.items().stream().map(VpcReader::subnet).toList();
    List<Subnet> subnets = Cidr.parse(cidr).map(vpc -> Carving.of(vpc, written)).orElse(written);
    for (int i = 0; i < subnets.size(); i++) {
      Field field = list.items().get(i).get("cidr");
      Subnet subnet = subnets.get(i);
      if (subnet.cidr().isEmpty()
          && !subnet.isShared()
          && !field.isSet()
          && !(cidr.isEmpty() && range.isSet())) {
        field.error(
            "subnet-range-missing",
            "The subnet %s has no range, and %s."
                .formatted(
                    Words.shown(subnet.name()),
                    cidr.isEmpty()
                        ? "there is no networkCIDR to take one from"
                        : "no block of " + cidr + " is left for it"),
            "Set its cidr.");
      }
    }
    return new Vpc(
        id,
        cidr,
        Forms.each(spec.get("additionalNetworkCIDRs"), Forms::ipv4Range),
        subnets,
        !spec.get("DisableSubnetTags").isTrue());
  }

  /** "" for what is no zone. */
  static String regionOf(String zone) {
    return zone.matches(ZONE) ? zone.replaceFirst(ZONE, "$1") : "";
  }

  private static Subnet subnet(Field subnet) {
    String id = Forms.id(subnet.get("id"), "subnet");
    Field zone =
        id.isEmpty() ? Forms.required(subnet.get("zone"), "us-east-1a") : subnet.get("zone");
    Unbuilt.warnIfSet(subnet.get("region"), "on AWS the zone tells the region");
    if (subnet.get("ipv6CIDR").isSet()) {
      Unbuilt.lacks(subnet.get("ipv6CIDR"), "Remove it: on AWS, Slipway builds IPv4 clusters.");
    }
    Subnet.Type type = type(subnet.get("type"));
    return new Subnet(
        Forms.required(subnet.get("name"), "us-east-1a").text(),
        Forms.matching(zone, ZONE, "a zone of AWS", "us-east-1a"),
        type,
        Forms.ipv4Range(subnet.get("cidr")),
        id,
        egress(subnet, type),
        subnet.get("additionalRoutes").items().stream().map(VpcReader::route).toList());
  }

  private static Subnet.Type type(Field field) {
    String type =
        Forms.required(field, "Private")
            .choice("Public", "Public", "Private", "Utility", "DualStack");
    if (type.equals("DualStack")) {
      Unbuilt.refuse(field, "IPv6 subnets on AWS", "Use Private.");
      return Subnet.Type.PRIVATE;
    }
    return Subnet.Type.valueOf(type.toUpperCase(Locale.ROOT));
  }

  private static String egress(Field subnet, Subnet.Type type) {
    Field field = subnet.get("egress");
    String egress =
        Forms.matching(
            field,
            "External|(nat|tgw|i|eipalloc)-[\\w-]{1,64}",
            "a way out of a subnet",
            "nat-0123, tgw-0123, i-0123, eipalloc-0123 or External");
    if (type != Subnet.Type.PRIVATE && !egress.isEmpty() && !egress.equals(Subnet.EXTERNAL)) {
      field.error(
          "egress-not-private",
          "Only a private subnet can have this egress; a public one uses the internet gateway.",
          "Remove it, or set the type to Private.");
    }
    if (subnet.get("publicIP").isSet()) {
      Unbuilt.lacks(
          subnet.get("publicIP"),
          "Name the address's allocation instead, as in egress: eipalloc-0123.");
    }
    return egress;
  }

  private static Subnet.Route route(Field route) {
    return new Subnet.Route(
        Forms.ipv4Range(Forms.required(route.get("cidr"), "10.1.0.0/16")),
        Forms.matching(
            Forms.required(route.get("target"), "pcx-0123"),
            "(pcx|tgw|nat|igw|i)-[\\w-]{1,64}",
            "a route's target",
            "pcx-0123, tgw-0123, nat-0123, igw-0123 or i-0123"));
  }
}
