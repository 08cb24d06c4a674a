package dev.slipway.doctor.way;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.graph.Cause;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Says what a walk means. Pure. */
record Judge(Walk walk, Settings settings) {
  List<Cause> causes() {
    Certificates certificates = new Certificates(walk, settings);
    Optional<Cause> blockage =
        walk.halt() != null
            ? Optional.of(halted(walk.halt()))
            : new Reception(walk, settings).blockage();
    return Stream.concat(blockage.stream(), certificates.expiringSoon()).toList();
  }

  private Cause halted(Walk.Halt halt) {
    if (walk.route().host().isEmpty()) {
      return walk.cause(
          "way-unusable",
          "No connection to %s can be tried: %s."
              .formatted(url(), halt.words().replaceFirst("\\.$", "")),
          "Correct that in %s, %s or the proxy setting."
              .formatted(settings.address(), settings.authority()));
    }
    return switch (halt.obstacle()) {
      case UNKNOWN_NAME -> proxied() ? proxy("has a name that does not resolve") : unknownName();
      case NO_ROUTE -> proxied() ? proxy("has no route to it") : noRoute();
      case REFUSED -> proxied() ? proxy("refuses connections") : refused();
      case DROPPED -> proxied() ? proxy("does not answer") : dropped();
      case PROXY_DECLINED -> proxy("declines to connect there: " + Prose.quote(halt.words()));
      case SILENT -> mute("server-silent", "then says nothing");
      case HUNG_UP -> mute("server-hangs-up", "closes it without an answer");
      case NOT_TLS ->
          walk.cause(
              "server-not-tls",
              "What listens at %s does not speak TLS, so it is not the API server."
                  .formatted(place()),
              "Correct the port of %s; API servers mostly use 6443 or 443."
                  .formatted(settings.address()));
      case UNTRUSTED -> new Certificates(walk, settings).untrusted(halt);
      case OTHER_NAME -> new Certificates(walk, settings).otherName();
      case CLIENT_CERTIFICATE -> new Reception(walk, settings).rejected();
      case OTHER ->
          walk.cause(
                  "server-unreachable",
                  "The connection to %s fails: %s.".formatted(url(), Prose.quote(halt.words())),
                  checkAddress())
              .passing();
    };
  }

  private Cause proxy(String what) {
    return walk.cause(
        "proxy-failed",
        "The way to %s leads through the proxy %s, which %s."
            .formatted(url(), walk.route().proxy(), what),
        "If the server can be reached directly, add %s to NO_PROXY. Otherwise correct the proxy's address and login, in HTTPS_PROXY or the cluster's proxy URL."
            .formatted(host()));
  }

  private Cause unknownName() {
    if (Addresses.isService(host())) {
      return inCluster(
          "%s is the name of a Service, which exists only inside its cluster and does not resolve here."
              .formatted(host()));
    }
    if (Addresses.isForNodes(host())) {
      return walk.cause(
          "address-on-nodes-only",
          "The name %s does not resolve here. It exists only on the cluster's own nodes, where the installer puts it into /etc/hosts or a private zone."
              .formatted(host()),
          "Set %s to the address of the load balancer or of a control-plane node, or add that address as %s to /etc/hosts."
              .formatted(settings.address(), host()));
    }
    return walk.cause(
            "name-unknown",
            "The name %s does not resolve, so %s cannot be reached.".formatted(host(), url())
                + (Addresses.isBare(host())
                    ? " A name without a domain, such as a Service's or a container's, exists only inside its own cluster or network."
                    : ""),
            "Correct %s, or connect to the network whose DNS knows the name. A deleted cluster loses its name too."
                .formatted(settings.address()))
        .passing();
  }

  private Cause inCluster(String message) {
    return walk.cause(
        "address-in-cluster-only",
        message,
        "Set %s to an address that is reachable from outside, such as a load balancer's or a node's with a NodePort, and that the server's certificate names."
            .formatted(settings.address()));
  }

  /** A Service has the port 443, or 5443 in Karmada; a node with such an address has 6443. */
  private Optional<Cause> serviceAddress() {
    return Addresses.inServiceRange(host()) && Set.of(443, 5443).contains(walk.route().port())
        ? Optional.of(
            inCluster(
                    "%s cannot be reached, and lies in a usual range for Services. Such an address exists only inside its cluster."
                        .formatted(place()))
                .passing())
        : Optional.empty();
  }

  private Cause noRoute() {
    return serviceAddress()
        .orElse(
            walk.cause(
                    "no-route",
                    "There is no route to %s: the machine is off, or on a network that this one is not connected to."
                        .formatted(place()),
                    "Start the machine or connect to its network (VPN), or set %s to an address that is reachable from here."
                        .formatted(settings.address()))
                .passing());
  }

  private Cause dropped() {
    return serviceAddress()
        .orElse(
            walk.cause(
                    "port-silent",
                    "Connections to %s are neither accepted nor refused: a firewall drops them, the machine is off, or the address is private to another network."
                        .formatted(place()),
                    "Open TCP port %s to this machine or connect to that network (VPN), or correct %s."
                        .formatted(walk.route().port(), settings.address()))
                .passing());
  }

  private Cause refused() {
    boolean here =
        walk.route().addresses().stream().anyMatch(Addresses::isLoopback)
            || Addresses.isLoopback(host());
    return walk.cause(
            "port-refused",
            "%s refuses connections: nothing listens on that port.".formatted(place())
                + (here
                    ? " The address means this very machine, so if it was copied from another machine, it works only there."
                    : " The machine is up, so the API server is stopped or uses another port."),
            here
                ? "Start the server or its tunnel (`slipway up` starts the local fleet), or set %s to the address of the machine that runs it."
                    .formatted(settings.address())
                : "Check the port of %s. If it is right, look at the kubelet and the kube-apiserver container on that machine; `slipway doctor -f FILE` does so for a cluster's hosts."
                    .formatted(settings.address()))
        .passing();
  }

  private Cause mute(String code, String what) {
    return walk.cause(
            code,
            "%s accepts the connection%s, and %s: the API server hangs, or a load balancer or tunnel in front of it has no live backend."
                .formatted(
                    place(), proxied() ? " through the proxy " + walk.route().proxy() : "", what),
            checkAddress())
        .passing();
  }

  private String checkAddress() {
    return "Check %s, the API server, and whatever forwards to it.".formatted(settings.address());
  }

  private String place() {
    List<String> addresses = walk.route().addresses();
    return (host().contains(":") ? "[" + host() + "]" : host())
        + ":"
        + walk.route().port()
        + (proxied() || addresses.isEmpty() || addresses.contains(host())
            ? ""
            : " (" + Prose.list(addresses) + ")");
  }

  private boolean proxied() {
    return !walk.route().proxy().isEmpty();
  }

  private String host() {
    return walk.route().host();
  }

  private String url() {
    return walk.route().url();
  }
}
