package dev.slipway.hosts.kubekey;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Field;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Presents a KubeKey 4 Config in the shape of v1alpha2. Findings keep the Config's own keys. */
final class V4Config {
  /** Pairs of a path in v1alpha2 and one in a Config. Of two for one target, the set one counts. */
  private static final String PATHS =
      """
      kubernetes.version kubernetes.kube_version
      kubernetes.clusterName kubernetes.cluster_name
      kubernetes.dnsDomain dns.domain
      kubernetes.dnsDomain dns.dns_domain
      kubernetes.maxPods cni.max_pods
      kubernetes.maxPods kubernetes.kubelet.max_pods
      kubernetes.podPidsLimit kubernetes.kubelet.pod_pids_limit
      kubernetes.proxyMode kubernetes.kube_proxy.mode
      kubernetes.apiserverCertExtraSans kubernetes.apiserver.certSANs
      kubernetes.nodeCidrMaskSize cni.ipv4_mask_size
      kubernetes.nodeCidrMaskSizeIPv6 cni.ipv6_mask_size
      kubernetes.nodelocaldns dns.nodelocaldns.enabled
      kubernetes.containerManager cri.container_manager
      kubernetes.containerdVersion cri.containerd_version
      controlPlaneEndpoint.domain kubernetes.control_plane_endpoint.host
      controlPlaneEndpoint.port kubernetes.control_plane_endpoint.port
      controlPlaneEndpoint.kubevip.mode kubernetes.control_plane_endpoint.kube_vip.mode
      etcd.version etcd.etcd_version
      network.kubePodsCIDR cni.pod_cidr
      network.kubeServiceCIDR cni.service_cidr
      network.multusCNI.enabled cni.multus.enabled
      registry.registryMirrors cri.registry.mirrors
      registry.insecureRegistries cri.registry.insecure_registries
      registry.containerdDataDir cri.containerd.data_root
      registry.privateRegistry image_registry.auth.registry
      registry.type image_registry.type
      system.timezone native.timezone
      """;

  /** KubeKey writes these into every Config. */
  private static final String PINS =
      """
      kubernetes.helm_version kubernetes.sandbox_image kubernetes.control_plane_endpoint.haproxy.image
      kubernetes.control_plane_endpoint.kube_vip.image cri.crictl_version cri.runc_version
      cri.docker_version cri.cridockerd_version cni.calico_version cni.cilium_version
      cni.flannel_version cni.kubeovn_version cni.hybridnet_version cni.cni_plugins_version
      cni.multus.image dns.dns_image dns.dns_cache_image dns.coredns.image dns.nodelocaldns.image
      storage_class.localpv_provisioner_version storage_class.nfs_provisioner_version
      image_registry.harbor_version image_registry.dockercompose_version
      image_registry.docker_registry_version image_registry.keepalived_version image_manifests
      """;

  private final Field config;

  V4Config(Field config) {
    this.config = config;
  }

  /** Whether it asks for sources that answer in China. */
  boolean china() {
    return Stream.of("zone", "download.zone")
        .map(path -> at(path).choice("", "cn"))
        .toList()
        .contains("cn");
  }

  Field asSpec() {
    Field spec = config.withValue(Json.object());
    PATHS.lines().map(line -> line.split(" ", 2)).forEach(pair -> put(spec, pair[0], at(pair[1])));
    Field runtime = at("cri.container_manager");
    if (!runtime.isSet()) {
      put(spec, "kubernetes.containerManager", runtime.withValue(Json.tree("containerd")));
    }
    Field plugin = at("cni.type");
    put(
        spec,
        "network.plugin",
        plugin.typed().equalsIgnoreCase("other") ? plugin.withValue(Json.tree("none")) : plugin);
    Field etcd = at("etcd.deployment_type");
    if (etcd.choice("external", "external", "internal").equals("internal")) {
      put(spec, "etcd.type", etcd.withValue(Json.tree("kubeadm")));
    }
    endpoint(spec);
    credentials(spec);
    reportUnbuilt();
    return spec;
  }

  private void endpoint(Field spec) {
    Field endpoint = at("kubernetes.control_plane_endpoint");
    Field type = endpoint.get("type");
    String balancer = type.choice("local", "local", "haproxy", "kube-vip", "kube_vip");
    Field virtual = endpoint.get("kube_vip").get("address");
    Field fixed = endpoint.get("local").get("address");
    if (!balancer.equals("local")) {
      put(
          spec,
          "controlPlaneEndpoint.internalLoadbalancer",
          type.withValue(Json.tree(balancer.replace('_', '-'))));
    }
    boolean isVirtual = balancer.startsWith("kube");
    Unbuilt.warn(isVirtual ? fixed : virtual, "the type is " + balancer);
    put(spec, "controlPlaneEndpoint.address", isVirtual ? virtual : fixed);
  }

  private void credentials(Field spec) {
    Field auth = at("image_registry.auth");
    Field view =
        auth.withValue(Json.object())
            .graft("username", auth.get("username"))
            .graft("password", auth.get("password"))
            .graft("plainHTTP", auth.get("plain_http"))
            .graft("skipTLSVerify", auth.get("skip_tls_verify"))
            .graft("caFile", auth.get("ca_file"))
            .graft("certFile", auth.get("cert_file"))
            .graft("keyFile", auth.get("key_file"));
    String host = auth.get("registry").text().replaceFirst("/.*", "");
    if (host.isEmpty()) {
      Unbuilt.warn(auth, "it names no registry");
    } else {
      put(spec, "registry.auths", auth.withValue(Json.object()).graft(host, view));
    }
  }

  private void reportUnbuilt() {
    List<Field> pins =
        Stream.of(PINS.strip().split("\\s+", -1))
            .map(this::at)
            .filter(pin -> !pin.isOff())
            .toList();
    if (!pins.isEmpty()) {
      pins.getFirst()
          .warning(
              "field-ignored",
              "Slipway chooses these versions and images itself: %s."
                  .formatted(pins.stream().map(Field::path).collect(Collectors.joining(", "))),
              "Remove them.");
    }
    for (String kind : List.of("local", "nfs")) {
      Field storage = at("storage_class").get(kind);
      Stream.of("default", "path", "server").forEach(storage::get);
      if (storage.get("enabled").isTrue()) {
        Unbuilt.lacks(
            storage.get("enabled"),
            "storage",
            "a storage class",
            "Turn it off here, and install a provisioner once the cluster runs.");
      }
    }
    Unbuilt.warn(at("image_registry.ha_vip"), "Slipway installs no registry");
    Field several = at("cni.multi_cni");
    if (!several.text("none").equals("none")) {
      Unbuilt.lacks(several, "multus", "a second network plugin", "Set it to none.");
    }
  }

  private Field at(String path) {
    Field field = config;
    for (String key : path.split("\\.", -1)) {
      field = field.get(key);
    }
    return field;
  }

  private static void put(Field parent, String path, Field value) {
    String[] keys = path.split("\\.", 2);
    Field present = parent.asked().get(keys[0]);
    if (keys.length == 2) {
      Field map = present == null ? value.withValue(Json.object()) : present;
      parent.graft(keys[0], map);
      put(map, keys[1], value);
    } else if (present == null || !present.isSet()) {
      parent.graft(path, value);
    } else {
      Unbuilt.warnUnless(value, present.typed(), present.path() + " is set too");
    }
  }
}
