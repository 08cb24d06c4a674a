package dev.slipway.cli.kops;

import dev.slipway.core.json.Json;
import dev.slipway.hosts.kubekey.KubernetesVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/**
 * The options of {@code create cluster} that each set a field of the Cluster. The reader judges
 * their values.
 */
final class ClusterFields {
  @Option(names = "--cloud", paramLabel = "CLOUD", description = "aws.")
  String cloud = "aws";

  @Option(
      names = "--kubernetes-version",
      paramLabel = "VERSION",
      description = "The version of Kubernetes.")
  String version = KubernetesVersion.DEFAULT.toString();

  @Option(
      names = "--networking",
      paramLabel = "PLUGIN",
      description = "cilium (the default), calico, flannel or cni.")
  String networking = "cilium";

  @Option(
      names = "--dns",
      paramLabel = "KIND",
      description = "none, public or private. The default is none, or public with --dns-zone.")
  String dns = "";

  @Option(
      names = "--dns-zone",
      paramLabel = "ZONE",
      description = "The hosted zone, by name or id.")
  String dnsZone = "";

  @Option(names = "--api-public-name", paramLabel = "NAME", description = "The API's record.")
  String publicName = "";

  @Option(
      names = "--api-loadbalancer-type",
      paramLabel = "TYPE",
      description = "public (the default) or internal.")
  String balancerType = "public";

  @Option(names = "--channel", hidden = true)
  String channel = "";

  @Option(names = "--authorization", hidden = true)
  String authorization = "rbac";

  @Option(names = "--disable-subnet-tags", description = "Put no tags on subnets that exist.")
  boolean untaggedSubnets;

  @Option(names = "--api-loadbalancer-class", hidden = true)
  String balancerClass = "network";

  @Option(
      names = "--network-cidr",
      split = ",",
      paramLabel = "RANGE",
      description = "The VPC's ranges; 172.20.0.0/16 by default.")
  List<String> ranges = new ArrayList<>();

  @Option(
      names = {"--network-id", "--vpc"},
      paramLabel = "ID",
      description = "A VPC that exists.")
  String vpc = "";

  @Option(
      names = "--admin-access",
      split = ",",
      paramLabel = "RANGE",
      description = "Who may reach the API; anyone by default.")
  List<String> adminAccess = new ArrayList<>();

  @Option(
      names = "--ssh-access",
      split = ",",
      paramLabel = "RANGE",
      description = "Who may reach SSH; as --admin-access by default.")
  List<String> sshAccess = new ArrayList<>();

  @Option(
      names = "--cloud-labels",
      split = ",",
      paramLabel = "KEY=VALUE",
      description = "Tags for every resource.")
  Map<String, String> tags = new TreeMap<>();

  @Option(
      names = "--discovery-store",
      paramLabel = "URL",
      description = "A public bucket, so that service accounts can have IAM roles.")
  String discoveryStore = "";

  ObjectNode spec(String name, String configBase, boolean bastion) {
    ObjectNode spec = Json.object().put("cloudProvider", cloud).put("kubernetesVersion", version);
    putUnlessEmpty(spec, "configBase", configBase);
    spec.withObject("/api/loadBalancer")
        .put("class", titled(balancerClass))
        .put("type", titled(balancerType));
    spec.putObject("authorization")
        .putObject(authorization.equalsIgnoreCase("rbac") ? "rbac" : authorization);
    if (untaggedSubnets) {
      spec.put("DisableSubnetTags", true);
    }
    choosePlugin(spec.putObject("networking"));
    putUnlessEmpty(spec, "channel", channel);
    String kind =
        dns.isEmpty() && dnsZone.isEmpty() ? "None" : titled(dns.isEmpty() ? "public" : dns);
    spec.withObject("/topology/dns").put("type", kind);
    if (bastion && !kind.equals("None")) {
      spec.withObject("/topology/bastion").put("bastionPublicName", "bastion." + name);
    }
    putUnlessEmpty(spec, "dnsZone", dnsZone);
    putUnlessEmpty(spec, "masterPublicName", publicName);
    putUnlessEmpty(spec, "networkID", vpc);
    putUnlessEmpty(
        spec,
        "networkCIDR",
        ranges.stream().findFirst().orElse(vpc.isEmpty() ? "172.20.0.0/16" : ""));
    ranges.stream()
        .skip(1)
        .forEach(range -> spec.withArrayProperty("additionalNetworkCIDRs").add(range));
    List<String> admins = adminAccess.isEmpty() ? List.of("0.0.0.0/0") : adminAccess;
    spec.set("kubernetesApiAccess", Json.tree(admins))
        .set("sshAccess", Json.tree(sshAccess.isEmpty() ? admins : sshAccess));
    tags.forEach((key, value) -> spec.withObjectProperty("cloudLabels").put(key.strip(), value));
    ObjectNode iam = spec.putObject("iam").put("allowContainerRegistry", true);
    if (!discoveryStore.isEmpty()) {
      iam.put("useServiceAccountExternalPermissions", true);
      spec.putObject("serviceAccountIssuerDiscovery")
          .put("discoveryStore", discoveryStore.replaceFirst("/*$", "/") + name)
          .put("enableAWSOIDCProvider", true);
    }
    return spec;
  }

  private void choosePlugin(ObjectNode plugins) {
    switch (networking) {
      case "flannel-vxlan", "flannel-udp" ->
          plugins.putObject("flannel").put("backend", networking.substring("flannel-".length()));
      case "cilium-etcd" -> plugins.putObject("cilium").put("etcdManaged", true);
      default -> plugins.putObject(networking.replace("-", ""));
    }
  }

  static void putUnlessEmpty(ObjectNode spec, String key, String value) {
    if (!value.isEmpty()) {
      spec.put(key, value);
    }
  }

  private static String titled(String word) {
    return word.isEmpty()
        ? word
        : word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1);
  }
}
