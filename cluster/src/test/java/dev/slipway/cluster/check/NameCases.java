package dev.slipway.cluster.check;

import static dev.slipway.cluster.check.ChecksTest.gives;

import dev.slipway.cluster.blueprint.Specs;
import dev.slipway.cluster.check.ChecksTest.Case;
import dev.slipway.cluster.spec.Dns;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The cases of {@link ChecksTest} about DNS and registries. */
final class NameCases {
  private NameCases() {}

  static Stream<Case> names() {
    Dns.Zone zone =
        new Dns.Zone(
            List.of("corp.example:53", "Corp.example."), List.of("192.0.2.53"), 0, List.of());
    return Stream.of(
        gives("error dns-domain-invalid at kubernetes.dnsDomain", it -> it.dnsDomain = ".local"),
        gives(
            "error san-invalid at kubernetes.apiserverCertExtraSans[2]",
            it -> it.extraSans = List.of("*.example.com", "::1", "api.example:6443")),
        gives(
            "",
            upstreams(
                "192.0.2.53:5353", "[2001:db8::53]:53", "tls://192.0.2.53", "/etc/resolv.conf")),
        gives(
            "error dns-server-invalid at dns.coredns.upstreamDNSServers[0]",
            upstreams("dns.example")),
        gives("error dns-loop at dns.coredns.upstreamDNSServers[0]", upstreams("127.0.0.53")),
        gives(
            "error dns-zone-duplicate at dns.coredns.externalZones[0].zones[1]",
            it -> it.dns = new Dns("", "", "", "", List.of(), List.of(zone), List.of())),
        gives(
            "error hosts-entry-invalid at dns.nodeEtcHosts",
            it ->
                it.dns =
                    new Dns(
                        "# ours\n192.0.2.5 a b\n",
                        "a 192.0.2.5",
                        "",
                        "",
                        List.of(),
                        List.of(),
                        List.of())),
        gives("", it -> it.privateRegistry = "192.0.2.1:5000/a/b-c"),
        gives(
            "error registry-invalid at registry.privateRegistry",
            it -> it.privateRegistry = "https://registry.example"),
        gives(
            "judgement registry-ambiguous at registry.privateRegistry",
            it -> it.privateRegistry = "harbor"),
        gives(
            "warning namespace-override-unused at registry.namespaceOverride",
            it -> it.namespaceOverride = "k8s"),
        gives(
            "error registry-invalid at registry.insecureRegistries[0]",
            it -> it.insecure = List.of("../../etc")));
  }

  private static Consumer<Specs> upstreams(String... servers) {
    return it -> it.dns = new Dns("", "", "", "", List.of(servers), List.of(), List.of());
  }
}
