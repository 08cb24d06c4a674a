apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: console
kubernetes: 1.24-1.36
when: common.core.console.enabled
status: [core]
releases:
  - name: headlamp
    namespace: kubesphere-system
    chart:
      repository: https://kubernetes-sigs.github.io/headlamp
      name: headlamp
      version: 0.45.0
    values:
      $merge: ${{ pods(common.core.console) }}
      image:
        registry: ${{ local_registry }}
      # Headlamp acts with the token of whoever signs in, so its pod needs no rights.
      clusterRoleBinding: {create: false}
      service:
        type: ${{ common.core.console.type }}
        port: ${{ if(common.core.console.type == 'NodePort', 80, common.core.console.port) }}
        nodePort: ${{ if(common.core.console.type == 'NodePort', common.core.console.port, '') }}
proofs:
  - settings:
      local_registry: registry.test
      console: {port: 31000, nodeSelector: {pool: a}, resources: {limits: {cpu: 7}}}
    expect:
      headlamp:
        - {kind: Service, spec: {type: NodePort, ports: [{nodePort: 31000}]}}
        - /spec/template/spec: {nodeSelector: {pool: a}, containers: [{/resources/limits/cpu: 7}]}
    absent:
      headlamp: [{kind: ClusterRoleBinding}]
  - settings: {console: {type: LoadBalancer, port: 8080}}
    expect:
      headlamp: [{kind: Service, spec: {type: LoadBalancer, ports: [{port: 8080}]}}]
