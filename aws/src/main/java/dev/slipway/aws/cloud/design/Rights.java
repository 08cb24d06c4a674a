package dev.slipway.aws.cloud.design;

import static dev.slipway.aws.cloud.design.Statement.allow;

import dev.slipway.aws.spec.Addons;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.Layout;
import dev.slipway.aws.spec.Names;
import dev.slipway.aws.store.StoreUrl;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** What instances and add-ons may do. Whatever changes something is held to the cluster's tags. */
final class Rights {
  private static final String EQUALS = "StringEquals";
  private static final String OURS = "aws:ResourceTag/" + Names.OWNER_TAG;

  private final Sheet sheet;
  private final AwsCluster cluster;
  private final String marked;
  private final String marking;

  Rights(Sheet sheet) {
    this.sheet = sheet;
    this.cluster = sheet.cluster();
    this.marked = "aws:ResourceTag/" + cluster.names().clusterTag();
    this.marking = "aws:RequestTag/" + cluster.names().clusterTag();
  }

  /** The control planes also hold those of the add-ons, unless these have roles. */
  List<Statement> of(GroupRole role, StoreUrl store) {
    List<Statement> rights = new ArrayList<>(toBoot(role, store));
    if (role == GroupRole.CONTROL_PLANE && !addonsHaveRoles()) {
      addons().forEach(addon -> rights.addAll(of(addon)));
    }
    return rights;
  }

  boolean addonsHaveRoles() {
    return cluster.irsa() != null && cluster.iam().addonsUseIrsa();
  }

  /** Those that are on, and call AWS. */
  List<Addons.Kind> addons() {
    return Stream.of(Addons.Kind.values())
        .filter(addon -> cluster.addons().has(addon) && !of(addon).isEmpty())
        .toList();
  }

  private List<Statement> toBoot(GroupRole role, StoreUrl store) {
    List<Statement> rights = new ArrayList<>();
    if (role == GroupRole.BASTION) {
      return rights;
    }
    if (store instanceof StoreUrl.Bucket bucket) {
      rights.addAll(inStore(role, bucket));
    }
    if (cluster.iam().allowContainerRegistry()) {
      rights.add(
          allow(
              "ecr",
              "GetAuthorizationToken BatchCheckLayerAvailability BatchGetImage GetDownloadUrlForLayer"));
    }
    if (role == GroupRole.CONTROL_PLANE) {
      rights.add(allow("ec2", "DescribeInstances DescribeNetworkInterfaces DescribeVolumes"));
      rights.add(
          allow("ec2", "AttachNetworkInterface AttachVolume").when(EQUALS, OURS, cluster.name()));
      if (cluster.etcdMembers().stream().anyMatch(it -> !it.volume().kmsKey().isEmpty())) {
        rights.add(keysThroughEc2());
      }
    }
    return rights;
  }

  List<Statement> of(Addons.Kind addon) {
    return switch (addon) {
      case CLOUD_CONTROLLER -> cloudController();
      case EBS_CSI -> volumeDriver();
      case CLUSTER_AUTOSCALER -> autoscaler();
      case TERMINATION_HANDLER ->
          cluster.addons().terminationQueue() ? terminationHandler() : List.of();
      case METRICS_SERVER, CERT_MANAGER, POD_IDENTITY_WEBHOOK -> List.of();
    };
  }

  private List<Statement> inStore(GroupRole role, StoreUrl.Bucket bucket) {
    String arn = "arn:%s:s3:::%s".formatted(cluster.partition(), bucket.name());
    Function<List<String>, List<String>> keys =
        folders -> folders.stream().map(it -> bucket.prefix() + it + "*").toList();
    Function<List<String>, List<String>> objects =
        keys.andThen(all -> all.stream().map(key -> arn + "/" + key).toList());
    Layout layout = cluster.layout();
    return List.of(
        allow("s3", "GetObject").on(objects.apply(layout.readable(role))),
        allow("s3", "ListBucket")
            .on(arn)
            .when("StringLike", "s3:prefix", keys.apply(layout.readable(role))),
        allow("s3", "PutObject DeleteObject").on(objects.apply(layout.writable(role))),
        // The bucket may be encrypted with a key of the user's.
        allow("kms", "Decrypt GenerateDataKey").when("StringLike", "kms:ViaService", "s3.*"));
  }

