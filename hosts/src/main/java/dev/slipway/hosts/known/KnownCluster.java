package dev.slipway.hosts.known;

import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.recipe.Pki;
import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Subject;
import dev.slipway.hosts.kubekey.Inventory;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A cluster's identity: its PKI, its hosts, and what was chosen for it once and for all. How far it
 * is built is never stored; the hosts tell that.
 *
 * @param settled by path in the file, the settings that cannot change on a cluster that exists
 * @param routes the ways to its API from outside, the best first
 */
public record KnownCluster(
    String name,
    Pki pki,
    List<Member> hosts,
    Blueprint.Versions versions,
    Map<String, String> settled,
    List<Route> routes) {
  /**
   * A host. Its role is {@code control-plane}, {@code worker} or {@code etcd}: the first that it
   * has.
   */
  public record Member(String name, String address, String role) {
    static Member of(Host host) {
      return new Member(
          host.name(),
          host.address(),
          host.has(Role.CONTROL_PLANE) ? "control-plane" : host.isNode() ? "worker" : "etcd");
    }
  }

  /**
   * An address of the API. The server name is "" where the certificate names the address itself.
   */
  public record Route(String host, int port, String serverName) {
    public String url() {
      return "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
  }

  /** A name that every API server's certificate holds. */
  public static final String SERVER_NAME = "kubernetes";

  /**
   * The group that {@code kubeadm} makes administrators; its rights, unlike a master's, can be
   * revoked.
   */
  public static final String ADMINS = "kubeadm:cluster-admins";

  public static KnownCluster of(Inventory inventory, Pki pki, Blueprint blueprint) {
    ClusterSpec spec = inventory.spec();
    return new KnownCluster(
        spec.name(),
        pki,
        spec.hosts().stream().map(Member::of).toList(),
        blueprint.versions(),
        Settled.of(blueprint),
        routes(inventory));
  }

  /** Whether a host that holds these CA certificates belongs to this cluster. */
  public boolean owns(String authorityPem, String etcdAuthorityPem) {
    return authorityPem.isBlank()
        ? etcdAuthorityPem.strip().equals(pki.etcd().certificatePem().strip())
        : authorityPem.strip().equals(pki.kubernetes().certificatePem().strip());
  }

  /** Its hosts that the file does not list, and that a run with that file therefore never sees. */
  public List<Member> hostsMissingFrom(ClusterSpec spec) {
    return hosts.stream()
        .filter(
            member ->
                spec.hosts().stream().noneMatch(host -> host.address().equals(member.address())))
        .toList();
  }

  /** A new credential for the API. */
  public Credentials credentials(String user, String group, Duration lifetime) {
    return Credentials.certificate(
        new CertificateAuthority(pki.kubernetes()).issue(Subject.client(user, group), lifetime));
  }

  public Endpoint endpoint(Route route, Credentials credentials) {
    return new Endpoint(
        route.url(),
        pki.kubernetes().certificatePem(),
        credentials,
        false,
        route.serverName(),
        "",
        Map.of());
  }

  private static List<Route> routes(Inventory inventory) {
    ApiEndpoint endpoint = inventory.spec().endpoint();
    Set<Route> routes = new LinkedHashSet<>();
    if (endpoint.externalDns()) {
      routes.add(new Route(endpoint.domain(), endpoint.port(), ""));
    } else if (!endpoint.address().isEmpty()) {
      routes.add(new Route(endpoint.address(), endpoint.port(), ""));
    }
    for (Host host : inventory.spec().hostsIn(Role.CONTROL_PLANE)) {
      routes.add(new Route(host.address(), ApiEndpoint.SERVER_PORT, ""));
      String outer = requireNonNull(inventory.logins().get(host.name())).address();
      if (!outer.equals(host.address())) {
        routes.add(new Route(outer, ApiEndpoint.SERVER_PORT, SERVER_NAME));
      }
    }
    return List.copyOf(routes);
  }
}
