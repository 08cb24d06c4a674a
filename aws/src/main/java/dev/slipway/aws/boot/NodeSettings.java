package dev.slipway.aws.boot;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.EtcdMember;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Names;
import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.recipe.Sh;
import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Dns;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Kubernetes.Flag;
import dev.slipway.cluster.spec.Origins;
import dev.slipway.cluster.spec.Role;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A group's settings as the node recipe takes them. The control planes are its only known hosts, at
 * their members' addresses. A worker gets nothing that only control planes use, so that a change to
 * that does not replace it.
 */
final class NodeSettings {
  static final String BOOT_LABEL = "slipway.dev/boot";
  static final int PEER_PORT = 2380;

  private static final String DATA = "/var/lib/etcd/data";
  private static final Version UNUSED = new Version(3, 5, 0);
  private static final Pattern RESERVED = Pattern.compile("(.*\\.)?(kubernetes|k8s)\\.io/.*");
  private static final Pattern FOR_KUBELETS =
      Pattern.compile("(.*\\.)?(node|kubelet)\\.kubernetes\\.io/.*");

  private final AwsCluster cluster;
  private final InstanceGroup group;
  private final Surroundings around;
  private final ClusterSpec given;
  private final boolean controlPlane;

  NodeSettings(AwsCluster cluster, InstanceGroup group, Surroundings around) {
    this.cluster = cluster;
    this.group = group;
    this.around = around;
    given = group.node().settings();
    controlPlane = group.role() == GroupRole.CONTROL_PLANE;
  }

  /** In the order in which their addresses are numbered, whatever the file's. */
  static List<EtcdMember> members(AwsCluster cluster) {
    return cluster.etcdMembers().stream().sorted(Comparator.comparing(EtcdMember::name)).toList();
  }

  /** The shell variable that holds the member's address. */
  static String variable(AwsCluster cluster, EtcdMember member) {
    return "MEMBER_" + (members(cluster).indexOf(member) + 1);
  }

