package dev.slipway.aws.cloud.shared;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.cloud.kinds.Ec2Kind;
import dev.slipway.aws.cloud.kinds.Groups;
import dev.slipway.aws.cloud.kinds.Rule;
import dev.slipway.aws.cloud.kinds.Unset;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Mark;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Names;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.cluster.spec.Cidr;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Snapshot;
import software.amazon.awssdk.services.ec2.model.Volume;

/** Checks of what is around a cluster that need to know its own resources. */
public record Neighbours(Aws aws, AwsCluster cluster, Mark mark) {
  /** That kOps runs a cluster of this name, if it does. */
  public Optional<Finding> kops(List<Found<?>> found) {
    Filter tagged = Ec2Kind.clusters(cluster.names());
    List<String> signs =
        Stream.of(
                found.stream()
                    .filter(it -> it.kind().equals(Groups.KIND) && mark.isOnlyClusters(it.tags()))
                    .map(it -> "the " + it.key()),
                aws.ec2().describeVpcsPaginator(it -> it.filters(tagged)).vpcs().stream()
                    .filter(it -> mark.isOnlyClusters(Ec2Kind.tags(it.tags())))
                    .map(it -> "the VPC " + it.vpcId()),
                volumes()
                    .filter(it -> Ec2Kind.tags(it.tags()).containsKey("k8s.io/etcd/main"))
                    .map(it -> "the etcd volume " + it.volumeId()))
            .flatMap(Function.identity())
            .toList();
    return signs.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.error(
                "kops-cluster-exists",
                cluster.name(),
                "kOps has built a cluster of this name here: it has %s. Slipway reads kOps's files, and does not take over or delete its clusters."
                    .formatted(Prose.list(signs)),
                "Build the new cluster under another name and move the workloads, or delete the old one with kOps."));
  }

  /** The data that a delete leaves: that of claims, and disks that outlive their instances. */
  public Optional<Finding> keptVolumes() {
    Filter tagged = Ec2Kind.clusters(cluster.names());
    List<String> ids =
        Stream.concat(
                volumes()
                    .filter(it -> !Ec2Kind.tags(it.tags()).containsKey(Names.MEMBER_TAG))
                    .filter(
                        it ->
                            it.attachments().stream()
                                .noneMatch(to -> Unset.flag(to.deleteOnTermination())))
                    .map(Volume::volumeId),
                aws
                    .ec2()
                    .describeSnapshotsPaginator(it -> it.ownerIds("self").filters(tagged))
                    .snapshots()
                    .stream()
                    .map(Snapshot::snapshotId))
            .sorted()
            .toList();
    return ids.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.warning(
                    "aws-volumes-kept",
                    cluster.name(),
                    "The workloads' data stays, and AWS goes on billing for it: %s."
                        .formatted(Prose.list(ids)),
                    "If it can go, run `aws ec2 delete-volume --volume-id ID` or `aws ec2 delete-snapshot --snapshot-id ID` afterwards.")
                .withEvidence(ids));
  }

  private Stream<Volume> volumes() {
    return aws
        .ec2()
        .describeVolumesPaginator(it -> it.filters(Ec2Kind.clusters(cluster.names())))
        .volumes()
        .stream();
  }

  /** New subnets whose ranges are taken, by the user's or by one of ours that goes only later. */
  public List<Finding> overlaps(String vpc, List<Subnet> toMake) {
    List<Finding> findings = new ArrayList<>();
    if (toMake.isEmpty()) {
      return findings;
    }
    aws.ec2()
        .describeSubnetsPaginator(it -> it.filters(Ec2Kind.filter("vpc-id", vpc)))
        .subnets()
        .forEach(
            there -> {
              String name = Ec2Kind.tags(there.tags()).getOrDefault(Mark.NAME, "");
              for (Subnet subnet : toMake) {
                boolean overlaps =
                    Cidr.parse(there.cidrBlock())
                        .flatMap(it -> Cidr.parse(subnet.cidr()).map(it::overlaps))
                        .orElse(false);
                if (overlaps && !name.equals(cluster.names().subnet(subnet))) {
                  findings.add(
                      cluster
                          .origins()
                          .place(
                              Finding.error(
                                  "aws-subnet-overlap",
                                  subnet.name(),
                                  "The range %s of the new subnet %s overlaps %s (%s)."
                                      .formatted(
                                          subnet.cidr(),
                                          subnet.name(),
                                          there.subnetId(),
                                          there.cidrBlock()),
                                  "Choose a free range. A subnet cannot be renamed, and its range is free only once it is gone."),
                              "subnets[" + cluster.vpc().subnets().indexOf(subnet) + "].cidr"));
                }
              }
            });
    return findings;
  }

  /** What the user's groups lack of the rules that ours would have had. */
  public List<Finding> overrides(Map<String, List<Rule>> needed) {
    List<Finding> findings = new ArrayList<>();
    needed.forEach(
        (id, rules) -> {
          Set<Rule> there =
              Remarks.one(
                      () ->
                          aws.ec2().describeSecurityGroups(it -> it.groupIds(id)).securityGroups())
                  .map(group -> Rule.of(group.ipPermissions()).keySet())
                  .orElse(Set.of());
          List<String> lacking =
              rules.stream()
                  .filter(rule -> there.stream().noneMatch(it -> it.covers(rule)))
                  .map(Rule::toString)
                  .toList();
          if (!lacking.isEmpty()) {
            findings.add(
                Finding.warning(
                        "aws-group-lacks-rules",
                        id,
                        "The security group %s is yours, so Slipway adds no rules to it. It lacks %s that the cluster would have."
                            .formatted(id, Prose.count(lacking.size(), "rule")),
                        "Add them, unless others of yours let the same traffic in.")
                    .withEvidence(lacking));
          }
        });
    return findings;
  }
}