  private List<Statement> cloudController() {
    String elb = "elasticloadbalancing";
    String doors = "AuthorizeSecurityGroupIngress RevokeSecurityGroupIngress";
    List<String> overrides =
        cluster.groupsIn(GroupRole.NODE).stream()
            .map(it -> it.machine().securityGroupOverride())
            .filter(id -> !id.isEmpty())
            .distinct()
            .map(id -> inEc2("security-group/" + id))
            .toList();
    List<Statement> rights =
        new ArrayList<>(
            List.of(
                allow(
                    "ec2",
                    "DescribeAvailabilityZones DescribeInstances DescribeInstanceTopology DescribeRegions DescribeRouteTables"
                        + " DescribeSecurityGroups DescribeSubnets DescribeVpcs"),
                allow(elb, "Describe*"),
                allow("ec2", doors).when(EQUALS, marked, "owned"),
                allow("ec2", "CreateTags DeleteSecurityGroup")
                    .on(inEc2("security-group/*"))
                    .when(EQUALS, marked, "owned")
                    .when("Null", OURS, "true"),
                allow("ec2", "CreateSecurityGroup").when(EQUALS, marking, "owned"),
                allow("ec2", "CreateSecurityGroup").on(inEc2("vpc/*")),
                allow("ec2", "CreateTags").when(EQUALS, "ec2:CreateAction", "CreateSecurityGroup"),
                allow(elb, "CreateLoadBalancer CreateTargetGroup CreateListener")
                    .when(EQUALS, marking, "owned"),
                allow(elb, "AddTags")
                    .when(
                        EQUALS,
                        elb + ":CreateAction",
                        List.of("CreateListener", "CreateLoadBalancer", "CreateTargetGroup")),
                allow(
                        elb,
                        "AddTags ApplySecurityGroupsToLoadBalancer AttachLoadBalancerToSubnets ConfigureHealthCheck CreateListener"
                            + " CreateLoadBalancerListeners CreateLoadBalancerPolicy DeleteListener DeleteLoadBalancer DeleteLoadBalancerListeners"
                            + " DeleteTargetGroup DeregisterInstancesFromLoadBalancer DeregisterTargets DetachLoadBalancerFromSubnets ModifyListener"
                            + " ModifyLoadBalancerAttributes ModifyTargetGroup ModifyTargetGroupAttributes RegisterInstancesWithLoadBalancer"
                            + " RegisterTargets SetLoadBalancerPoliciesForBackendServer SetLoadBalancerPoliciesOfListener")
                    .when(EQUALS, marked, "owned")
                    .when("Null", OURS, "true")));
    if (!overrides.isEmpty()) {
      rights.add(allow("ec2", doors).on(overrides));
    }
    return rights;
  }

  /** Held to the volumes that it has made, since a control plane's own holds the CAs' keys. */
  private List<Statement> volumeDriver() {
    return List.of(
        allow(
            "ec2",
            "DescribeAvailabilityZones DescribeInstances DescribeInstanceTypes DescribeSnapshots DescribeTags DescribeVolumes"
                + " DescribeVolumesModifications DescribeVolumeStatus"),
        making("CreateVolume", "volume/*"),
        making("CreateSnapshot", "snapshot/*"),
        allow("ec2", "CreateTags")
            .when(EQUALS, "ec2:CreateAction", List.of("CreateSnapshot", "CreateVolume")),
        allow(
                "ec2",
                "AttachVolume CreateSnapshot CreateVolume DeleteSnapshot DeleteVolume DetachVolume ModifyVolume")
            .when(EQUALS, marked, "owned")
            .when(EQUALS, "aws:ResourceTag/ebs.csi.aws.com/cluster", "true"),
        allow("ec2", "AttachVolume DetachVolume")
            .on(inEc2("instance/*"))
            .when(EQUALS, marked, "owned"),
        keysThroughEc2());
  }

  /** What it makes cannot pass for ours. */
  private Statement making(String action, String resource) {
    return allow("ec2", action)
        .on(inEc2(resource))
        .when(EQUALS, marking, "owned")
        .when("Null", "aws:RequestTag/" + Names.OWNER_TAG, "true");
  }

  private String inEc2(String resource) {
    return "arn:%s:ec2:%s:*:%s".formatted(cluster.partition(), cluster.region(), resource);
  }

  private List<Statement> autoscaler() {
    return List.of(
        allow(
            "autoscaling",
            "DescribeAutoScalingGroups DescribeAutoScalingInstances DescribeLaunchConfigurations DescribeScalingActivities DescribeTags"),
        allow(
            "ec2",
            "DescribeImages DescribeInstanceTypes DescribeLaunchTemplateVersions GetInstanceTypesFromInstanceRequirements"),
        allow("autoscaling", "SetDesiredCapacity TerminateInstanceInAutoScalingGroup")
            .when(EQUALS, "aws:ResourceTag/k8s.io/cluster-autoscaler/" + cluster.name(), "owned"));
  }

  private List<Statement> terminationHandler() {
    return List.of(
        allow("autoscaling", "DescribeAutoScalingInstances DescribeTags"),
        allow("ec2", "DescribeInstances"),
        allow("autoscaling", "CompleteLifecycleAction").when(EQUALS, marked, "owned"),
        allow("sqs", "DeleteMessage ReceiveMessage")
            .on(sheet.arn("sqs", cluster.names().terminationQueue())));
  }

  /** For volumes under the user's own keys, which only EC2 may then use. */
  private static Statement keysThroughEc2() {
    return allow(
            "kms", "CreateGrant Decrypt DescribeKey GenerateDataKeyWithoutPlaintext ReEncrypt*")
        .when("StringLike", "kms:ViaService", "ec2.*");
  }
}
