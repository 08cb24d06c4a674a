package dev.slipway.hosts.preflight;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Network;
import dev.slipway.cluster.spec.Role;
import java.util.ArrayList;
import java.util.List;

/** The ports that the cluster takes on each host. */
final class Ports {
  static final int KUBELET = 10250;
  private static final int BGP = 179;

  /**
   * One port, and who listens on it.
   *
   * @param program as the kernel names it; "" for the kernel itself
   * @param shared whether other hosts connect to it
   */
  record Port(int number, String protocol, String program, boolean shared) {
    @Override
    public String toString() {
      return number + "/" + protocol;
    }
  }

  private Ports() {}

  static List<Port> on(Blueprint blueprint, Host host) {
    ClusterSpec spec = blueprint.spec();
    List<Port> ports = new ArrayList<>();
    if (spec.etcdHosts().contains(host)) {
      ports.add(shared(spec.etcd().port(), "etcd"));
      ports.add(shared(spec.etcd().peerPort(), "etcd"));
    }
    if (host.has(Role.CONTROL_PLANE)) {
      ports.add(shared(ApiEndpoint.SERVER_PORT, "kube-apiserver"));
      ports.add(local(10257, "kube-controller"));
      ports.add(local(10259, "kube-scheduler"));
    }
    if (runsHaproxy(spec, host)) {
      ports.add(local(spec.endpoint().port(), "haproxy"));
    }
    if (host.isNode()) {
      ports.add(shared(KUBELET, "kubelet"));
      ports.add(local(10248, "kubelet"));
      if (!spec.kubernetes().disableKubeProxy()) {
        ports.add(local(10249, "kube-proxy"));
        ports.add(local(10256, "kube-proxy"));
      }
      ports.addAll(ofPlugin(spec.network()));
    }
    return ports;
  }

  /** A control plane needs none where its own API server has the endpoint's port. */
  static boolean runsHaproxy(ClusterSpec spec, Host host) {
    return spec.endpoint().balancer() == ApiEndpoint.Balancer.HAPROXY
        && host.isNode()
        && !(host.has(Role.CONTROL_PLANE) && spec.endpoint().port() == ApiEndpoint.SERVER_PORT);
  }

  static List<Port> ofPlugin(Network network) {
    List<Port> ports = new ArrayList<>();
    List<Feature> tunnels = tunnels(network);
    boolean calico = network.plugin() == Network.Plugin.CALICO;
    if (calico && !network.calico().vxlanMode().equals("Always")) {
      ports.add(shared(BGP, "bird"));
    }
    if (network.plugin() == Network.Plugin.CILIUM) {
      ports.add(shared(4240, "cilium-agent"));
    }
    if (tunnels.contains(Feature.VXLAN)) {
      ports.add(new Port(calico ? 4789 : 8472, "udp", "", true));
    }
    if (tunnels.contains(Feature.WIREGUARD)) {
      ports.add(new Port(51820, "udp", "", true));
    }
    return ports;
  }

  /** How the plugin wraps the packets that it sends to other nodes. */
  static List<Feature> tunnels(Network network) {
    return switch (network.plugin()) {
      case CALICO -> {
        if (!network.calico().vxlanMode().equals("Never")) {
          yield List.of(Feature.VXLAN);
        }
        yield network.calico().ipipMode().equals("Never") ? List.of() : List.of(Feature.IPIP);
      }
      case FLANNEL ->
          switch (network.flannel().backend()) {
            case "vxlan" -> List.of(Feature.VXLAN);
            case "wireguard" -> List.of(Feature.WIREGUARD);
            case "ipip" -> List.of(Feature.IPIP);
            default -> List.of();
          };
      case CILIUM -> List.of(Feature.VXLAN);
      case BRIDGE, NONE -> List.of();
    };
  }

  private static Port shared(int number, String program) {
    return new Port(number, "tcp", program, true);
  }

  private static Port local(int number, String program) {
    return new Port(number, "tcp", program, false);
  }
}
