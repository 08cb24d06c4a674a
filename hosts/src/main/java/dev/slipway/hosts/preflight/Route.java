package dev.slipway.hosts.preflight;

import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/**
 * A connection that the cluster will make.
 *
 * @param from a host's name
 * @param to another's, or else the address or name of something outside the cluster
 */
record Route(Kind kind, String from, String to, Knock knock) {
  /** Among workers, each tries only so many, or a large cluster would take long. */
  private static final int NEIGHBOURS = 2;

  enum Kind {
    HOST,
    BALANCER,
    ETCD,
    NAME
  }

  /** Those that begin or end at one of the fresh hosts. */
  static List<Route> of(ClusterSpec spec, Set<String> fresh) {
    List<Route> routes = new ArrayList<>();
    for (Host from : spec.hosts()) {
      for (Host to : spec.hosts()) {
        if (!from.equals(to) && (fresh.contains(from.name()) || fresh.contains(to.name()))) {
          ports(spec, from, to).stream()
              .map(port -> new Knock(to.address(), port))
              .forEach(knock -> routes.add(new Route(Kind.HOST, from.name(), to.name(), knock)));
        }
      }
      if (fresh.contains(from.name()) && from.isNode()) {
        routes.addAll(outward(spec, from));
      }
    }
    return routes;
  }

  private static List<Integer> ports(ClusterSpec spec, Host from, Host to) {
    List<Integer> ports = new ArrayList<>();
    boolean fromEtcd = spec.etcdHosts().contains(from);
    boolean fromControlPlane = from.has(Role.CONTROL_PLANE);
    if (spec.etcdHosts().contains(to)) {
      if (fromControlPlane) {
        ports.add(spec.etcd().port());
      }
      if (fromEtcd) {
        ports.add(spec.etcd().peerPort());
      }
    }
    if (from.isNode() && to.has(Role.CONTROL_PLANE)) {
      ports.add(ApiEndpoint.SERVER_PORT);
    }
    if (from.isNode() && to.isNode() && (fromControlPlane || areNear(spec.nodes(), from, to))) {
      ports.add(Ports.KUBELET);
      Ports.ofPlugin(spec.network()).stream()
          .filter(port -> port.protocol().equals("tcp"))
          .forEach(port -> ports.add(port.number()));
    }
    return ports;
  }

  private static boolean areNear(List<Host> nodes, Host from, Host to) {
    return Math.floorMod(nodes.indexOf(to) - nodes.indexOf(from), nodes.size()) <= NEIGHBOURS;
  }

  private static List<Route> outward(ClusterSpec spec, Host node) {
    List<Route> routes = new ArrayList<>();
    ApiEndpoint endpoint = spec.endpoint();
    if (endpoint.externalDns()) {
      routes.add(outward(Kind.NAME, spec, node, endpoint.domain(), 0));
    }
    String balancer = endpoint.externalDns() ? endpoint.domain() : endpoint.address();
    if (endpoint.balancer() == ApiEndpoint.Balancer.NONE && !balancer.isEmpty()) {
      routes.add(outward(Kind.BALANCER, spec, node, balancer, endpoint.port()));
    }
    Etcd.External etcd = spec.etcd().external();
    if (etcd != null && node.has(Role.CONTROL_PLANE)) {
      etcd.endpoints().stream()
          .flatMap(url -> Stream.ofNullable(HttpUrl.parse(url)))
          .forEach(url -> routes.add(outward(Kind.ETCD, spec, node, url.host(), url.port())));
    }
    return routes;
  }

  private static Route outward(Kind kind, ClusterSpec spec, Host node, String name, int port) {
    Knock knock = new Knock(HostsFile.addressesByName(spec).getOrDefault(name, name), port);
    return new Route(kind, node.name(), new Knock(name, port).toString(), knock);
  }

  /** An external etcd and a name must be there already; the rest start with the cluster. */
  boolean isProvedBy(Knock.Answer answer) {
    return (kind == Kind.ETCD || kind == Kind.NAME) ? answer.isOpen() : answer.arrived();
  }
}