  /** As etcd and the hosts file know it. */
  static String name(EtcdMember member) {
    return "etcd-" + member.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9-]", "-");
  }

  static ApiEndpoint endpoint(AwsCluster cluster) {
    return new ApiEndpoint(
        cluster.names().internalApi(),
        "",
        ApiEndpoint.SERVER_PORT,
        true,
        ApiEndpoint.Balancer.NONE);
  }

  static String pairs(Map<String, String> labels, String separator) {
    return labels.entrySet().stream()
        .map(label -> label.getKey() + "=" + label.getValue())
        .collect(Collectors.joining(separator));
  }

  Node node() {
    Set<Role> roles =
        controlPlane ? EnumSet.of(Role.CONTROL_PLANE, Role.ETCD) : EnumSet.of(Role.WORKER);
    return new Node(group.machine().arch(), roles, Set.of(group.name()), group.node().taints());
  }

  /** All of a node's labels, sorted. */
  Map<String, String> labels() {
    Map<String, String> labels = new TreeMap<>(group.node().labels());
    labels.put(Names.GROUP_TAG, group.name());
    labels.put("node-role.kubernetes.io/" + group.role().word(), "");
    if (controlPlane) {
      labels.putIfAbsent("node.kubernetes.io/exclude-from-external-load-balancers", "");
    }
    return labels;
  }

  Blueprint blueprint() {
    Kubernetes kubernetes = given.kubernetes();
    Blueprint.Versions versions = around.versions();
    ClusterSpec spec =
        new ClusterSpec(
            given.name(),
            controlPlane ? hosts() : List.of(),
            endpoint(cluster),
            kubernetes(),
            etcd(),
            given.network(),
            given.registry(),
            dns(),
            given.setup(),
            Origins.NONE);
    return new Blueprint(
        spec,
        new Blueprint.Versions(
            controlPlane ? versions.etcd() : UNUSED,
            Objects.requireNonNullElse(kubernetes.containerdVersion(), versions.containerd()),
            versions.runc(),
            versions.cniPlugins(),
            UNUSED),
        Objects.requireNonNullElse(kubernetes.proxyMode(), Kubernetes.ProxyMode.IPTABLES),
        Boolean.TRUE.equals(kubernetes.nodeLocalDns()),
        true);
  }

  private List<Host> hosts() {
    return members(cluster).stream()
        .map(
            member ->
                new Host(
                    name(member),
                    Sh.placeholder(variable(cluster, member)),
                    "",
                    "",
                    node().roles(),
                    Set.of(),
                    Map.of(),
                    List.of()))
        .toList();
  }

  private Etcd etcd() {
    return controlPlane
        ? new Etcd(
            Etcd.Type.SERVICE,
            given.etcd().version(),
            2379,
            PEER_PORT,
            DATA,
            given.etcd().flags(),
            null)
        : new Etcd(Etcd.Type.STACKED, null, 2379, PEER_PORT, DATA, List.of(), null);
  }

  /** Nodes reach the API without the balancer, whose access list need not admit them. */
  private Dns dns() {
    Stream<String> servers =
        controlPlane
            ? Stream.of(Node.IP)
            : members(cluster).stream().map(member -> Sh.placeholder(variable(cluster, member)));
    String lines =
        servers
            .map(address -> address + " " + cluster.names().internalApi() + "\n")
            .collect(Collectors.joining());
    return new Dns("", lines + given.dns().nodeHosts(), "", "", List.of(), List.of(), List.of());
  }

  private Kubernetes kubernetes() {
    Kubernetes own = given.kubernetes();
    Kubernetes.Arguments flags = own.arguments();
    List<String> names =
        Stream.concat(
                Stream.of(Sh.placeholder("BALANCER"), cluster.api().publicName()),
                own.extraSans().stream())
            .toList();
    return new Kubernetes(
        own.version(),
        own.clusterName(),
        own.dnsDomain(),
        own.proxyMode(),
        own.disableKubeProxy(),
        controlPlane && own.masqueradeAll(),
        own.nodeLocalDns(),
        own.maxPods(),
        own.podPidsLimit(),
        controlPlane,
        controlPlane && own.audit(),
        controlPlane ? names : List.of(),
        controlPlane
            ? new Kubernetes.Arguments(
                under(flags.apiServer(), issuerFlags()),
                under(flags.controllerManager(), List.of(new Flag("cloud-provider", "external"))),
                flags.scheduler(),
                kubeletFlags(),
                flags.kubeProxy())
            : new Kubernetes.Arguments(List.of(), List.of(), List.of(), kubeletFlags(), List.of()),
        own.featureGates(),
        own.kubeletConfiguration(),
        controlPlane ? own.kubeProxyConfiguration() : Json.object(),
        own.containerdVersion());
  }

  private List<Flag> issuerFlags() {
    if (around.issuer().isEmpty()) {
      return List.of();
    }
    List<Flag> flags = new ArrayList<>();
    flags.add(new Flag("service-account-issuer", around.issuer()));
    // Tokens from before IRSA stay good, where kubeadm can give a flag twice.
    if (given.kubernetes().version().atLeast(1, 31)) {
      flags.add(
          new Flag(
              "service-account-issuer",
              "https://kubernetes.default.svc." + given.kubernetes().dnsDomain()));
    }
    flags.add(new Flag("service-account-jwks-uri", around.issuer() + "/openid/v1/jwks"));
    return flags;
  }

  private List<Flag> kubeletFlags() {
    Map<String, String> own = labels();
    own.keySet()
        .removeIf(key -> RESERVED.matcher(key).matches() && !FOR_KUBELETS.matcher(key).matches());
    own.put(BOOT_LABEL, Sh.placeholder("BOOT"));
    List<Flag> users = given.kubernetes().arguments().kubelet();
    String labels =
        Stream.concat(
                users.stream().filter(flag -> flag.name().equals("node-labels")).map(Flag::value),
                Stream.of(pairs(own, ",")))
            .collect(Collectors.joining(","));
    return under(
        List.of(
            new Flag("cloud-provider", "external"),
            new Flag("provider-id", "aws:///" + Sh.placeholder("ZONE") + "/" + Node.NAME),
            new Flag("node-labels", labels)),
        under(users, cluster.iam().allowContainerRegistry() ? EcrLogin.FLAGS : List.of()));
  }

  /** The first flags, and those of the others that they leave unset. */
  private static List<Flag> under(List<Flag> first, List<Flag> others) {
    Set<String> set = first.stream().map(Flag::name).collect(Collectors.toSet());
    return Stream.concat(first.stream(), others.stream().filter(flag -> !set.contains(flag.name())))
        .toList();
  }
}
