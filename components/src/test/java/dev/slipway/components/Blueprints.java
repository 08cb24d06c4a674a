package dev.slipway.components;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.blueprint.Choices;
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
import dev.slipway.core.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Blueprints for tests: change any field, then {@link #build}. */
public final class Blueprints {
  public int minor = 34;
  public int nodes = 3;
  public List<Host.Taint> taints = List.of();
  public List<String> podRanges = List.of("10.233.64.0/18");
  public Network.Calico calico = new Network.Calico("Always", "Never", 0, "", true, false, true);
  public Network.Flannel flannel = new Network.Flannel("vxlan", false);
  public Kubernetes.ProxyMode proxyMode = Kubernetes.ProxyMode.IPTABLES;
  public boolean disableKubeProxy;
  public String privateRegistry = "";
  public String namespaceOverride = "";

  public Registry registry() {
    return new Registry(
        privateRegistry,
        namespaceOverride,
        Map.of(),
        List.of(),
        Map.of(),
        "",
        false,
        Registry.Proxy.NONE);
  }

  public Blueprint build(Network.Plugin plugin) {
    List<Host> hosts =
        IntStream.rangeClosed(1, nodes)
            .mapToObj(
                number ->
                    new Host(
                        "node" + number,
                        "192.0.2." + number,
                        "2001:db8::" + number,
                        "",
                        Set.of(Role.CONTROL_PLANE, Role.WORKER),
                        Set.of(),
                        Map.of(),
                        taints))
            .toList();
    Kubernetes kubernetes =
        new Kubernetes(
            new Version(1, minor, 0),
            "cluster.local",
            "cluster.local",
            proxyMode,
            disableKubeProxy,
            false,
            false,
            110,
            10_000,
            false,
            false,
            List.of(),
            new Kubernetes.Arguments(List.of(), List.of(), List.of(), List.of(), List.of()),
            Map.of(),
            Json.object(),
            Json.object(),
            null);
    ClusterSpec spec =
        new ClusterSpec(
            "sample",
            hosts,
            new ApiEndpoint("api.example", "", 6443, false, ApiEndpoint.Balancer.HAPROXY),
            kubernetes,
            new Etcd(Etcd.Type.STACKED, null, 2379, 2380, "/var/lib/etcd", List.of(), null),
            new Network(plugin, podRanges, List.of("10.233.0.0/18"), 24, 120, calico, flannel),
            registry(),
            new Dns("", "", "", "", List.of(), List.of(), List.of()),
            new HostSetup(false, "", List.of(), List.of(), List.of(), List.of()),
            Origins.NONE);
    return new Blueprint(spec, Choices.versions(spec), proxyMode, false, false);
  }
}
