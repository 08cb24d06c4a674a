# An ordinary KubeKey file. A cluster that is called sample takes the name of its member.
apiVersion: kubekey.kubesphere.io/v1alpha2
kind: Cluster
metadata:
  name: sample
spec:
  hosts:
    # To grow the cluster, add hosts here and below, and apply the folder again.
    - {name: west1, address: 192.0.2.12, user: ubuntu, privateKeyPath: ~/.ssh/id_ed25519}
  roleGroups:
    etcd: [west1]
    control-plane: [west1]
    worker: [west1]
  kubernetes:
    version: v1.34.3
    containerManager: containerd
    proxyMode: iptables
    nodelocaldns: false
  network:
    # Slipway's own plugin, for machines on one subnet. Elsewhere take calico, cilium or flannel.
    plugin: bridge
