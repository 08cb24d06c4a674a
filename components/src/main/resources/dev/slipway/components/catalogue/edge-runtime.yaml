apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: edge-runtime
kubernetes: 1.24-1.36
when: edgeruntime.enabled
status: [edgeruntime]
define:
  cloudCore: ${{ edgeruntime.kubeedge.cloudCore }}
findings:
  - when: not edgeruntime.kubeedge.enabled
    code: no-edge-runtime
    at: edgeruntime.enabled
    message: Nothing is installed, since KubeEdge, the only edge runtime, is switched off.
    fix: Set edgeruntime.kubeedge.enabled to true as well.
  - when: edgeruntime.kubeedge.enabled and not cloudCore.cloudHub.advertiseAddress
    severity: error
    code: no-edge-address
    at: edgeruntime.kubeedge.enabled
    message: KubeEdge needs an address at which edge nodes reach the cluster.
    fix: Name one in edgeruntime.kubeedge.cloudCore.cloudHub.advertiseAddress.
releases:
  - name: cloudcore
    namespace: kubeedge
    when: edgeruntime.kubeedge.enabled
    chart:
      archive: https://github.com/kubeedge/kubeedge/archive/refs/tags/vVERSION.tar.gz
      path: manifests/charts/cloudcore
      versions: {1.24-1.29: 1.20.0, 1.30-1.36: 1.23.1}
    values:
      cloudCore:
        $merge: ${{ pods(cloudCore) }}
        hostNetWork: ${{ cloudCore.hostNetWork }}
        service: ${{ cloudCore.service }}
        modules:
          cloudHub: ${{ cloudCore.cloudHub }}
        image:
          repository: ${{ local_registry }}/kubeedge/cloudcore
      iptablesManager:
        $merge: ${{ pods(edgeruntime.kubeedge.iptables-manager) }}
        enable: ${{ edgeruntime.kubeedge.iptables-manager.enabled }}
        mode: ${{ edgeruntime.kubeedge.iptables-manager.mode }}
        image:
          repository: ${{ local_registry }}/kubeedge/iptables-manager
      mosquitto:
        image:
          repository: ${{ local_registry }}/library/eclipse-mosquitto
proofs:
  - settings:
      local_registry: registry.test
      kubeedge:
        enabled: true
        cloudCore:
          nodeSelector: {pool: a}
          resources: {limits: {cpu: 7}}
          cloudHub: {advertiseAddress: [192.0.2.7], nodeLimit: "77"}
          service: {cloudhubNodePort: "31000"}
    expect:
      cloudcore:
        - {kind: ConfigMap, /data/cloudcore.yaml: ~192.0.2.7}
        - {kind: ConfigMap, /data/cloudcore.yaml: "~nodeLimit: 77"}
        - {kind: Service, spec: {type: NodePort, ports: [{nodePort: 31000}, {nodePort: 30004}]}}
        - /spec/template/spec: {nodeSelector: {pool: a}, containers: [{/resources/limits/cpu: 7}]}
