package dev.slipway.aws.kops;

import dev.slipway.aws.spec.Api;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.Names;
import dev.slipway.aws.spec.Vpc;
import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Dns;
import dev.slipway.cluster.spec.HostSetup;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Origins;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Field;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Reads what the node recipe needs, for the cluster and again for each group, with its own on top.
 */
final class SettingsReader {
  private final Manifests files;
  private final Field spec;
  private final Vpc vpc;
  private final EtcdReader etcd;
  private final Consumer<Finding> findings;
  private final LocalDate today;

  SettingsReader(
      Manifests files, Vpc vpc, EtcdReader etcd, Consumer<Finding> findings, LocalDate today) {
    this.files = files;
    this.vpc = vpc;
    this.etcd = etcd;
    this.findings = findings;
    this.today = today;
    spec = files.cluster().get("spec");
  }

  ClusterSpec ofCluster() {
    return read(
        List.of(spec.get("kubelet")),
        List.of(spec.get("containerd")),
        new HostSetup(false, "", List.of(), List.of(), List.of(), List.of()));
  }

  ClusterSpec ofGroup(Field group, GroupRole role, HostSetup setup) {
    return read(
        kubelets(group, role), List.of(spec.get("containerd"), group.get("containerd")), setup);
  }

  /** From the weakest to the strongest. */
  List<Field> kubelets(Field group, GroupRole role) {
    return role == GroupRole.CONTROL_PLANE
        ? List.of(spec.get("kubelet"), spec.get("masterKubelet"), group.get("kubelet"))
        : List.of(spec.get("kubelet"), group.get("kubelet"));
  }

  private ClusterSpec read(List<Field> kubelets, List<Field> containerds, HostSetup setup) {
    Aliases aliases = new Aliases(spec);
    String name = files.name();
    ClusterSpec settings =
        new ClusterSpec(
            name,
            List.of(),
            new ApiEndpoint(
                new Names(name).internalApi(), "", Api.PORT, false, ApiEndpoint.Balancer.NONE),
            kubernetes(kubelets, containerds, aliases),
            etcd.settings(aliases),
            NetworkReader.read(spec, aliases),
            RegistryReader.read(spec, containerds, vpc, aliases),
            dns(aliases),
            setup,
            Origins.NONE);
    aliases.check(settings, today).forEach(findings);
    return settings;
  }

  private Kubernetes kubernetes(List<Field> kubelets, List<Field> containerds, Aliases aliases) {
    Table kubelet = new Table();
    Field maxPods = kubelets.getFirst().get("maxPods");
    for (Field each : kubelets) {
      kubelet.add("kubelet", each);
      Stream.of("nodeLabels", "taints").forEach(each::get);
      maxPods = each.get("maxPods").isSet() ? each.get("maxPods") : maxPods;
    }
    Field proxyField = aliases.of("kubernetes.kubeProxyConfiguration", spec.get("kubeProxy"));
    Table proxy = Table.read("kubeProxy", proxyField);
    Field mode = aliases.of("kubernetes.proxyMode", proxyField.get("proxyMode"));
    Field containerd =
        containerds.reversed().stream().map(each -> each.get("version")).toList().stream()
            .filter(Field::isSet)
            .findFirst()
            .orElse(containerds.getFirst().get("version"));
    Field nodeLocal = spec.get("kubeDNS").get("nodeLocalDNS");
    boolean cachesDns = Table.ifEnabled("nodeLocalDNS", nodeLocal, false).isPresent();
    return new Kubernetes(
        Releases.kubernetes(aliases.of("kubernetes.version", spec.get("kubernetesVersion"))),
        files.name(),
        aliases
            .of(
                "kubernetes.dnsDomain",
                Forms.either(spec.get("clusterDNSDomain"), spec.get("kubeDNS").get("domain")))
            .text("cluster.local"),
        Kubernetes.ProxyMode.valueOf(
            mode.choice("iptables", "iptables", "ipvs", "nftables").toUpperCase(Locale.ROOT)),
        !aliases.of("kubernetes.disableKubeProxy", proxyField.get("enabled")).bool().orElse(true),
        false,
        cachesDns,
        aliases.of("kubernetes.maxPods", maxPods).integer(110, Integer.MAX_VALUE),
        -1,
        true,
        false,
        certificateNames(aliases),
        new Kubernetes.Arguments(
            aliases.flags(
                "kubernetes.apiserverArgs",
                ControlPlaneReader.apiServer(spec.get("kubeAPIServer"))),
            aliases.flags(
                "kubernetes.controllerManagerArgs",
                ControlPlaneReader.controllerManager(spec.get("kubeControllerManager"))),
            aliases.flags(
                "kubernetes.schedulerArgs",
                ControlPlaneReader.scheduler(spec.get("kubeScheduler"), files.schedulers())),
            aliases.flags("kubernetes.kubeletArgs", kubelet),
            aliases.flags("kubernetes.kubeProxyArgs", proxy)),
        Map.of(),
        kubelet.values(),
        proxy.values(),
        Releases.exact(aliases.of("kubernetes.containerdVersion", containerd), "1.7.29")
            .orElse(null));
  }

  private List<String> certificateNames(Aliases aliases) {
    List<String> names =
        new ArrayList<>(
            aliases.of("kubernetes.apiserverCertExtraSans", spec.get("additionalSans")).texts());
    names.add(spec.get("masterPublicName").text("api." + files.name()));
    // A name that cannot be read has an error of its own.
    return names.stream()
        .filter(
            name ->
                spec.get("additionalSans").texts().contains(name)
                    || name.matches("[a-z0-9]+([.-]+[a-z0-9]+)*"))
        .distinct()
        .toList();
  }

  private Dns dns(Aliases aliases) {
    Field dns = spec.get("kubeDNS");
    Table.read("kubeDNS", dns);
    List<Dns.Zone> zones =
        aliases
            .of("dns.coredns.externalZones", dns.get("stubDomains"))
            .entries()
            .entrySet()
            .stream()
            .map(
                stub -> new Dns.Zone(List.of(stub.getKey()), stub.getValue().texts(), 0, List.of()))
            .toList();
    return new Dns(
        "",
        "",
        "",
        "",
        aliases.of("dns.coredns.upstreamDNSServers", dns.get("upstreamNameservers")).texts(),
        zones,
        zones);
  }
}
