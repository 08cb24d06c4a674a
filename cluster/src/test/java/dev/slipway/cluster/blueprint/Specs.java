package dev.slipway.cluster.blueprint;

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
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Valid specs for tests. Change any field, then take {@link #spec} or {@link #blueprint}:
 *
 * <pre>{@code Specs.small().with(it -> it.etcdType = Etcd.Type.SERVICE).blueprint()}</pre>
 */
public final class Specs {
  public String name = "sample";
  public List<Host> hosts = new ArrayList<>();
  public ApiEndpoint endpoint = endpoint(ApiEndpoint.Balancer.NONE, "", 6443);
  public Version version = new Version(1, 34, 3);
  public String dnsDomain = "cluster.local";
  public Kubernetes.@Nullable ProxyMode proxyMode = Kubernetes.ProxyMode.IPTABLES;
  public boolean disableKubeProxy;
  public boolean masqueradeAll;
  public @Nullable Boolean nodeLocalDns = false;
  public boolean resizesConntrack;
  public int maxPods = 110;
  public boolean autoRenewCerts;
  public boolean audit;
  public List<String> extraSans = List.of();
  public List<Kubernetes.Flag> apiServerFlags = List.of();
  public List<Kubernetes.Flag> controllerManagerFlags = List.of();
  public List<Kubernetes.Flag> schedulerFlags = List.of();
  public List<Kubernetes.Flag> kubeletFlags = List.of();
  public List<Kubernetes.Flag> kubeProxyFlags = List.of();
  public Map<String, Boolean> featureGates = Map.of();
  public ObjectNode kubeletConfiguration = Json.object();
  public ObjectNode kubeProxyConfiguration = Json.object();
  public @Nullable Version containerdVersion;
  public Etcd.Type etcdType = Etcd.Type.STACKED;
  public @Nullable Version etcdVersion;
  public int etcdPort = 2379;
  public int etcdPeerPort = 2380;
  public String etcdDataDir = "/var/lib/etcd";
  public List<Kubernetes.Flag> etcdFlags = List.of();
  public Etcd.@Nullable External externalEtcd;
  public Network.Plugin plugin = Network.Plugin.BRIDGE;
  public List<String> podRanges = List.of("10.233.64.0/18");
  public List<String> serviceRanges = List.of("10.233.0.0/18");
  public int nodeMaskSize = 24;
  public int nodeMaskSize6 = 120;
  public Network.Calico calico = new Network.Calico("Always", "Never", 0, "", true, false, true);
  public Network.Flannel flannel = new Network.Flannel("vxlan", false);
  public String privateRegistry = "";
  public String namespaceOverride = "";
  public Map<String, List<String>> mirrors = Map.of();
  public List<String> insecure = List.of();
  public Map<String, Registry.Auth> auths = Map.of();
  public String containerdDataDir = "/var/lib/containerd";
  public boolean china;
  public Registry.Proxy proxy = Registry.Proxy.NONE;
  public Dns dns = new Dns("", "", "", "", List.of(), List.of(), List.of());
  public HostSetup setup = new HostSetup(false, "", List.of(), List.of(), List.of(), List.of());
  public Origins origins = Origins.NONE;

  private Specs(int controlPlanes, int workers) {
    for (int number = 1; number <= controlPlanes + workers; number++) {
      hosts.add(
          number <= controlPlanes
              ? host(number, Role.ETCD, Role.CONTROL_PLANE)
              : host(number, Role.WORKER));
    }
  }

  /** One control plane and two workers. */
  public static Specs small() {
    return new Specs(1, 2);
  }

  /** Three control planes behind haproxy, and two workers. */
  public static Specs highlyAvailable() {
    return new Specs(3, 2)
        .with(it -> it.endpoint = endpoint(ApiEndpoint.Balancer.HAPROXY, "", 6443));
  }

  /** The first is node1 at 192.0.2.11. */
  public static Host host(int number, Role... roles) {
    Set<String> groups =
        Stream.of(roles)
            .map(role -> role.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .collect(Collectors.toSet());
    return new Host(
        "node" + number,
        "192.0.2." + (10 + number),
        "",
        "amd64",
        Set.of(roles),
        groups,
        Map.of(),
        List.of());
  }

  public static ApiEndpoint endpoint(ApiEndpoint.Balancer balancer, String address, int port) {
    return new ApiEndpoint("lb.kubesphere.local", address, port, false, balancer);
  }

  /** From {@code name=value}. */
  public static List<Kubernetes.Flag> flags(String... flags) {
    return Stream.of(flags)
        .map(flag -> flag.split("=", 2))
        .map(parts -> new Kubernetes.Flag(parts[0], parts[1]))
        .toList();
  }

  public Specs with(Consumer<Specs> change) {
    change.accept(this);
    return this;
  }

  /** The host of that number, counting from 1. */
  public Node node(int number) {
    return Node.of(hosts.get(number - 1), "amd64");
  }

  public Registry registry() {
    return new Registry(
        privateRegistry,
        namespaceOverride,
        mirrors,
        insecure,
        auths,
        containerdDataDir,
        china,
        proxy);
  }

  public ClusterSpec spec() {
    return new ClusterSpec(
        name,
        List.copyOf(hosts),
        endpoint,
        kubernetes(),
        new Etcd(
            etcdType, etcdVersion, etcdPort, etcdPeerPort, etcdDataDir, etcdFlags, externalEtcd),
        new Network(plugin, podRanges, serviceRanges, nodeMaskSize, nodeMaskSize6, calico, flannel),
        registry(),
        dns,
        setup,
        origins);
  }

  public Blueprint blueprint() {
    return new Blueprint(
        spec(),
        Choices.versions(spec()),
        Objects.requireNonNullElse(proxyMode, Kubernetes.ProxyMode.IPVS),
        Objects.requireNonNullElse(nodeLocalDns, true),
        resizesConntrack);
  }

  private Kubernetes kubernetes() {
    return new Kubernetes(
        version,
        "cluster.local",
        dnsDomain,
        proxyMode,
        disableKubeProxy,
        masqueradeAll,
        nodeLocalDns,
        maxPods,
        10_000,
        autoRenewCerts,
        audit,
        extraSans,
        new Kubernetes.Arguments(
            apiServerFlags, controllerManagerFlags, schedulerFlags, kubeletFlags, kubeProxyFlags),
        featureGates,
        kubeletConfiguration,
        kubeProxyConfiguration,
        containerdVersion);
  }
}
