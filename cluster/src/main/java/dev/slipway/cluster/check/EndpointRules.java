package dev.slipway.cluster.check;

import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.Cidr;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import java.util.List;
import java.util.Optional;

/** Whether something answers at the name and port under which nodes look for the API servers. */
final class EndpointRules {
  private static final String PATH = "controlPlaneEndpoint";
  private static final String ADDRESS = PATH + ".address";
  private static final String DOMAIN = PATH + ".domain";
  private static final String PORT = PATH + ".port";
  private static final String CONFLICT = "endpoint-conflict";

  private final Review review;
  private final ClusterSpec spec;
  private final ApiEndpoint endpoint;

  EndpointRules(Review review) {
    this.review = review;
    spec = review.spec();
    endpoint = spec.endpoint();
  }

  void check() {
    if (!isWellFormed()) {
      return;
    }
    switch (endpoint.balancer()) {
      case HAPROXY -> haproxy();
      case KUBE_VIP -> kubeVip();
      case NONE -> noBalancer();
    }
    if (endpoint.externalDns()
        && endpoint.balancer() != ApiEndpoint.Balancer.HAPROXY
        && !spec.origins().isSet(DOMAIN)) {
      review.warning(
          PATH + ".externalDNS",
          "endpoint-domain-default",
          "externalDNS leaves it to your DNS to resolve the default name, "
              + endpoint.domain()
              + ".",
          "Set domain to the name that your DNS has for the API servers.");
    }
  }

  private boolean isWellFormed() {
    boolean domain = Syntax.isDnsName(endpoint.domain()) || Cidr.isAddress(endpoint.domain());
    if (!domain) {
      review.error(
          DOMAIN,
          "endpoint-invalid",
          "'%s' is not a DNS name.".formatted(endpoint.domain()),
          "Use " + Syntax.DNS_NAME_FORM + ", with no scheme or port.");
    }
    boolean address =
        endpoint.address().isEmpty()
            || Cidr.ofAddress(endpoint.address())
                .filter(given -> !Syntax.isSpecial(given))
                .isPresent();
    if (!address) {
      review.error(
          ADDRESS,
          "endpoint-invalid",
          "'%s' is not an IP address that all nodes can reach.".formatted(endpoint.address()),
          "Give the balancer's IP address. If it has only a name, put that in domain and set externalDNS to true.");
    }
    boolean port = Syntax.isPort(endpoint.port());
    if (!port) {
      review.error(
          PORT,
          "endpoint-invalid",
          endpoint.port() + " is not a port.",
          "Use a number from 1 to 65535, or leave it out for 6443.");
    }
    return domain && address && port;
  }

  private void haproxy() {
    if (!endpoint.address().isEmpty()) {
      review.error(
          ADDRESS,
          CONFLICT,
          "haproxy runs on each node itself, so the address %s would not be used."
              .formatted(endpoint.address()),
          "Remove address, or remove internalLoadbalancer to use your own balancer there.");
    }
    if (endpoint.externalDns()) {
      review.error(
          PATH + ".externalDNS",
          CONFLICT,
          "haproxy needs the domain to resolve to each node itself, but externalDNS leaves it to your DNS.",
          "Remove externalDNS or internalLoadbalancer.");
    } else if (Cidr.isAddress(endpoint.domain())) {
      review.error(
          DOMAIN,
          CONFLICT,
          "The domain is an IP address, so nodes would go there and pass haproxy by.",
          "Use a name, or leave domain out.");
    }
  }

  private void kubeVip() {
    if (endpoint.address().isEmpty()) {
      review.error(
          ADDRESS,
          "endpoint-address-missing",
          "kube-vip has no address to announce.",
          "Set address to a free IP address in the control planes' subnet.");
    }
    owner()
        .ifPresent(
            host ->
                review.error(
                    ADDRESS,
                    CONFLICT,
                    "kube-vip would take over %s, which is the address of %s."
                        .formatted(endpoint.address(), host.name()),
                    "Choose a free IP address in the control planes' subnet."));
    if (endpoint.port() != ApiEndpoint.SERVER_PORT) {
      unservedPort("kube-vip only moves an address between them");
    }
  }

  private void noBalancer() {
    boolean usersOwn =
        endpoint.externalDns()
            || !endpoint.address().isEmpty()
            || Cidr.isAddress(endpoint.domain());
    boolean usualPort = endpoint.port() == ApiEndpoint.SERVER_PORT;
    if (!usersOwn && !usualPort) {
      unservedPort("there is no balancer");
    }
    List<Host> controlPlanes = spec.hostsIn(Role.CONTROL_PLANE);
    if (controlPlanes.size() < 2) {
      return;
    }
    // On another port, a control plane's address may well be that of a balancer which runs there.
    Optional<Host> only =
        usersOwn
            ? owner().filter(host -> usualPort && host.has(Role.CONTROL_PLANE))
            : Optional.of(controlPlanes.getFirst());
    only.ifPresent(
        host ->
            review.warning(
                PATH,
                "balancer-missing",
                "There are %d control planes, but workers reach only %s and lose the cluster when it is down."
                    .formatted(controlPlanes.size(), host.name()),
                "Set internalLoadbalancer to haproxy or kube-vip, or address to that of your own balancer."));
  }

  private void unservedPort(String why) {
    review.error(
        PORT,
        "endpoint-port-unserved",
        "Nothing would listen on port %d: API servers use 6443, and %s."
            .formatted(endpoint.port(), why),
        "Remove port, or set address to that of your own balancer, with no internalLoadbalancer.");
  }

  /** The host whose address the endpoint has. */
  private Optional<Host> owner() {
    return Cidr.ofAddress(endpoint.address())
        .flatMap(
            address ->
                spec.hosts().stream()
                    .filter(
                        host ->
                            address.contains(host.address()) || address.contains(host.address6()))
                    .findFirst());
  }
}
