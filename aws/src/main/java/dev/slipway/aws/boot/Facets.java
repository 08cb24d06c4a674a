package dev.slipway.aws.boot;

import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.NodeSetup;
import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.HostSetup;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Sha256;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/**
 * The settings that a boot file is made from, each under the words by which a user knows it. What
 * may be secret or long is kept as a digest.
 */
final class Facets {
  private static final String DIGEST = "sha256:";

  private final Map<String, String> values = new TreeMap<>();

  private Facets() {}

  static Facets of(Blueprint blueprint, InstanceGroup group, Surroundings around) {
    Facets facets = new Facets();
    ClusterSpec spec = blueprint.spec();
    facets.show("containerd", blueprint.versions().containerd());
    facets.show("runc", blueprint.versions().runc());
    facets.show("the CNI plugins' release", blueprint.versions().cniPlugins());
    facets.show("the architecture", group.machine().arch());
    facets.show("the network plugin", spec.network().plugin().name().toLowerCase(Locale.ROOT));
    facets.show("the pod range", String.join(",", spec.network().podRanges()));
    facets.show("the service range", String.join(",", spec.network().serviceRanges()));
    facets.hide("the mirror", around.mirror().reveal());
    facets.hide("the cluster's CA", around.pki().kubernetes().certificatePem());
    facets.hide(
        "the list of control planes and hosts",
        spec.dns().nodeHosts() + spec.hosts().stream().map(Host::name).toList());
    facets.add(spec.kubernetes());
    facets.add(spec.registry());
    facets.add(spec.setup());
    facets.add(group.node());
    if (group.role() == GroupRole.CONTROL_PLANE) {
      facets.show("etcd", blueprint.versions().etcd());
      facets.add("etcd's", spec.etcd().flags());
      facets.show("the proxy mode", blueprint.proxyMode().name().toLowerCase(Locale.ROOT));
    }
    return facets;
  }

  static Optional<Facets> parse(String json) {
    try {
      Facets facets = new Facets();
      Json.parse(json)
          .properties()
          .forEach(entry -> facets.values.put(entry.getKey(), Json.text(entry.getValue())));
      return Optional.of(facets);
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }

  /** On one line. */
  String json() {
    return Json.tree(values).toString();
  }

  Optional<Version> kubernetes() {
    return Version.parse(values.getOrDefault("Kubernetes", ""));
  }

  List<String> changesTo(Facets newer) {
    return Stream.concat(values.keySet().stream(), newer.values.keySet().stream())
        .distinct()
        .sorted()
        .filter(name -> !Objects.equals(values.get(name), newer.values.get(name)))
        .map(name -> name + " " + change(values.get(name), newer.values.get(name)))
        .toList();
  }

  void show(String name, Object value) {
    values.put(name, value.toString());
  }

  private static String change(@Nullable String before, @Nullable String after) {
    if (before == null || after == null) {
      return before == null ? "is added" : "is removed";
    }
    return before.startsWith(DIGEST)
        ? "changes"
        : "changes from %s to %s".formatted(word(before), word(after));
  }

  private static String word(String value) {
    return value.isEmpty() ? "nothing" : value;
  }

  private void hide(String name, String value) {
    if (!value.isEmpty()) {
      values.merge(
          name,
          DIGEST + Sha256.of(value).substring(0, 16),
          (first, second) -> DIGEST + Sha256.of(first + second).substring(0, 16));
    }
  }

  private void add(Kubernetes kubernetes) {
    show("Kubernetes", kubernetes.version());
    show("the DNS domain", kubernetes.dnsDomain());
    show("the kubelet's pod limit", kubernetes.maxPods());
    show("the kubelet's process limit", kubernetes.podPidsLimit());
    show("kube-proxy", kubernetes.disableKubeProxy() ? "off" : "on");
    hide("the list of the API's names", String.join(",", kubernetes.extraSans()));
    kubernetes.featureGates().forEach((gate, on) -> show("the feature gate " + gate, on));
    add("the API server's", kubernetes.arguments().apiServer());
    add("the controller manager's", kubernetes.arguments().controllerManager());
    add("the scheduler's", kubernetes.arguments().scheduler());
    add("kube-proxy's", kubernetes.arguments().kubeProxy());
    // Labels are told one by one.
    add(
        "the kubelet's",
        kubernetes.arguments().kubelet().stream()
            .filter(flag -> !flag.name().equals("node-labels"))
            .toList());
    add("the kubelet's", kubernetes.kubeletConfiguration());
    add("kube-proxy's", kubernetes.kubeProxyConfiguration());
  }

  private void add(String owner, List<Kubernetes.Flag> flags) {
    flags.forEach(flag -> hide(owner + " --" + flag.name(), "=" + flag.value()));
  }

  private void add(String owner, ObjectNode configuration) {
    configuration
        .properties()
        .forEach(entry -> hide(owner + " " + entry.getKey(), Json.canonical(entry.getValue())));
  }

  private void add(Registry registry) {
    show("the registry", registry.privateRegistry());
    registry
        .mirrors()
        .forEach((host, mirrors) -> hide("the mirror of " + host, mirrors.toString()));
    registry
        .auths()
        .forEach((host, auth) -> hide("the login at " + host, auth + auth.password().reveal()));
    hide(
        "the HTTP proxy",
        registry.proxy().http().reveal()
            + registry.proxy().https().reveal()
            + String.join(",", registry.proxy().exceptions()));
  }

  private void add(HostSetup setup) {
    setup
        .scripts()
        .forEach(script -> hide("the script " + Prose.quote(script.name()), script.toString()));
    Stream.concat(setup.debs().stream(), setup.rpms().stream())
        .forEach(name -> show("the package " + name, ""));
    hide("the list of time servers", String.join(",", setup.ntpServers()));
  }

  private void add(NodeSetup node) {
    node.labels().forEach((key, value) -> show("the label " + key, value));
    node.taints()
        .forEach(taint -> show("the taint " + taint.key() + ":" + taint.effect(), taint.value()));
    node.files().forEach(file -> hide("the file " + file.path(), file.mode() + file.base64()));
  }
}
