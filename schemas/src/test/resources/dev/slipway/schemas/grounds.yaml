# The documents into which AgreementTest puts one key after another. A kind has several where its
# reader looks at some keys only if others are set. Lists are probed at their first item, and maps
# of the user's own keys at the key a.
kubekey-cluster:
  documents:
    - spec:
        hosts: [{name: a, address: 192.0.2.1}]
        roleGroups: {etcd: [a], control-plane: [a], registry: [a]}
        kubesphere: {enabled: true}
        etcd: {type: external, backupDir: "s3://backups", backupS3: {accessKeyId: a, secretAccessKey: b}}
        network: {calico: {typha: {enabled: true}}}
        addons: [{name: a, sources: {chart: {name: a, repo: "https://charts.invalid"}}}]
    - spec:
        hosts: [{name: a, address: 192.0.2.1}]
        network: {plugin: flannel}
        controlPlaneEndpoint: {internalLoadbalancer: kube-vip}
        addons: [{name: a, sources: {chart: {name: a}}}]
kubekey-inventory:
  documents:
    - spec: {hosts: {a: {internal_ipv4: 192.0.2.1}}, groups: {kube_control_plane: {hosts: [a]}}}
kubekey-config:
  beside:
    - apiVersion: kubekey.kubesphere.io/v1
      kind: Inventory
      spec: {hosts: {a: {internal_ipv4: 192.0.2.1}}, groups: {image_registry: {hosts: [a]}}}
  documents:
    - spec: {image_registry: {auth: {registry: registry.invalid}}}
    - spec: {kubernetes: {control_plane_endpoint: {type: kube-vip}}}
kubekey-manifest:
  documents:
    - spec:
        kubernetesDistributions: [{version: v1.34.3}]
        operatingSystems: [{repository: {iso: {url: "https://files.invalid/a.iso"}}}]
kops-cluster:
  beside:
    - &control-plane
      apiVersion: kops.k8s.io/v1alpha2
      kind: InstanceGroup
      metadata: {name: control}
      spec: {role: ControlPlane}
    - {apiVersion: kops.k8s.io/v1alpha2, kind: InstanceGroup, metadata: {name: gate}, spec: {role: Bastion}}
  documents:
    - metadata: {name: a.example.com}
      spec:
        <<: &least
          cloudProvider: aws
          subnets: [{name: a, zone: us-east-1a, type: Public}]
          etcdClusters: [{name: main, etcdMembers: [{name: a, instanceGroup: control}]}]
          networking: {calico: {}}
        api: {loadBalancer: {class: Network, accessLog: {bucket: logs}}}
        kubeDNS: {nodeLocalDNS: {enabled: true}}
        clusterAutoscaler: {enabled: true}
        certManager: {enabled: true}
        podIdentityWebhook: {enabled: true}
        configBase: s3://store/a.example.com
        egressProxy: {httpProxy: {host: proxy.invalid}}
    - metadata: {name: a.example.com}
      spec:
        <<: *least
        etcdClusters: [{name: main, version: 3.5.21}]
        networking: {}
    - metadata: {name: a.example.com}
      spec:
        <<: *least
        networking: {calico: {encapsulationMode: vxlan}}
kops-instance-group:
  beside:
    - &on-aws {apiVersion: kops.k8s.io/v1alpha2, kind: Cluster, metadata: {name: a.example.com}, spec: *least}
    - *control-plane
  documents:
    - {metadata: {name: nodes}, spec: {role: Node}}
kops-ssh-credential:
  beside: [*on-aws, *control-plane]
  documents:
    - spec: {publicKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAA}
cluster-configuration:
  documents:
    - spec: {}
catalogue-entry:
  documents:
    - name: a
      # A default is read as whatever its setting holds.
      settings: &no-default {a: {default: null}}
      releases: [{name: a, namespace: a, chart: {repository: "https://charts.invalid", name: a}}]
    - name: a
      settings: *no-default
      releases: [{name: a, namespace: a, chart: {archive: "https://charts.invalid/a.tgz", versions: {a: a}}}]
fleet:
  documents:
    - {metadata: {name: a}, spec: {image: registry.invalid/a:1, hub: {member: a}, members: [{name: a}]}}
