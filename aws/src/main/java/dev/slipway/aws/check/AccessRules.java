package dev.slipway.aws.check;

import dev.slipway.aws.spec.Access;
import dev.slipway.aws.spec.Api;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.EtcdMember;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.cluster.spec.Cidr;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Words;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The balancers, the API's name, and who may come in. */
final class AccessRules {
  private static final String BALANCER = "api.loadBalancer";
  private static final int USUAL_RULE_QUOTA = 60;

  /** The most rules that one of our groups has beside those for the user's sources. */
  private static final int OWN_RULES = 10;

  private final Review review;
  private final AwsCluster cluster;

  AccessRules(Review review) {
    this.review = review;
    cluster = review.cluster();
  }

  void check() {
    Access access = cluster.access();
    if (access.api().isEmpty()
        && !cluster.origins().isSet("kubernetesApiAccess[0]")
        && cluster.api().balancer().securityGroupOverride().isEmpty()) {
      review.add(
          Finding.warning(
              "api-closed",
              "kubernetesApiAccess",
              "Nobody outside the cluster may reach its API, and `apply` needs it to install the add-ons.",
              "List the range from which you work."));
    }
    // The API's sources get a rule for path MTU discovery too, and node ports one for UDP.
    rules("kubernetesApiAccess", access.api(), List.of());
    rules(
        access.nodePorts().isEmpty() ? "sshAccess" : "nodePortAccess",
        access.nodePorts(),
        cluster.bastion() == null ? access.ssh() : List.of());
    if (cluster.bastion() != null) {
      rules("sshAccess", List.of(), access.ssh());
    }
    if (!cluster.vpc().subnets().isEmpty()) {
      placements(cluster.api().balancer());
    }
    Api api = cluster.api();
    if (!Api.isInZone(api.publicName(), api.zone())) {
      review.error(
          "dnsZone",
          "name-outside-zone",
          "The API's name %s is not in the zone %s.".formatted(api.publicName(), api.zone()),
          "Correct dnsZone, or set masterPublicName.");
    }
  }

  /** AWS counts the rules of each family by themselves. */
  private void rules(String path, List<String> twice, List<String> once) {
    long most =
        Stream.of(twice, twice, once)
                .flatMap(List::stream)
                .collect(
                    Collectors.groupingBy(source -> source.contains(":"), Collectors.counting()))
                .values()
                .stream()
                .reduce(0L, Math::max)
            + OWN_RULES;
    if (most > USUAL_RULE_QUOTA) {
      review.add(
          Finding.error(
                  "rule-quota",
                  path,
                  "A security group would have up to %d inbound rules, and AWS allows %d at first."
                      .formatted(most, USUAL_RULE_QUOTA),
                  "Merge neighbouring ranges, or have the quota raised.")
              .asJudgement());
    }
  }

  private void placements(Api.Balancer balancer) {
    if (balancer.subnets().isEmpty()) {
      review.error(
          BALANCER,
          "utility-subnet-missing",
          "A public balancer needs a public subnet, and the cluster has none.",
          "Add subnets of the type Utility, or set the balancer's type to Internal.");
    }
    Set<String> zones = new HashSet<>();
    for (int i = 0; i < balancer.subnets().size(); i++) {
      String path = BALANCER + ".subnets[" + i + "]";
      Api.Placement placement = balancer.subnets().get(i);
      Subnet subnet = cluster.vpc().subnet(placement.subnet()).orElse(null);
      if (subnet == null) {
        review.error(
            path + ".name",
            "subnet-unknown",
            "The Cluster has no subnet named '%s'.".formatted(Words.shown(placement.subnet())),
            "Name one of its subnets.");
      } else if (!zones.add(subnet.zone()) && !subnet.zone().isEmpty()) {
        review.error(
            path + ".name",
            "balancer-subnet-invalid",
            "A balancer has one subnet in a zone, and this is the second in " + subnet.zone() + ".",
            "Remove it.");
      } else {
        fault(placement, subnet, balancer.internal())
            .ifPresent(
                fault ->
                    review.error(
                        path,
                        "balancer-subnet-invalid",
                        fault,
                        "Correct it, or change the balancer's type."));
      }
    }
    // Where a zone is not given, it may be any.
    if (!zones.isEmpty() && !zones.contains("")) {
      cluster.etcdMembers().stream()
          .map(EtcdMember::zone)
          .filter(zone -> !zone.isEmpty() && !zones.contains(zone))
          .distinct()
          .forEach(
              zone ->
                  review.error(
                      BALANCER,
                      "balancer-zone-missing",
                      "The balancer has no subnet in "
                          + zone
                          + ", so it would never use the control plane there.",
                      "Give it a subnet in that zone."));
    }
  }

  private static Optional<String> fault(Api.Placement placement, Subnet subnet, boolean internal) {
    String address = placement.privateAddress();
    if (internal ? !placement.allocationId().isEmpty() : !address.isEmpty()) {
      return Optional.of(
          "allocationId is for a public balancer, and privateIPv4Address for an internal one.");
    }
    if (!internal && !subnet.isPublic()) {
      return Optional.of("A public balancer cannot be in a private subnet.");
    }
    return Cidr.parse(subnet.cidr())
        .filter(range -> !address.isEmpty() && !range.contains(address))
        .map(range -> address + " is not within the subnet's " + range + ".");
  }
}
