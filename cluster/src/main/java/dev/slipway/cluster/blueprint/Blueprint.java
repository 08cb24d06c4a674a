package dev.slipway.cluster.blueprint;

import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Version;

/**
 * A checked spec, with the choices that depend on the hosts or on a mirror made.
 *
 * @param resizesConntrack whether kube-proxy may resize the kernel's connection table
 */
public record Blueprint(
    ClusterSpec spec,
    Versions versions,
    Kubernetes.ProxyMode proxyMode,
    boolean nodeLocalDns,
    boolean resizesConntrack) {
  /** Of what is installed beside Kubernetes. */
  public record Versions(
      Version etcd, Version containerd, Version runc, Version cniPlugins, Version helm) {}
}
