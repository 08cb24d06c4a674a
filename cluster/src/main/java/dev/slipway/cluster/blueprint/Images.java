package dev.slipway.cluster.blueprint;

import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.cluster.spec.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The names of a cluster's images, in the registry that its nodes pull from. */
public final class Images {
  private static final String KUBERNETES = "registry.k8s.io";
  private static final String DOCKER_HUB = "docker.io";
  private static final String KUBE_VIP = "ghcr.io/kube-vip/kube-vip:v1.0.1";
  private static final String NODE_LOCAL_DNS = KUBERNETES + "/dns/k8s-dns-node-cache:1.26.4";

  /** These pass any image through, whereas KubeKey's registry holds only its own releases. */
  private static final Map<String, String> IN_CHINA =
      Map.of(
          KUBERNETES,
          "k8s.m.daocloud.io",
          DOCKER_HUB,
          "docker.m.daocloud.io",
          "gcr.io",
          "gcr.m.daocloud.io",
          "ghcr.io",
          "ghcr.m.daocloud.io",
          "quay.io",
          "quay.m.daocloud.io");

  private final Blueprint blueprint;
  private final ClusterSpec spec;
  private final Companions companions;

  public Images(Blueprint blueprint) {
    this.blueprint = blueprint;
    spec = blueprint.spec();
    companions = Companions.of(spec.kubernetes().version());
  }

  /** What kubeadm calls {@code imageRepository}. */
  public String repository() {
    String pause = pause();
    return pause.substring(0, pause.lastIndexOf('/'));
  }

  public String pause() {
    return official("pause:" + companions.pause());
  }

  public String etcd() {
    return official("etcd:" + blueprint.versions().etcd() + "-0");
  }

  public String coreDns() {
    return official("coredns/coredns:" + companions.coreDns());
  }

  public String kubeVip() {
    return relocate(spec.registry(), KUBE_VIP);
  }

  public String nodeLocalDns() {
    return relocate(spec.registry(), NODE_LOCAL_DNS);
  }

  /** All that such a node runs before the network plugin does, which leaves out CoreDNS. */
  public List<String> on(Set<Role> roles) {
    boolean controlPlane = roles.contains(Role.CONTROL_PLANE);
    if (!controlPlane && !roles.contains(Role.WORKER)) {
      return List.of();
    }
    List<String> images = new ArrayList<>(List.of(pause()));
    if (controlPlane) {
      if (spec.etcd().type() == Etcd.Type.STACKED) {
        images.add(etcd());
      }
      Stream.of("kube-apiserver", "kube-controller-manager", "kube-scheduler")
          .map(this::component)
          .forEach(images::add);
      if (spec.endpoint().balancer() == ApiEndpoint.Balancer.KUBE_VIP) {
        images.add(kubeVip());
      }
    }
    if (!spec.kubernetes().disableKubeProxy()) {
      images.add(component("kube-proxy"));
    }
    if (blueprint.nodeLocalDns()) {
      images.add(nodeLocalDns());
    }
    return List.copyOf(images);
  }

  /** Every image of the cluster but the network plugin's. */
  public List<String> all() {
    return Stream.concat(on(Set.of(Role.CONTROL_PLANE)).stream(), Stream.of(coreDns())).toList();
  }

  /** The name under which nodes pull an image; its tag or digest, if it has one, is kept. */
  public static String relocate(Registry registry, String upstreamImage) {
    String start = upstreamImage.substring(0, Math.max(0, upstreamImage.indexOf('/')));
    boolean namesHost = start.contains(".") || start.contains(":") || start.equals("localhost");
    String host = namesHost ? start : DOCKER_HUB;
    String path = namesHost ? upstreamImage.substring(start.length() + 1) : upstreamImage;
    if (host.equals(DOCKER_HUB) && !path.contains("/")) {
      path = "library/" + path;
    }
    if (registry.privateRegistry().isEmpty()) {
      return registry.china() && IN_CHINA.containsKey(host)
          ? IN_CHINA.get(host) + "/" + path
          : upstreamImage;
    }
    String name = path.substring(path.lastIndexOf('/') + 1);
    if (!registry.namespaceOverride().isEmpty()) {
      path = registry.namespaceOverride() + "/" + name;
    } else if (host.equals(KUBERNETES) && path.startsWith("coredns/")) {
      // In any registry but its own, kubeadm looks for CoreDNS beside the other images.
      path = name;
    }
    return registry.privateRegistry() + "/" + path;
  }

  private String component(String name) {
    return official(name + ":v" + spec.kubernetes().version());
  }

  private String official(String path) {
    return relocate(spec.registry(), KUBERNETES + "/" + path);
  }
}
