package dev.slipway.aws.cloud.shared;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.cloud.kinds.Ec2Kind;
import dev.slipway.aws.cloud.resource.Fields;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Scaling;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Severity;
import dev.slipway.core.text.Prose;
import java.util.List;
import software.amazon.awssdk.services.ec2.model.AvailabilityZone;
import software.amazon.awssdk.services.ec2.model.InstanceTypeOffering;
import software.amazon.awssdk.services.ec2.model.LocationType;

/** Checks that the zones exist, and have the machine types. A group would only fail to launch. */
record Offerings(Aws aws, AwsCluster cluster, Remarks remarks) {
  void read() {
    List<String> zones =
        aws.ec2().describeAvailabilityZones().availabilityZones().stream()
            .map(AvailabilityZone::zoneName)
            .toList();
    List<Subnet> subnets = cluster.vpc().subnets();
    for (int i = 0; i < subnets.size(); i++) {
      // A shared subnet need not say its zone.
      if (!subnets.get(i).zone().isEmpty() && !zones.contains(subnets.get(i).zone())) {
        remarks.add(
            "subnets[" + i + "].zone",
            remarks
                .missing("zone", subnets.get(i).zone())
                .adding(List.of("There are " + Prose.list(zones) + ".")));
      }
    }
    String[] types =
        cluster.groups().stream()
            .flatMap(group -> typesOf(group).stream())
            .distinct()
            .toArray(String[]::new);
    List<InstanceTypeOffering> offered =
        aws
            .ec2()
            .describeInstanceTypeOfferingsPaginator(
                it ->
                    it.locationType(LocationType.AVAILABILITY_ZONE)
                        .filters(Ec2Kind.filter("instance-type", types)))
            .instanceTypeOfferings()
            .stream()
            .toList();
    cluster.groups().forEach(group -> check(group, zones, offered));
  }

  private void check(
      InstanceGroup group, List<String> existing, List<InstanceTypeOffering> offered) {
    List<String> types = typesOf(group);
    List<String> having =
        offered.stream()
            .filter(it -> types.contains(it.instanceTypeAsString()))
            .map(InstanceTypeOffering::location)
            .distinct()
            .sorted()
            .toList();
    List<String> zones =
        cluster.subnetsOf(group).stream()
            .map(Subnet::zone)
            .filter(existing::contains)
            .distinct()
            .toList();
    List<String> lacking = Fields.without(zones, having);
    if (!lacking.isEmpty()) {
      Finding finding =
          Finding.error(
              "aws-type-not-offered",
              group.name(),
              "AWS does not offer %s in %s, so %s cannot launch there."
                  .formatted(String.join(" or ", types), Prose.list(lacking), group.name()),
              having.isEmpty()
                  ? "Choose another machine type."
                  : "Choose another machine type, or use " + Prose.list(having) + ".");
      remarks.add(
          group,
          "machineType",
          lacking.equals(zones) ? finding.asJudgement() : finding.withSeverity(Severity.WARNING));
    }
  }

  private static List<String> typesOf(InstanceGroup group) {
    Scaling.Mixed mixed = group.scaling().mixed();
    return mixed == null || mixed.types().isEmpty()
        ? List.of(group.machine().type())
        : mixed.types();
  }
}
