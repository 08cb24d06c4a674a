package dev.slipway.cli.kk;

import dev.slipway.cluster.spec.Version;
import dev.slipway.hosts.kubekey.ThisMachine;

/** The cluster files that kk's commands and {@code init} write. */
public final class SampleFiles {
  /** The addresses of one of a sample's two hosts. */
  public record Machine(String address, String internalAddress) {}

  private SampleFiles() {}

  static String commented(String name, Version kubernetes) {
    return commented(
        name,
        kubernetes,
        new Machine("172.16.0.2", "172.16.0.2"),
        new Machine("172.16.0.3", "172.16.0.3"));
  }

  public static String commented(String name, Version kubernetes, Machine first, Machine second) {
    return """
        apiVersion: kubekey.kubesphere.io/v1alpha2
        kind: Cluster
        metadata:
          name: "%s"
        spec:
          # address is for SSH, and internalAddress for the cluster; each defaults to the other.
          # What is unset (user, port, key) comes from ~/.ssh/config and the agent.
          # For a password, write password: "${NODE_PASSWORD}" and export that variable.
          hosts:
          - {name: node1, address: %s, internalAddress: %s, user: ubuntu}
          - {name: node2, address: %s, internalAddress: %s, user: ubuntu}
          # bastion: {address: bastion.example.com, user: ubuntu}
          roleGroups:
            etcd: [node1]
            control-plane: [node1]
            # A control plane that is also a worker runs ordinary pods.
            worker: ["node[1:2]"]
          controlPlaneEndpoint:
            # Several control planes need a balancer: haproxy, kube-vip with a free address,
            # or your own at the address.
            internalLoadbalancer: ""
            domain: lb.kubesphere.local
            address: ""
            port: 6443
          kubernetes:
            version: v%s
            containerManager: containerd
            autoRenewCerts: true
          etcd:
            # kubekey: a service on the etcd hosts. kubeadm: pods on the control planes.
            type: kubekey
          network:
            # calico, cilium, flannel, bridge (for hosts on one network) or none.
            plugin: calico
            kubePodsCIDR: 10.233.64.0/18
            kubeServiceCIDR: 10.233.0.0/18
          registry:
            # A registry that holds every image, in place of the upstream ones.
            privateRegistry: ""
            registryMirrors: []
            insecureRegistries: []
        """
        .formatted(
            name,
            first.address,
            first.internalAddress,
            second.address,
            second.internalAddress,
            kubernetes);
  }

  static String thisMachine() {
    return """
        apiVersion: kubekey.kubesphere.io/v1alpha2
        kind: Cluster
        metadata:
          name: all-in-one
        spec:
          hosts:
          - {name: "%1$s", address: "%2$s"}
          roleGroups:
            etcd: ["%1$s"]
            control-plane: ["%1$s"]
            worker: ["%1$s"]
          kubernetes:
            containerManager: containerd
        """
        .formatted(ThisMachine.name(), ThisMachine.address());
  }

  /** A document with the switches of the components. */
  public static String components() {
    return """
        # Upstream charts stand in for KubeSphere's components: see docs/components.md.
        apiVersion: installer.kubesphere.io/v1alpha1
        kind: ClusterConfiguration
        metadata:
          name: ks-installer
          namespace: kubesphere-system
        spec:
          common:
            core:
              console: {enabled: true, port: 30880}
          monitoring: {enabled: true}
          metrics_server: {enabled: false}
          alerting: {enabled: false}
          logging: {enabled: false}
          events: {enabled: false}
          # It needs kubernetes.audit.enabled in the Cluster.
          auditing: {enabled: false}
          devops: {enabled: false}
          servicemesh: {enabled: false}
          gatekeeper: {enabled: false}
        """;
  }
}
