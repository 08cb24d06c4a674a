package dev.slipway.cluster.check;

import static dev.slipway.cluster.blueprint.Specs.flags;
import static dev.slipway.cluster.check.ChecksTest.gives;

import dev.slipway.cluster.blueprint.Specs;
import dev.slipway.cluster.check.ChecksTest.Case;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Version;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The cases of {@link ChecksTest} that depend on the Kubernetes release. */
final class ReleaseCases {
  private static final String OLD = "warning kubernetes-end-of-life at kubernetes.version";
  private static final String NEW = "warning kubernetes-newer at kubernetes.version";

  private ReleaseCases() {}

  static Stream<Case> versions() {
    Consumer<Specs> nftables = it -> it.proxyMode = Kubernetes.ProxyMode.NFTABLES;
    return Stream.of(
        gives(
            "error kubernetes-unsupported at kubernetes.version",
            in(23).andThen(gate("NoSuchGate", true)).andThen(nftables)),
        gives(OLD, in(25)),
        gives(NEW, in(60)),
        gives(
            "error etcd-unsupported at etcd.version", it -> it.etcdVersion = new Version(3, 3, 27)),
        gives("judgement etcd-unsafe at etcd.version", it -> it.etcdVersion = new Version(3, 5, 2)),
        gives("warning etcd-old at etcd.version", it -> it.etcdVersion = new Version(3, 4, 16)),
        gives(
            "error containerd-unsupported at kubernetes.containerdVersion",
            it -> it.containerdVersion = new Version(1, 5, 9)),
        gives(
            "warning containerd-old at kubernetes.containerdVersion",
            in(36).andThen(it -> it.containerdVersion = new Version(1, 7, 29))),
        gives(
            OLD + "; error proxy-mode-unavailable at kubernetes.proxyMode",
            in(30).andThen(nftables)),
        gives(OLD, in(30).andThen(nftables).andThen(gate("NFTablesProxyMode", true))),
        gives(
            "warning proxy-mode-deprecated at kubernetes.proxyMode",
            in(35).andThen(it -> it.proxyMode = Kubernetes.ProxyMode.IPVS)));
  }

  static Stream<Case> gates() {
    String at = " at kubernetes.featureGates.";
    return Stream.of(
        gives(OLD, in(24).andThen(gate("TTLAfterFinished", true))),
        gives(
            OLD + "; error feature-gate-locked" + at + "TTLAfterFinished",
            in(24).andThen(gate("TTLAfterFinished", false))),
        gives(
            OLD + "; error feature-gate-removed" + at + "TTLAfterFinished",
            in(25).andThen(gate("TTLAfterFinished", true))),
        gives(
            NEW + "; judgement feature-gate-removed" + at + "TTLAfterFinished",
            in(60).andThen(gate("TTLAfterFinished", true))),
        gives(
            OLD + "; judgement feature-gate-too-new" + at + "SidecarContainers",
            in(27).andThen(gate("SidecarContainers", true))),
        gives("judgement feature-gate-unknown" + at + "NoSuchGate", gate("NoSuchGate", true)),
        gives(
            NEW + "; warning feature-gate-unknown" + at + "NoSuchGate",
            in(60).andThen(gate("NoSuchGate", true))),
        gives(
            "error feature-gate-locked at kubernetes.schedulerArgs[0]",
            it ->
                it.schedulerFlags =
                    flags("feature-gates=AllAlpha=false, kube:SidecarContainers=0")),
        gives(
            "error feature-gate-invalid at kubernetes.kubeletArgs[0]",
            it -> it.kubeletFlags = flags("feature-gates=NodeSwap")),
        gives(
            "error feature-gate-removed at kubernetes.kubeletConfiguration.featureGates.IPv6DualStack",
            it -> it.kubeletConfiguration.putObject("featureGates").put("IPv6DualStack", true)),
        gives(
            "error feature-gate-invalid at kubernetes.kubeProxyConfiguration.featureGates.AllBeta",
            it -> it.kubeProxyConfiguration.putObject("featureGates").put("AllBeta", "true")));
  }

  static Stream<Case> programFlags() {
    String kubelet = " at kubernetes.kubeletArgs[0]";
    Consumer<Specs> runtime = it -> it.kubeletFlags = flags("container-runtime=remote");
    Consumer<Specs> twice = it -> it.apiServerFlags = flags("api-audiences=a", "api-audiences=b");
    return Stream.of(
        gives("", it -> it.apiServerFlags = flags("service_node_port_range=80-32767", "v=2")),
        gives("error flag-removed" + kubelet, it -> it.kubeletFlags = flags("network-plugin=cni")),
        gives(OLD, in(25).andThen(runtime)),
        gives(OLD + "; warning flag-uncertain" + kubelet, in(27).andThen(runtime)),
        gives("error flag-removed" + kubelet, runtime),
        gives(
            OLD + "; judgement flag-too-new at kubernetes.apiserverArgs[0]",
            in(25).andThen(it -> it.apiServerFlags = flags("authentication-config=/a"))),
        gives(
            "judgement flag-unknown" + kubelet, it -> it.kubeletFlags = flags("audit-log-path=/a")),
        gives("error flag-invalid" + kubelet, it -> it.kubeletFlags = flags("max-pods 5=true")),
        gives("error flag-reserved" + kubelet, it -> it.kubeletFlags = flags("node-ip=192.0.2.11")),
        gives(
            "error flag-reserved at kubernetes.controllerManagerArgs[0]",
            it -> it.controllerManagerFlags = flags("cluster-cidr=10.1.0.0/16")),
        gives("", twice),
        gives(OLD + "; error flag-repeated at kubernetes.apiserverArgs[1]", in(30).andThen(twice)));
  }

  private static Consumer<Specs> in(int minor) {
    return it -> it.version = new Version(1, minor, 0);
  }

  private static Consumer<Specs> gate(String name, boolean on) {
    return it -> it.featureGates = Map.of(name, on);
  }
}
