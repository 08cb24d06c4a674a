package dev.slipway.hosts;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Dns;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.HostSetup;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Network;
import dev.slipway.cluster.spec.Origins;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.cluster.spec.Role;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Builds specs for tests. It starts as the three-host lab case, with every default left unset. */
public final class Fixtures {
  public static final Blueprint.Versions VERSIONS =
      new Blueprint.Versions(
          new Version(3, 5, 16),
          new Version(1, 7, 24),
          new Version(1, 2, 3),
          new Version(1, 6, 2),
          new Version(3, 18, 5));

  public List<Host> hosts =
      List.of(host(1, Role.CONTROL_PLANE, Role.ETCD), host(2, Role.WORKER), host(3, Role.WORKER));
  public ApiEndpoint endpoint = endpoint(ApiEndpoint.Balancer.NONE, "");
  public Version version = new Version(1, 34, 3);
  public Kubernetes.@Nullable ProxyMode proxyMode;
  public @Nullable Boolean nodeLocalDns;
  public boolean disableKubeProxy;
  public final ObjectNode kubelet = Json.object();
  public final ObjectNode kubeProxy = Json.object();
  public Etcd etcd =
      new Etcd(Etcd.Type.SERVICE, null, 2379, 2380, "/var/lib/etcd", List.of(), null);
  public Network.Plugin plugin = Network.Plugin.BRIDGE;
  public String podRange = "10.233.64.0/18";
  public String privateRegistry = "";
  public final Map<String, List<String>> mirrors = new HashMap<>();
  public final List<String> insecure = new ArrayList<>();
  public final Map<String, Registry.Auth> auths = new HashMap<>();
  public Registry.Proxy proxy = Registry.Proxy.NONE;
  public String nodeHosts = "";
  public boolean leaveSystemAlone;
  public final List<HostSetup.Script> scripts = new ArrayList<>();
  public final Map<String, Position> positions = new HashMap<>();

  /** The lab's host of that number. */
  public static Host host(int number, Role... roles) {
    return new Host(
        "node" + number,
        "10.77.0." + (10 + number),
        "",
        "",
        Set.of(roles),
        Set.of(),
        Map.of(),
        List.of());
  }

  public static ApiEndpoint endpoint(ApiEndpoint.Balancer balancer, String address) {
    return new ApiEndpoint("lb.kubesphere.local", address, 6443, false, balancer);
  }

  public ClusterSpec spec() {
    return new ClusterSpec(
        "sample",
        hosts,
        endpoint,
        kubernetes(),
        etcd,
        new Network(
            plugin,
            List.of(podRange),
            List.of("10.233.0.0/18"),
            24,
            120,
            new Network.Calico("Always", "Never", 0, "", true, false, true),
            new Network.Flannel("vxlan", false)),
        new Registry(privateRegistry, "", mirrors, insecure, auths, "", false, proxy),
        new Dns("", nodeHosts, "", "", List.of(), List.of(), List.of()),
        new HostSetup(leaveSystemAlone, "", List.of(), List.of(), List.of(), scripts),
        new Origins(positions));
  }

  /** With the choices that the lab's kernel leads to. */
  public Blueprint blueprint() {
    return new Blueprint(
        spec(), VERSIONS, Kubernetes.ProxyMode.IPTABLES, Boolean.TRUE.equals(nodeLocalDns), false);
  }

  private Kubernetes kubernetes() {
    return new Kubernetes(
        version,
        "cluster.local",
        "cluster.local",
        proxyMode,
        disableKubeProxy,
        false,
        nodeLocalDns,
        110,
        10000,
        false,
        false,
        List.of(),
        new Kubernetes.Arguments(List.of(), List.of(), List.of(), List.of(), List.of()),
        Map.of(),
        kubelet,
        kubeProxy,
        null);
  }
}
