package dev.slipway.cluster.check;

import dev.slipway.cluster.spec.Cidr;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Network;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.json.Json;
import java.util.Locale;
import java.util.regex.Pattern;

/** The network plugin's settings, and whether it and kube-proxy together make Services work. */
final class PluginRules {
  private static final String CALICO = "network.calico.";
  private static final String PROXY_MODE = "kubernetes.proxyMode";
  private static final String NO_PROXY = "kubernetes.disableKubeProxy";
  private static final Pattern DETECTION =
      Pattern.compile(
          "|first-found|kubernetes-internal-ip|(can-reach|interface|skip-interface|cidr)=.+");

  private final Review review;
  private final Network network;
  private final Kubernetes kubernetes;

  PluginRules(Review review) {
    this.review = review;
    network = review.spec().network();
    kubernetes = review.spec().kubernetes();
  }

  void check() {
    if (kubernetes.disableKubeProxy()) {
      withoutKubeProxy();
    } else if (VersionRules.isSupported(kubernetes.version())) {
      proxyMode();
    }
    switch (network.plugin()) {
      case CALICO -> calico(network.calico());
      case FLANNEL -> flannel(network.flannel());
      case CILIUM -> cilium();
      case BRIDGE, NONE -> {}
    }
  }

  private void withoutKubeProxy() {
    if (network.plugin() != Network.Plugin.CILIUM && network.plugin() != Network.Plugin.NONE) {
      review.error(
          NO_PROXY,
          "kube-proxy-needed",
          "Without kube-proxy no Service works, cluster DNS among them: %s, as Slipway installs it, does not take its place."
              .formatted(network.plugin().name().toLowerCase(Locale.ROOT)),
          "Remove disableKubeProxy, or set network.plugin to cilium, or to none and install your own.");
    } else if (!kubernetes.kubeProxyConfiguration().isEmpty()
        || !kubernetes.arguments().kubeProxy().isEmpty()) {
      review.warning(
          NO_PROXY,
          "kube-proxy-settings-unused",
          "kube-proxy is disabled, so its arguments and configuration have no effect.",
          "Remove kubeProxyArgs and kubeProxyConfiguration.");
    }
  }

  private void proxyMode() {
    Version version = kubernetes.version();
    boolean gated =
        kubernetes.featureGates().getOrDefault("NFTablesProxyMode", false)
            || Json.isTrue(
                kubernetes.kubeProxyConfiguration().at("/featureGates/NFTablesProxyMode"));
    if (kubernetes.proxyMode() == Kubernetes.ProxyMode.NFTABLES
        && !version.atLeast(1, gated ? 29 : 31)) {
      review.error(
          PROXY_MODE,
          "proxy-mode-unavailable",
          "kube-proxy has the nftables mode from 1.31 on, and from 1.29 with the feature gate NFTablesProxyMode.",
          "Use iptables, or a later release.");
    } else if (kubernetes.proxyMode() == Kubernetes.ProxyMode.IPVS && version.atLeast(1, 35)) {
      review.warning(
          PROXY_MODE,
          "proxy-mode-deprecated",
          "kube-proxy's IPVS mode is deprecated since 1.35.",
          "Use nftables or iptables.");
    }
  }

  private void calico(Network.Calico calico) {
    if (!calico.ipipMode().equals("Never") && !calico.vxlanMode().equals("Never")) {
      review.error(
          CALICO + "vxlanMode",
          "calico-modes-conflict",
          "Calico can use only one tunnel, but ipipMode is %s and vxlanMode is %s."
              .formatted(calico.ipipMode(), calico.vxlanMode()),
          "Set one of them to Never. Left out, ipipMode is Always.");
    }
    int least =
        network.podRanges().stream()
                .flatMap(text -> Cidr.parse(text).stream())
                .anyMatch(Cidr::isIpv6)
            ? 1280
            : 576;
    if (calico.mtu() != 0 && (calico.mtu() < least || calico.mtu() > 65_535)) {
      review.error(
          CALICO + "vethMTU",
          "mtu-invalid",
          "Pods cannot work with an MTU of " + calico.mtu() + ".",
          "Use a number from %d to 65535, or 0 to have it detected.".formatted(least));
    }
    if (!DETECTION.matcher(calico.ipAutoDetection()).matches()) {
      review.error(
          CALICO + "ipAutoDetectionMethod",
          "calico-detection-invalid",
          "'%s' is not one of Calico's ways to find a node's address."
              .formatted(calico.ipAutoDetection()),
          "Use kubernetes-internal-ip, first-found, can-reach=HOST, interface=REGEX, skip-interface=REGEX or cidr=RANGE.");
    }
  }

  private void flannel(Network.Flannel flannel) {
    if (flannel.directRouting() && !flannel.backend().equals("vxlan")) {
      review.warning(
          "network.flannel.directRouting",
          "flannel-setting-unused",
          "directRouting has no effect on the backend " + flannel.backend() + ".",
          "Remove it, or set backendMode to vxlan.");
    }
  }

  private void cilium() {
    boolean onlyIpv6 =
        network.podRanges().size() == 1
            && Cidr.parse(network.podRanges().getFirst()).filter(Cidr::isIpv6).isPresent();
    if (onlyIpv6 && !kubernetes.version().atLeast(1, 30)) {
      review.error(
          "network.plugin",
          "cilium-needs-ipv4",
          "The Cilium releases for Kubernetes before 1.30 cannot tunnel over IPv6.",
          "Use a later Kubernetes, another plugin, or both families.");
    }
  }
}
