apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: metrics-server
kubernetes: 1.24-1.36
when: metrics_server.enabled
status: [metricsServer]
releases:
  - name: metrics-server
    namespace: kube-system
    chart:
      repository: https://kubernetes-sigs.github.io/metrics-server
      name: metrics-server
      versions: {1.24-1.26: 3.11.0, 1.27-1.30: 3.12.2, 1.31-1.36: 3.13.1}
    values:
      $merge: ${{ pods(metrics_server) }}
      image:
        repository: ${{ local_registry }}/metrics-server/metrics-server
      args:
        # The kubelets that kubeadm sets up sign their own serving certificates.
        - ${{ if(metrics_server.kubeletInsecureTls, '--kubelet-insecure-tls', '') }}
proofs:
  - settings:
      local_registry: registry.test
      tolerations: [{key: a, operator: Exists}]
      metrics_server: {enabled: true, nodeSelector: {pool: a}, resources: {limits: {cpu: 7}}}
    expect:
      metrics-server:
        - /spec/template/spec:
            nodeSelector: {pool: a}
            tolerations: [{key: a}]
            containers: [{/resources/limits/cpu: 7, args: [--kubelet-insecure-tls]}]
