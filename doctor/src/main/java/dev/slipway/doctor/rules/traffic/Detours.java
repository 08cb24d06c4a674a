package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Setting;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What in a pod's own spec leads its calls away from the cluster's Services. */
final class Detours {
  private final Cluster cluster;

  Detours(Cluster cluster) {
    this.cluster = cluster;
  }

  Optional<Cause> check(FailedCall call) {
    if (call.service().isEmpty()) {
      return Optional.empty();
    }
    return call.address().isIp()
        ? proxy(call)
        : hostAlias(call).or(() -> proxy(call)).or(() -> resolver(call));
  }

  private Optional<Cause> hostAlias(FailedCall call) {
    String own = call.service().map(it -> Json.text(it.spec().path("clusterIP"))).orElse("");
    return Json.items(call.pod().spec().path("hostAliases"))
        .filter(alias -> Json.strings(alias.path("hostnames")).contains(call.address().host()))
        .map(alias -> Json.text(alias.path("ip")))
        .filter(ip -> !ip.equals(own) && call.failure() != Failure.ANSWERED)
        .findFirst()
        .map(
            ip ->
                Cause.of(
                    "host-alias-hides-service",
                    call.client(),
                    "%s, but its hostAliases pin that name to %s in /etc/hosts, while the Service has the address %s."
                        .formatted(call.sentence(), ip, own),
                    "Remove the entry from hostAliases with `kubectl edit %s`."
                        .formatted(call.client().arguments())));
  }

  private Optional<Cause> proxy(FailedCall call) {
    String scheme = call.address().scheme();
    String variable = (scheme.isEmpty() ? "https" : scheme) + "_proxy";
    List<Setting> settings = Setting.of(cluster, call.container());
    List<String> exempt =
        settings.stream()
            .filter(it -> it.name().equalsIgnoreCase("no_proxy"))
            .flatMap(it -> Stream.of(it.value().split("[,\\s]+")))
            .toList();
    boolean unreadable =
        Json.items(call.container().spec().path("envFrom")).anyMatch(it -> it.has("secretRef"));
    if (unreadable
        || (scheme.isEmpty() && !call.address().isIp())
        || exempt.stream().anyMatch(entry -> covers(entry, call.address()))) {
      return Optional.empty();
    }
    return settings.stream()
        .filter(it -> it.name().equalsIgnoreCase(variable))
        .findFirst()
        .map(
            proxy ->
                Cause.of(
                    "proxy-takes-cluster-traffic",
                    call.client(),
                    "%s, but %s sends that to a proxy, which cannot reach the cluster's Services: NO_PROXY (%s) does not cover %s."
                        .formatted(
                            call.sentence(),
                            proxy.name(),
                            exempt.isEmpty() ? "not set" : String.join(",", exempt),
                            call.address().host()),
                    "Add %s,.svc,.cluster.local to NO_PROXY and no_proxy with `kubectl edit %s`."
                        .formatted(call.address().host(), call.client().arguments())));
  }

  private static boolean covers(String entry, Address address) {
    String suffix = entry.replaceFirst("^\\*?\\.", "").replaceFirst(":\\d+$", "");
    return entry.equals("*")
        || ("." + address.host()).endsWith("." + suffix)
        || Ranges.contains(entry, address.host());
  }

  private Optional<Cause> resolver(FailedCall call) {
    return call.failure().allowsBadLookup()
        ? foreignResolver(call).map(fault -> cause(call, fault))
        : Optional.empty();
  }

  private static Cause cause(FailedCall call, String fault) {
    boolean onHost = Json.isTrue(call.pod().spec().path("hostNetwork"));
    return Cause.of(
        "dns-policy-bypasses-cluster",
        call.client(),
        "%s, but it has %s, so the Service's name does not resolve."
            .formatted(call.sentence(), fault),
        "Set dnsPolicy: %s in the pod spec, without a dnsConfig that overrides it, with `kubectl edit %s`."
            .formatted(
                onHost ? "ClusterFirstWithHostNet" : "ClusterFirst", call.client().arguments()));
  }

  private Optional<String> foreignResolver(FailedCall call) {
    JsonNode spec = call.pod().spec();
    String policy = Json.text(spec.path("dnsPolicy"));
    if (policy.equals("Default")) {
      return Optional.of(
          "dnsPolicy Default, which asks the node's resolver and not the cluster DNS");
    }
    if (policy.equals("None")) {
      return ownResolver(call, spec.path("dnsConfig"));
    }
    if (Json.isTrue(spec.path("hostNetwork")) && !policy.equals("ClusterFirstWithHostNet")) {
      return Optional.of(
          "hostNetwork: true with dnsPolicy ClusterFirst, which asks the node's resolver and not the cluster DNS");
    }
    int dots = call.address().labels().size() - 1;
    return Json.items(spec.at("/dnsConfig/options"))
        .filter(option -> Json.text(option.path("name")).equals("ndots"))
        .map(option -> Json.text(option.path("value")))
        .filter(value -> value.matches("\\d") && Integer.parseInt(value) <= dots)
        .filter(_ -> call.failure() == Failure.LOOKUP && !isQualified(call.address()))
        .findFirst()
        .map(
            value ->
                "ndots "
                    + value
                    + " in its dnsConfig, with which many resolvers skip the search domains for this name");
  }

  private Optional<String> ownResolver(FailedCall call, JsonNode config) {
    List<String> servers = Json.strings(config.path("nameservers"));
    Optional<String> dns =
        Directory.of(cluster).dns().map(it -> Json.text(it.spec().path("clusterIP")));
    // A link-local server is a node's cache in front of the cluster DNS.
    if (dns.isPresent()
        && servers.stream().noneMatch(it -> it.equals(dns.get()) || it.startsWith("169.254."))) {
      return Optional.of(
          "dnsPolicy None with the nameservers %s in its dnsConfig, and not the cluster DNS at %s"
              .formatted(Prose.list(servers), dns.get()));
    }
    return !isQualified(call.address())
            && Json.strings(config.path("searches")).stream().noneMatch(it -> it.contains("svc."))
        ? Optional.of(
            "dnsPolicy None, and none of the cluster's search domains in dnsConfig.searches")
        : Optional.empty();
  }

  private static boolean isQualified(Address address) {
    return address.host().contains(".svc.");
  }
}
