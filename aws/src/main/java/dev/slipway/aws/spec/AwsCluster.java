package dev.slipway.aws.spec;

import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Origins;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One cluster on AWS, with its file's defaults filled in. Throughout this package, "" is a text
 * that is unset. The reader makes one even from a file with mistakes: trust it only after the
 * checks.
 *
 * @param store the URL of the state store that {@code configBase} names, without the cluster's name
 * @param bastion set if a group has that role
 * @param irsa set if service accounts' tokens are published for AWS to verify
 * @param tags the user's own, for every resource
 * @param settings what the node recipe needs. It has no hosts, since instances come and go
 * @param origins by path below the Cluster's {@code spec}, such as {@code subnets[0].cidr}
 */
public record AwsCluster(
    String name,
    String region,
    String store,
    Vpc vpc,
    Access access,
    Api api,
    @Nullable Bastion bastion,
    Iam iam,
    @Nullable Irsa irsa,
    List<EtcdMember> etcdMembers,
    int backupRetentionDays,
    Addons addons,
    Map<String, String> tags,
    List<InstanceGroup> groups,
    ClusterSpec settings,
    Origins origins) {

  public Names names() {
    return new Names(name);
  }

  public Layout layout() {
    return new Layout(name);
  }

  public List<InstanceGroup> groupsIn(GroupRole role) {
    return groups.stream().filter(group -> group.role() == role).toList();
  }

  public Optional<InstanceGroup> group(String groupName) {
    return groups.stream().filter(group -> group.name().equals(groupName)).findFirst();
  }

  public List<Subnet> subnetsOf(InstanceGroup group) {
    return group.subnets().stream().flatMap(subnet -> vpc.subnet(subnet).stream()).toList();
  }

  /** Each control-plane group has one instance, which runs one member. */
  public Optional<EtcdMember> memberOf(InstanceGroup group) {
    return etcdMembers.stream().filter(member -> member.group().equals(group.name())).findFirst();
  }

  /** The first part of an ARN after "arn:". */
  public String partition() {
    if (region.startsWith("cn-")) {
      return "aws-cn";
    }
    return region.startsWith("us-gov-") ? "aws-us-gov" : "aws";
  }
}
