package dev.slipway.aws.spec;

import dev.slipway.core.text.Fnv;
import java.util.Map;
import java.util.TreeMap;

/** The names and tags of a cluster's resources. They are kOps's where it has the same resource. */
public record Names(String cluster) {
  /** The only mark of what is ours. Its value is the cluster's name. */
  public static final String OWNER_TAG = "slipway.dev/cluster";

  /** A tag of instances and their groups, and a label of nodes. */
  public static final String GROUP_TAG = "kops.k8s.io/instancegroup";

  /** A tag of an etcd member's volume and network interface. Its value is the member's name. */
  public static final String MEMBER_TAG = "slipway.dev/etcd-member";

  private static final int BALANCER_LIMIT = 32;
  private static final int ROLE_LIMIT = 64;
  private static final int QUEUE_LIMIT = 80;
  private static final int HASH_LENGTH = 6;

  /** By which Kubernetes's controllers, and kOps, know a cluster's resources. */
  public String clusterTag() {
    return "kubernetes.io/cluster/" + cluster;
  }

  /** The tags of a resource that we make, over the user's own; sorted. */
  public Map<String, String> tags(String name, Map<String, String> users) {
    Map<String, String> tags = new TreeMap<>(users);
    tags.put("Name", name);
    tags.put("KubernetesCluster", cluster);
    tags.put(clusterTag(), "owned");
    tags.put(OWNER_TAG, cluster);
    return tags;
  }

  /**
   * The tags of a group and its instances, with those that tell the autoscaler what a new node
   * would be like.
   */
  public Map<String, String> tags(AwsCluster spec, InstanceGroup group) {
    Map<String, String> tags = new TreeMap<>();
    if (group.role() == GroupRole.NODE
        && group.scaling().autoscale()
        && spec.addons().has(Addons.Kind.CLUSTER_AUTOSCALER)) {
      String autoscaler = "k8s.io/cluster-autoscaler/";
      tags.put(autoscaler + "enabled", "true");
      tags.put(autoscaler + cluster, "owned");
      group
          .node()
          .labels()
          .forEach((key, value) -> tags.put(autoscaler + "node-template/label/" + key, value));
      group
          .node()
          .taints()
          .forEach(
              taint ->
                  tags.put(
                      autoscaler + "node-template/taint/" + taint.key(),
                      taint.value() + ":" + taint.effect()));
    }
    if (group.role() != GroupRole.BASTION && spec.addons().terminationQueue()) {
      tags.put(terminationTag(), "true");
    }
    tags.putAll(spec.tags());
    tags.putAll(group.tags());
    tags.put(GROUP_TAG, group.name());
    tags.put("k8s.io/role/" + group.role().word(), "1");
    return tags(group(group), tags);
  }

  /** Marks the instances that this cluster's termination handler drains. */
  public String terminationTag() {
    return "aws-node-termination-handler/managed";
  }

  /** Also of its DHCP options, internet gateway and public route table. */
  public String vpc() {
    return cluster;
  }

  public String subnet(Subnet subnet) {
    return subnet.name() + "." + cluster;
  }

  /** Also of its elastic address. */
  public String natGateway(String zone) {
    return zone + "." + cluster;
  }

  public String privateRouteTable(String zone) {
    return "private-" + zone + "." + cluster;
  }

  public String securityGroup(GroupRole role) {
    return (role == GroupRole.BASTION ? role.word() : role.plural()) + "." + cluster;
  }

  public String apiSecurityGroup() {
    return "api-elb." + cluster;
  }

  public String bastionSecurityGroup() {
    return "bastion-elb." + cluster;
  }

  /** Also of its instance profile. */
  public String role(GroupRole role) {
    return fitted(role.plural() + "." + cluster, ROLE_LIMIT);
  }

  public String serviceAccountRole(String namespace, String name) {
    return fitted(name + "." + namespace.replace("*", "wildcard") + ".sa." + cluster, ROLE_LIMIT);
  }

  /** The auto scaling group. */
  public String group(InstanceGroup group) {
    return group.name() + (group.role() == GroupRole.CONTROL_PLANE ? ".masters." : ".") + cluster;
  }

  /** The launch template of one revision of a group. */
  public String launchTemplate(InstanceGroup group, String revision) {
    return fitted(group(group), 127 - revision.length()) + "-" + revision;
  }

  public String keyPair(String fingerprint) {
    return "kubernetes." + cluster + "-" + fingerprint;
  }

  /** The member's volume, and its network interface. */
  public String etcd(EtcdMember member) {
    return member.name() + ".etcd-main." + cluster;
  }

  public String apiBalancer() {
    return balancer("api");
  }

  public String apiTargetGroup() {
    return balancer("tcp");
  }

  /** Also of its target group. */
  public String bastionBalancer() {
    return balancer("bastion");
  }

  /** The name under which nodes know the API. */
  public String internalApi() {
    return "api.internal." + cluster;
  }

  public String terminationQueue() {
    return fitted(dashed(), QUEUE_LIMIT - "-nth".length()) + "-nth";
  }

  /** The EventBridge rule for a kind of event, such as {@code SpotInterruption}. */
  public String eventRule(String event) {
    return fitted(cluster, ROLE_LIMIT - event.length() - 1) + "-" + event;
  }

  public String lifecycleHook(InstanceGroup group) {
    return group.name() + "-NTHLifecycleHook";
  }

  private String dashed() {
    return cluster.replace('.', '-');
  }

  private String balancer(String prefix) {
    // The cut may end in a hyphen, and two in a row are not accepted everywhere.
    return hashed(prefix + "-" + dashed(), BALANCER_LIMIT).replaceAll("-+", "-");
  }

  private static String fitted(String name, int limit) {
    return name.length() <= limit ? name : hashed(name, limit);
  }

  /** Cut to the limit, with the first 30 bits of the whole name's hash in base32hex. */
  private static String hashed(String name, int limit) {
    String digits = Integer.toString(Fnv.hash(name) >>> 2, 32);
    return name.substring(0, Math.min(name.length(), limit - HASH_LENGTH - 1))
        + "-"
        + "0".repeat(HASH_LENGTH - digits.length())
        + digits;
  }
}
