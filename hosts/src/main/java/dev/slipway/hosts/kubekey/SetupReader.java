package dev.slipway.hosts.kubekey;

import dev.slipway.cluster.spec.Dns;
import dev.slipway.cluster.spec.HostSetup;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads {@code system} and {@code dns}. */
final class SetupReader {
  private final RoleGroups groups;
  private final LocalFiles files;

  SetupReader(RoleGroups groups, LocalFiles files) {
    this.groups = groups;
    this.files = files;
  }

  HostSetup read(Field system, List<Field> beforeAddons) {
    return new HostSetup(
        system.get("skipConfigureOS").isTrue(),
        system.get("timezone").text(),
        system.get("ntpServers").texts(),
        system.get("debs").texts(),
        system.get("rpms").texts(),
        Stream.of(
                scripts(system.get("preInstall"), HostSetup.Stage.PRE_INSTALL),
                scripts(system.get("postClusterInstall"), HostSetup.Stage.POST_CLUSTER_INSTALL),
                beforeAddons.stream()
                    .flatMap(list -> scripts(list, HostSetup.Stage.POST_CLUSTER_INSTALL).stream())
                    .toList(),
                scripts(system.get("postInstall"), HostSetup.Stage.POST_INSTALL))
            .flatMap(List::stream)
            .toList());
  }

  private List<HostSetup.Script> scripts(Field list, HostSetup.Stage stage) {
    List<HostSetup.Script> scripts = new ArrayList<>();
    for (Field script : list.items()) {
      String bash = script.get("bash").block();
      if (bash.isBlank() && script.node().isObject()) {
        script.error("script-empty", "The script has nothing to run.", "Put its code in bash.");
      }
      scripts.add(
          new HostSetup.Script(
              stage,
              script.get("name").text("script " + (scripts.size() + 1)),
              bash,
              group(script.get("role")),
              script.get("materials").items().stream()
                  .flatMap(material -> files.materials(material).stream())
                  .toList()));
    }
    return scripts;
  }

  private String group(Field role) {
    String group = RoleGroups.canonical(role.text());
    if (group.isEmpty() || !groups.of(group).isEmpty()) {
      return group;
    }
    String message =
        "No host is in the group '" + Words.shown(group) + "', so the script never runs.";
    if (groups.names().contains(group)) {
      role.warning("script-without-hosts", message, "Add hosts to the group.");
    } else {
      role.error(
          "script-without-hosts",
          message,
          Words.didYouMean(group, groups.names()) + "Name a group of roleGroups.");
    }
    return group;
  }

  static Dns dns(Field dns) {
    Field coreDns = dns.get("coredns");
    return new Dns(
        dns.get("dnsEtcHosts").block(),
        dns.get("nodeEtcHosts").block(),
        coreDns.get("additionalConfigs").block(),
        coreDns.get("rewriteBlock").block(),
        coreDns.get("upstreamDNSServers").texts(),
        zones(coreDns.get("externalZones")),
        zones(dns.get("nodelocaldns").get("externalZones")));
  }

  private static List<Dns.Zone> zones(Field list) {
    return list.items().stream()
        .map(
            zone ->
                new Dns.Zone(
                    zone.get("zones").texts(),
                    zone.get("nameservers").texts(),
                    zone.get("cache").integer(0, Integer.MAX_VALUE),
                    zone.get("rewrite").texts()))
        .toList();
  }
}
