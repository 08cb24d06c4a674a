package dev.slipway.aws.check;

import dev.slipway.aws.spec.Subnet;
import dev.slipway.aws.spec.Vpc;
import dev.slipway.cluster.spec.Cidr;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.core.yaml.Words;
import java.util.List;
import java.util.stream.Stream;

/** The ranges of the VPC and its subnets, and the private subnets' ways out. */
final class SubnetRules {
  private static final int WIDEST = 16;
  private static final int NARROWEST = 28;
  private static final int USUAL_ADDRESS_QUOTA = 5;

  private final Review review;
  private final Vpc vpc;
  private final List<Cidr> ranges;

  SubnetRules(Review review) {
    this.review = review;
    vpc = review.cluster().vpc();
    ranges =
        Stream.concat(Stream.of(vpc.cidr()), vpc.additionalCidrs().stream())
            .flatMap(text -> Cidr.parse(text).stream())
            .toList();
  }

  void check() {
    for (int i = 0; i < ranges.size(); i++) {
      Cidr range = ranges.get(i);
      String path =
          range.toString().equals(vpc.cidr()) && i == 0 ? "networkCIDR" : "additionalNetworkCIDRs";
      size(path, range);
      ranges.subList(0, i).stream()
          .filter(range::overlaps)
          .forEach(
              other ->
                  review.error(
                      path,
                      "ranges-overlap",
                      "The VPC's ranges %s and %s overlap.".formatted(other, range),
                      "Move one of them."));
    }
    beside("podCIDR", "pod", review.cluster().settings().network().podRanges());
    beside(
        "serviceClusterIPRange", "service", review.cluster().settings().network().serviceRanges());
    for (int i = 0; i < vpc.subnets().size(); i++) {
      subnet("subnets[" + i + "]", vpc.subnets().get(i), vpc.subnets().subList(0, i));
    }
    long gateways =
        vpc.subnets().stream()
            .filter(subnet -> needsGateway(subnet) && subnet.egress().isEmpty())
            .map(Subnet::zone)
            .distinct()
            .count();
    if (gateways > USUAL_ADDRESS_QUOTA) {
      review.add(
          Finding.warning(
              "address-quota",
              "subnets",
              "The NAT gateways need %d elastic addresses, and a region allows %d at first."
                  .formatted(gateways, USUAL_ADDRESS_QUOTA),
              "Have the quota raised, or use fewer zones."));
    }
  }

  private void size(String path, Cidr range) {
    if (range.prefixLength() < WIDEST || range.prefixLength() > NARROWEST) {
      review.error(
          path,
          "range-invalid",
          "AWS takes ranges from /%d to /%d, and not %s.".formatted(WIDEST, NARROWEST, range),
          "Choose a range of such a size.");
    }
  }

  private void beside(String path, String what, List<String> texts) {
    texts.stream()
        .flatMap(text -> Cidr.parse(text).stream())
        .forEach(
            inner ->
                ranges.stream()
                    .filter(inner::overlaps)
                    .forEach(
                        range ->
                            review.error(
                                review.cluster().origins().isSet(path) ? path : "nonMasqueradeCIDR",
                                "ranges-overlap",
                                "The %s range %s overlaps the VPC's %s."
                                    .formatted(what, inner, range),
                                "Keep pods and services outside the VPC, as in nonMasqueradeCIDR: 100.64.0.0/10.")));
  }

  private void subnet(String path, Subnet subnet, List<Subnet> earlier) {
    if (earlier.stream().anyMatch(other -> other.name().equals(subnet.name()))) {
      review.error(
          path + ".name",
          "subnet-duplicate",
          "Two subnets are named " + Words.shown(subnet.name()) + ".",
          "Give each a name of its own.");
    }
    if (subnet.isShared() && !vpc.isShared()) {
      review.error(
          path + ".id",
          "subnet-without-vpc",
          "A subnet that exists already cannot be in a new VPC.",
          "Set networkID to its VPC.");
    }
    Cidr.parse(subnet.cidr()).ifPresent(range -> range(path + ".cidr", range, earlier));
    if (!subnet.routes().isEmpty()
        && (subnet.isShared() || subnet.isPublic() || subnet.egress().equals(Subnet.EXTERNAL))) {
      review.error(
          path + ".additionalRoutes",
          "routes-not-ours",
          "Routes can be added only for a private subnet whose route table Slipway makes.",
          "Remove them, and add them to the table yourself.");
    }
    if (!subnet.isPublic() && !subnet.isShared()) {
      egress(path, subnet, earlier);
    }
  }

  private void range(String path, Cidr range, List<Subnet> earlier) {
    size(path, range);
    // A VPC that exists may have ranges that the file does not name.
    if (!vpc.isShared()
        && !vpc.cidr().isEmpty()
        && ranges.stream().noneMatch(whole -> whole.contains(range))) {
      review.error(
          path,
          "subnet-outside-vpc",
          "%s is not within the VPC's %s.".formatted(range, Prose.list(ranges)),
          "Move it, or leave cidr out to have one chosen.");
    }
    earlier.stream()
        .filter(other -> Cidr.parse(other.cidr()).filter(range::overlaps).isPresent())
        .forEach(
            other ->
                review.error(
                    path,
                    "ranges-overlap",
                    "%s overlaps %s of the subnet %s."
                        .formatted(range, other.cidr(), Words.shown(other.name())),
                    "Move one of them."));
  }

  private void egress(String path, Subnet subnet, List<Subnet> earlier) {
    List<Subnet> sameZone =
        vpc.subnets().stream().filter(other -> other.zone().equals(subnet.zone())).toList();
    if (needsGateway(subnet)
        && !subnet.zone().isEmpty()
        && sameZone.stream().noneMatch(Subnet::isPublic)) {
      review.error(
          path,
          "utility-subnet-missing",
          "The zone %s has no public subnet for the NAT gateway of %s."
              .formatted(subnet.zone(), Words.shown(subnet.name())),
          "Add a subnet of the type Utility in that zone, or set egress.");
    }
    if (earlier.stream()
        .anyMatch(
            other ->
                sameZone.contains(other)
                    && !other.isPublic()
                    && !other.isShared()
                    && !other.egress().equals(subnet.egress()))) {
      review.error(
          path + ".egress",
          "egress-differs",
          "The private subnets of %s share a route table, and their egress differs."
              .formatted(subnet.zone()),
          "Give them the same.");
    }
  }

  private static boolean needsGateway(Subnet subnet) {
    return !subnet.isPublic()
        && !subnet.isShared()
        && (subnet.egress().isEmpty() || subnet.egress().startsWith("eipalloc-"));
  }
}
