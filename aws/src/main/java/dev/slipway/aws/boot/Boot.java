package dev.slipway.aws.boot;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Sha256;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How one cluster's instances become nodes. The same inputs give the same bytes.
 *
 * <p>A control plane's boot also puts into the cluster what needs kubeadm: its records and roles,
 * the binding of {@code kubeadm:cluster-admins}, and kube-proxy. DNS, the network plugin and the
 * add-ons are left to {@code apply}.
 */
public final class Boot {
  private static final int MOST_MEMBERS = 9;

  private final AwsCluster cluster;
  private final Surroundings around;
  private final Map<String, BootFile> files = new TreeMap<>();

  /** For a cluster that has passed its checks. */
  public Boot(AwsCluster cluster, Surroundings around) {
    this.cluster = cluster;
    this.around = around;
    cluster.groups().stream()
        .filter(group -> group.role() != GroupRole.BASTION)
        .forEach(group -> files.put(group.name(), BootScript.of(cluster, group, around)));
  }

  /** Where nodes, and pods on their network, reach the API. Nodes' hosts files have the name. */
  public static ApiEndpoint endpoint(AwsCluster cluster) {
    return NodeSettings.endpoint(cluster);
  }

  /**
   * What could not boot, such as user data that AWS would refuse. It needs no network, and nothing
   * of the store.
   */
  public static List<Finding> check(AwsCluster cluster) {
    // The settings, which compress badly, are stood in for by digests.
    String loader =
        Scripts.bare("aws.sh", "load.sh", "launch.sh")
            + IntStream.range(0, 16).mapToObj(i -> Sha256.of("" + i)).collect(Collectors.joining());
    List<Finding> findings = new ArrayList<>();
    if (cluster.etcdMembers().size() > MOST_MEMBERS) {
      findings.add(
          cluster
              .origins()
              .place(
                  Finding.error(
                      "etcd-too-many-members",
                      cluster.name(),
                      "etcd has %d members, and Slipway builds at most %d."
                          .formatted(cluster.etcdMembers().size(), MOST_MEMBERS),
                      "Keep three or five: each further member slows every write."),
                  "etcdClusters"));
    }
    for (InstanceGroup group : cluster.groups()) {
      int size =
          UserData.pack(group.role() == GroupRole.BASTION ? "" : loader, group.node().userData())
              .length;
      if (size > UserData.LIMIT) {
        findings.add(tooLarge(group, size));
      }
    }
    proxyLogin(cluster).ifPresent(findings::add);
    lifetimes(cluster).ifPresent(findings::add);
    return findings;
  }

  /** All that must be in the store, each under its key, before its group launches an instance. */
  public List<BootFile> files() {
    return List.copyOf(files.values());
  }

  /** Empty for bastions, which are no nodes. */
  public Optional<BootFile> file(InstanceGroup group) {
    return Optional.ofNullable(files.get(group.name()));
  }

  /**
   * Not yet in base64, and empty for a bastion without parts of the user's. It changes only when
   * the group's instances should be replaced.
   */
  public byte[] userData(InstanceGroup group, LateValues late) {
    String loader =
        file(group).map(file -> UserData.loader(cluster, group, around, file, late)).orElse("");
    byte[] packed = UserData.pack(loader, group.node().userData());
    if (packed.length > UserData.LIMIT) {
      throw new Failure(tooLarge(group, packed.length));
    }
    return packed;
  }

  private static Optional<Finding> proxyLogin(AwsCluster cluster) {
    Registry.Proxy proxy = cluster.settings().registry().proxy();
    boolean direct =
        proxy.exceptions().stream()
            .anyMatch(
                name -> name.matches("\\.?([a-z]{2}(-[a-z]+)+-\\d\\.)?amazonaws\\.com(\\.cn)?"));
    return direct || !proxy.https().reveal().contains("@")
        ? Optional.empty()
        : Optional.of(
            cluster
                .origins()
                .place(
                    Finding.error(
                            "proxy-login",
                            "egressProxy",
                            "User data may hold no password, so instances call S3 and EC2 through the proxy without its login.",
                            "Give the VPC endpoints for both, and add .amazonaws.com to egressProxy.excludes. Or have the proxy let them pass.")
                        .asJudgement(),
                    "egressProxy"));
  }

  private static Optional<Finding> lifetimes(AwsCluster cluster) {
    return cluster.groupsIn(GroupRole.CONTROL_PLANE).stream()
        .filter(group -> group.scaling().maxLifetimeSeconds() > 0)
        .skip(1)
        .findFirst()
        .map(
            group ->
                group
                    .origins()
                    .place(
                        Finding.error(
                                "lifetime-risks-quorum",
                                group.name(),
                                "More than one control plane has a maxInstanceLifetime. AWS may replace them at the same time, and etcd then has no quorum.",
                                "Remove it, and replace them with `slipway kops rolling-update cluster --force`.")
                            .asJudgement(),
                        "maxInstanceLifetime"));
  }

  private static Finding tooLarge(InstanceGroup group, int size) {
    return group
        .origins()
        .place(
            Finding.error(
                "user-data-too-large",
                group.name(),
                "The user data of %s takes %d bytes when compressed, and AWS allows %d."
                    .formatted(group.name(), size, UserData.LIMIT),
                "Move large parts from additionalUserData to fileAssets or hooks, which have no limit."),
            "additionalUserData");
  }
}
