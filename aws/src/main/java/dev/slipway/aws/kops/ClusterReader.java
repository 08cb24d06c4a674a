package dev.slipway.aws.kops;

import dev.slipway.aws.spec.Api;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.aws.spec.Vpc;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads a Cluster with its InstanceGroups. */
final class ClusterReader {
  private static final String PUBLIC_KEY = "(ssh-(rsa|ed25519)) [A-Za-z0-9+/]{32,}={0,2}( .*)?";

  private ClusterReader() {}

  /** Reports a cluster that is for another cloud. Nothing more is worth saying of it. */
  static boolean isOnAws(Field spec) {
    Field provider = Forms.required(spec.get("cloudProvider"), "aws");
    if (provider.text("aws").equalsIgnoreCase("aws")) {
      return true;
    }
    provider.error(
        "cloud-not-supported",
        "Slipway builds kOps clusters on AWS only, not on '%s'."
            .formatted(Words.shown(provider.text())),
        "Keep using kOps for it, or make the machines by other means and describe them in a KubeKey file.");
    return false;
  }

  static AwsCluster read(Manifests files, Consumer<Finding> findings, LocalDate today) {
    Field spec = files.cluster().get("spec");
    Field name = Forms.required(files.cluster().get("metadata").get("name"), "prod.example.com");
    Table.read("cluster", spec);
    olderChoices(spec);
    Vpc vpc = VpcReader.read(spec);
    EtcdReader etcd = new EtcdReader(spec.get("etcdClusters"));
    SettingsReader settings = new SettingsReader(files, vpc, etcd, findings, today);
    List<InstanceGroup> groups =
        files.groups().stream().map(new GroupReader(spec, vpc, settings)::read).toList();
    Stream.of(
            "masterKubelet", "packages", "sysctlParameters", "hooks", "fileAssets", "rollingUpdate")
        .forEach(spec::get);
    ApiReader ways = new ApiReader(spec, vpc);
    Api api =
        ways.api(
            files.name(),
            groups.stream()
                .filter(group -> group.role() == GroupRole.CONTROL_PLANE)
                .flatMap(group -> group.subnets().stream())
                .flatMap(subnet -> vpc.subnet(subnet).stream())
                .noneMatch(Subnet::isPublic));
    return new AwsCluster(
        files.name(),
        region(spec, vpc),
        store(spec.get("configBase"), files.name()),
        vpc,
        ways.access(publicKey(files.keys())),
        api,
        ways.bastion(
            groups.stream().anyMatch(group -> group.role() == GroupRole.BASTION), api.dns()),
        IamReader.read(spec),
        IamReader.irsa(spec.get("serviceAccountIssuerDiscovery")),
        etcd.members(vpc, groups),
        etcd.retentionDays(),
        AddonAnnotations.over(AddonsReader.read(spec), files.cluster()),
        Forms.texts(spec.get("cloudLabels")),
        groups,
        settings.ofCluster(),
        AddonAnnotations.placedIn(Forms.origins(spec, name), files.cluster()));
  }

  private static void olderChoices(Field spec) {
    Field runtime = spec.get("containerRuntime");
    if (runtime.choice("containerd", "containerd", "docker").equals("docker")) {
      Unbuilt.translate(
          runtime, "Kubernetes has dropped Docker, so nodes run containerd.", "Remove it.");
    }
    Field open = spec.get("authorization").get("alwaysAllow");
    if (spec.get("authorization").get("rbac").isSet()) {
      Unbuilt.warnIfSet(open, "rbac is set too");
    } else if (open.isSet()) {
      Unbuilt.lacks(open, "Use rbac: {}, and give workloads the roles that they need.");
    }
  }

  private static String region(Field spec, Vpc vpc) {
    Optional<String> region =
        vpc.subnets().stream()
            .map(subnet -> VpcReader.regionOf(subnet.zone()))
            .filter(it -> !it.isEmpty())
            .findFirst();
    Field list = spec.get("subnets");
    if (list.isSet() && list.items().stream().noneMatch(subnet -> subnet.get("zone").isSet())) {
      list.error(
          "field-missing",
          "No subnet names its zone, so the region is not known.",
          "Set zone for each subnet.");
    }
    for (int i = 0; i < vpc.subnets().size(); i++) {
      String other = VpcReader.regionOf(vpc.subnets().get(i).zone());
      if (!other.isEmpty() && !other.equals(region.orElseThrow())) {
        list.items()
            .get(i)
            .get("zone")
            .error(
                "zone-in-other-region",
                "This zone is in %s, and an earlier one in %s."
                    .formatted(other, region.orElseThrow()),
                "Keep all subnets in one region.");
      }
    }
    return region.orElse("");
  }

  private static String store(Field configBase, String cluster) {
    String url = configBase.text().replaceFirst("/+$", "");
    if (!url.isEmpty() && !url.matches("(s3|file)://.+")) {
      Unbuilt.warn(
          configBase,
          "a store is at s3:// or file://, so --state or KOPS_STATE_STORE must name it");
      return "";
    }
    return url.endsWith("/" + cluster) && !url.endsWith("//" + cluster)
        ? url.substring(0, url.length() - cluster.length() - 1)
        : url;
  }

  private static String publicKey(List<Field> credentials) {
    List<String> keys =
        credentials.stream()
            .map(
                root ->
                    Forms.matching(
                        Forms.required(root.get("spec").get("publicKey"), "ssh-ed25519 AAAA..."),
                        PUBLIC_KEY,
                        "a public key of a kind that AWS takes",
                        "ssh-ed25519 AAAA... or ssh-rsa AAAA..."))
            .toList();
    credentials.stream()
        .skip(1)
        .forEach(
            root ->
                root.error(
                    "ssh-key-duplicate",
                    "The cluster has an SSHCredential already, and an instance takes one key.",
                    "Keep one."));
    return keys.isEmpty() ? "" : keys.getFirst();
  }
}
