package dev.slipway.cluster.check;

import dev.slipway.cluster.spec.Kubernetes;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * One of Kubernetes' programs, with the flags that the file gives it.
 *
 * @param path of the list of flags
 */
record Program(String name, String path, List<Kubernetes.Flag> flags) {
  static List<Program> of(Kubernetes kubernetes) {
    Kubernetes.Arguments given = kubernetes.arguments();
    return List.of(
        new Program("kube-apiserver", "kubernetes.apiserverArgs", given.apiServer()),
        new Program(
            "kube-controller-manager",
            "kubernetes.controllerManagerArgs",
            given.controllerManager()),
        new Program("kube-scheduler", "kubernetes.schedulerArgs", given.scheduler()),
        new Program("kubelet", "kubernetes.kubeletArgs", given.kubelet()),
        new Program("kube-proxy", "kubernetes.kubeProxyArgs", given.kubeProxy()));
  }

  /** Visits each flag with its path. The programs take '_' for '-' in a name, and so does this. */
  void eachFlag(BiConsumer<String, Kubernetes.Flag> visit) {
    Review.each(
        path,
        flags,
        (at, flag) ->
            visit.accept(at, new Kubernetes.Flag(flag.name().replace('_', '-'), flag.value())));
  }

  /** Whether kubeadm writes its flags into a static pod. */
  boolean isControlPlane() {
    return !name.equals("kubelet") && !name.equals("kube-proxy");
  }
}
