package dev.slipway.aws.spec;

import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Dns;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.HostSetup;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Network;
import dev.slipway.cluster.spec.Origins;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.cluster.spec.Version;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds a cluster for tests: one control plane and one worker in a public subnet, until its fields
 * are changed.
 */
public final class SampleCluster {
  public String name = "demo.example.com";
  public String region = "us-east-1";
  public String store = "s3://state";
  public String image = "ami-12c6146b";
  public Version version = new Version(1, 34, 3);
  public Network.Plugin plugin = Network.Plugin.CALICO;

  /** Each has a control plane and a group of workers. */
  public int zones = 1;

  public int workers = 1;
  public boolean privateTopology;
  public boolean bastion;
  public Api.Dns dns = Api.Dns.NONE;
  public @Nullable Irsa irsa;
  public Iam iam = new Iam(false, "", Map.of(), Map.of(), false, List.of());
  public Access access =
      new Access(List.of("0.0.0.0/0"), List.of("10.0.0.0/8"), List.of(), "30000-32767", "", "");
  public Set<Addons.Kind> addons =
      EnumSet.of(
          Addons.Kind.CLOUD_CONTROLLER, Addons.Kind.EBS_CSI, Addons.Kind.TERMINATION_HANDLER);
  public Map<String, String> tags = Map.of();

  public AwsCluster build() {
    List<Subnet> subnets = new ArrayList<>();
    List<InstanceGroup> groups = new ArrayList<>();
    List<EtcdMember> members = new ArrayList<>();
    for (int i = 0; i < zones; i++) {
      String letter = Character.toString('a' + i);
      String zone = region + letter;
      subnets.add(
          subnet(
              zone,
              zone,
              privateTopology ? Subnet.Type.PRIVATE : Subnet.Type.PUBLIC,
              32 * (i + 1) + ".0/19"));
      if (privateTopology) {
        subnets.add(subnet("utility-" + zone, zone, Subnet.Type.UTILITY, 4 * i + ".0/22"));
      }
      groups.add(group("control-plane-" + zone, GroupRole.CONTROL_PLANE, zone, 1));
      groups.add(group("nodes-" + zone, GroupRole.NODE, zone, workers));
      members.add(new EtcdMember(letter, "control-plane-" + zone, zone, zone, Volume.gp3(20)));
    }
    List<String> outer = subnets.stream().filter(Subnet::isPublic).map(Subnet::name).toList();
    if (bastion) {
      groups.add(group("bastions", GroupRole.BASTION, outer.getFirst(), 1));
    }
    Map<Addons.Kind, ObjectNode> values = new EnumMap<>(Addons.Kind.class);
    addons.forEach(kind -> values.put(kind, empty()));
    var balancer =
        new Api.Balancer(
            false,
            outer.stream().map(subnet -> new Api.Placement(subnet, "", "")).toList(),
            true,
            "",
            List.of(),
            "",
            "");
    return new AwsCluster(
        name,
        region,
        store,
        new Vpc("", "172.20.0.0/16", List.of(), subnets, true),
        access,
        new Api(balancer, dns, dns == Api.Dns.NONE ? "" : "api." + name, ""),
        bastion ? new Bastion("", false, outer, List.of()) : null,
        iam,
        irsa,
        members,
        90,
        new Addons(values, empty(), addons.contains(Addons.Kind.TERMINATION_HANDLER)),
        tags,
        groups,
        settings(),
        Origins.NONE);
  }

  private static Subnet subnet(String name, String zone, Subnet.Type type, String range) {
    return new Subnet(name, zone, type, "172.20." + range, "", "", List.of());
  }

  private InstanceGroup group(String groupName, GroupRole role, String subnet, int size) {
    return new InstanceGroup(
        groupName,
        role,
        List.of(subnet),
        new Machine(
            image,
            "t3.medium",
            "amd64",
            Volume.gp3(64),
            List.of(),
            !privateTopology,
            true,
            1,
            false,
            "",
            "",
            "",
            "",
            "",
            List.of()),
        new Scaling(size, size, true, null, List.of(), false, false, 0, List.of(), List.of()),
        new NodeSetup(
            settings(), Map.of(Names.GROUP_TAG, groupName), List.of(), List.of(), List.of()),
        new RollingUpdate(role == GroupRole.NODE ? "1" : "0", "0", true),
        Map.of(),
        Origins.NONE);
  }

  private ClusterSpec settings() {
    var none = new Kubernetes.Arguments(List.of(), List.of(), List.of(), List.of(), List.of());
    return new ClusterSpec(
        name,
        List.of(),
        new ApiEndpoint(
            new Names(name).internalApi(), "", Api.PORT, false, ApiEndpoint.Balancer.NONE),
        new Kubernetes(
            version,
            name,
            "cluster.local",
            Kubernetes.ProxyMode.IPTABLES,
            false,
            false,
            false,
            110,
            -1,
            true,
            false,
            List.of(),
            none,
            Map.of(),
            empty(),
            empty(),
            null),
        new Etcd(Etcd.Type.SERVICE, null, 2379, 2380, "/var/lib/etcd", List.of(), null),
        new Network(
            plugin,
            List.of("100.96.0.0/11"),
            List.of("100.64.0.0/13"),
            24,
            64,
            new Network.Calico("Always", "Never", 0, "", true, false, true),
            new Network.Flannel("vxlan", false)),
        new Registry("", "", Map.of(), List.of(), Map.of(), "", false, Registry.Proxy.NONE),
        new Dns("", "", "", "", List.of(), List.of(), List.of()),
        new HostSetup(false, "", List.of(), List.of(), List.of(), List.of()),
        Origins.NONE);
  }

  private static ObjectNode empty() {
    return JsonNodeFactory.instance.objectNode();
  }
}
