package dev.slipway.hosts.preflight;

import dev.slipway.cluster.spec.Network;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.finding.Finding;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What a node needs of its kernel. */
final class KernelRules {
  private KernelRules() {}

  static Stream<Finding> release(Candidate node) {
    Version kubernetes = node.spec().kubernetes().version();
    boolean cilium = node.spec().network().plugin() == Network.Plugin.CILIUM;
    if (!cilium && !kubernetes.atLeast(1, 32)) {
      return atLeast(node, "3.10", "Kubernetes " + kubernetes);
    }
    String user = cilium ? "Cilium" : "Kubernetes " + kubernetes;
    // Red Hat has carried what both need back into its 4.18.
    if (node.facts().kernel().release().contains(".el")) {
      return atLeast(node, "4.18", user);
    }
    return atLeast(node, cilium ? "5.10" : "4.19", user);
  }

  private static Stream<Finding> atLeast(Candidate node, String oldest, String user) {
    String release = node.facts().kernel().release();
    return Release.isOlder(release, oldest)
        ? Stream.of(
            node.doubt(
                "kernel-too-old",
                "%s runs Linux %s, and %s needs %s.".formatted(node.name(), release, user, oldest),
                "Install a newer kernel and reboot."))
        : Stream.empty();
  }

  static Stream<Finding> cgroups(Candidate node) {
    HostFacts.Kernel kernel = node.facts().kernel();
    List<String> missing = new ArrayList<>(List.of("cpu", "cpuset", "memory", "pids"));
    if (kernel.cgroups() == 1) {
      missing.addAll(List.of("cpuacct", "devices", "freezer"));
    }
    missing.removeAll(kernel.controllers());
    if (missing.isEmpty()) {
      return Stream.empty();
    }
    return Stream.of(
        node.error(
            "cgroup-controller-missing",
            "%s lacks cgroup controllers that the kubelet needs: %s."
                .formatted(node.name(), Words.list(missing)),
            "Add cgroup_enable=%s to the kernel's command line and reboot. In a container, delegate the controllers."
                .formatted(String.join(" cgroup_enable=", missing))));
  }

  /** Slipway lets the kubelet run on it, unless the file says otherwise. */
  static Stream<Finding> oldCgroups(Candidate node) {
    if (node.facts().kernel().cgroups() != 1) {
      return Stream.empty();
    }
    String uses = node.name() + " uses cgroup v1, ";
    String fix = "Boot it with systemd.unified_cgroup_hierarchy=1.";
    if (node.kubeletSetting("failCgroupV1", "fail-cgroupv1").equals("true")) {
      return Stream.of(
          node.error(
              "cgroup-v1", uses + "on which failCgroupV1 keeps the kubelet from starting.", fix));
    }
    return node.spec().kubernetes().version().atLeast(1, 35)
        ? Stream.of(node.warning("cgroup-v1", uses + "which Kubernetes 1.35 has deprecated.", fix))
        : Stream.empty();
  }

  /** Those of kube-proxy and of node-local DNS are {@link Fitting}'s. */
  static Stream<Finding> features(Candidate node) {
    return needs(node.spec().network()).entrySet().stream()
        .flatMap(need -> feature(node, need.getKey(), need.getValue()));
  }

  private static Stream<Finding> feature(Candidate node, Feature feature, String user) {
    String what = "the kernel module %s, which %s needs".formatted(feature.module(), user);
    return switch (node.facts().kernel().state(feature)) {
      case PRESENT, LOADABLE -> Stream.empty();
      case MISSING ->
          Stream.of(
              node.doubt(
                  "kernel-feature-missing",
                  "%s cannot load %s.".formatted(node.name(), what),
                  "Install the running kernel's modules (linux-modules-extra or kernel-modules-extra), and see that /etc/modprobe.d does not bar it."
                      + (feature == Feature.IPIP
                          ? " Or set network.calico.ipipMode to Never and vxlanMode to Always."
                          : "")));
      case UNKNOWN ->
          Stream.of(
              node.warning(
                  "kernel-feature-unknown",
                  "%s does not show whether it has %s.".formatted(node.name(), what),
                  "If the host is a container, load the module on its machine."));
    };
  }

  private static Map<Feature, String> needs(Network network) {
    Map<Feature, String> needs = new EnumMap<>(Map.of(Feature.OVERLAY, "containerd"));
    String plugin = "the network plugin " + network.plugin().name().toLowerCase(Locale.ROOT);
    ofPlugin(network).forEach(feature -> needs.put(feature, plugin));
    return needs;
  }

  private static List<Feature> ofPlugin(Network network) {
    List<Feature> features =
        new ArrayList<>(
            switch (network.plugin()) {
              case BRIDGE, FLANNEL -> List.of(Feature.BRIDGE, Feature.BRIDGE_FILTER);
              case CALICO -> List.of(Feature.IP_SET);
              case CILIUM, NONE -> List.<Feature>of();
            });
    features.addAll(Ports.tunnels(network));
    return features;
  }

  /** What Slipway would have set, had the file let it. */
  static Stream<Finding> settings(Candidate node) {
    HostFacts.Kernel kernel = node.facts().kernel();
    List<String> undone = new ArrayList<>();
    if (!kernel.forwards()) {
      undone.add("net.ipv4.ip_forward is 0");
    }
    if (ofPlugin(node.spec().network()).contains(Feature.BRIDGE_FILTER)
        && kernel.state(Feature.BRIDGE_FILTER) == Feature.State.LOADABLE) {
      undone.add("br_netfilter is not loaded");
    }
    return undone.isEmpty() || !node.spec().setup().leaveSystemAlone()
        ? Stream.empty()
        : Stream.of(
            node.doubt(
                "system-unprepared",
                "On %s, %s, so pods would not reach each other."
                    .formatted(node.name(), Words.list(undone)),
                "Prepare the host yourself, or remove system.skipConfigureOS."));
  }

  static Stream<Finding> swap(Candidate node) {
    List<String> swaps = node.facts().machine().swaps();
    if (swaps.isEmpty() || node.kubeletSetting("failSwapOn", "fail-swap-on").equals("false")) {
      return Stream.empty();
    }
    String message =
        "%s swaps to %s, and the kubelet does not start with swap on."
            .formatted(node.name(), Words.list(swaps));
    String keep = "set kubernetes.kubeletConfiguration.failSwapOn to false.";
    return Stream.of(
        node.spec().setup().leaveSystemAlone()
            ? node.doubt(
                "swap-on", message, "Turn swap off, remove system.skipConfigureOS, or " + keep)
            : Finding.info(
                "swap-on",
                node.name(),
                message + " It will be turned off.",
                "To keep it, " + keep));
  }
}
