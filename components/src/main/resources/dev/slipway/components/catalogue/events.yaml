apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: events
kubernetes: 1.24-1.36
when: events.enabled
needs: [log-output]
status: [events]
releases:
  - name: events
    namespace: kubesphere-logging-system
    chart:
      repository: https://fluent.github.io/helm-charts
      name: fluent-bit
      version: 0.58.1
    values:
      $merge:
        - ${{ shipper }}
        - ${{ pods(events.exporter) }}
      kind: Deployment
      replicaCount: 1
      rbac: {eventsAccess: true}
      env: [{name: STORE_INDEX, value: events}]
      config:
        inputs: |
          [INPUT]
              Name kubernetes_events
              Tag events
proofs:
  - settings:
      local_registry: registry.test
      events: {enabled: true, nodeSelector: {pool: a}, exporter: {resources: {limits: {cpu: 7}}}}
      common: {opensearch: {externalOpensearchHost: search.test, basicAuth: {password: probe}}}
    expect:
      events:
        - {kind: ConfigMap, /data/fluent-bit.conf: ~Name kubernetes_events}
        - {kind: ConfigMap, /data/fluent-bit.conf: ~Host search.test}
        - {kind: ClusterRole, rules: [{resources: [events]}]}
        - kind: Deployment
          /spec/template/spec: {nodeSelector: {pool: a}, containers: [{/resources/limits/cpu: 7}]}
